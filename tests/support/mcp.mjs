import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import puppeteer from "puppeteer-core";
import { proxyPreferences, startRefusingProxy } from "./proxy.mjs";
import { ROOT, startSite } from "./site.mjs";
import { THRIFTY_PREFERENCES } from "./thrift.mjs";
import { until } from "./until.mjs";

export const BINARY = process.env.DOMBRIDGE_BINARY ?? join(ROOT, "target/debug/dombridge");
export const NEEDS_FIREFOX = { skip: !process.env.FIREFOX_BINARY && "Firefox is not installed" };
const LOOPBACK_RULE = 'host("127.0.0.1")';

const children = new Set();
process.once("exit", () => {
  for (const child of children) child.kill();
});

/** An empty home folder, and an environment in which the binary touches nothing outside it. */
export async function scratchHome() {
  const home = await mkdtemp(join(tmpdir(), "home-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("XDG_"));
  const env = { ...Object.fromEntries(inherited), HOME: home, TMPDIR: home };
  return { home, env, remove: () => rm(home, { recursive: true, force: true, maxRetries: 5 }) };
}

/** Starts a program and waits for its first line on stdout. `stop` resolves to its exit code. */
export async function startProgram(program, args, options) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"], ...options });
  const exited = once(child, "close").then(([code]) => code);
  children.add(child);
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then((code) => Promise.reject(new Error(`${program} ${args[0]} ended with ${code}`))),
  ]);
  function stop(signal) {
    child.kill(signal);
    return exited;
  }
  return { child, line, exited, stop };
}

/**
 * The official SDK's client, with `call(name, args)` added. That resolves to the structured content, to
 * `{code, message}` for an error, or to `{content}` for an outline or an image.
 */
export async function connect({ url, headers, transport }) {
  const client = new Client({ name: "tests", version: "0" });
  await client.connect(
    transport ?? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  client.call = async (name, args = {}, options = {}) => {
    const result = await client.callTool({ name, arguments: args }, undefined, {
      timeout: 150_000,
      ...options,
    });
    if (!result.isError) return result.structuredContent ?? { content: result.content };
    const [, code, message] = /^(\w+): (.*)$/s.exec(result.content[0].text);
    return { code, message };
  };
  return client;
}

/**
 * Runs `dombridge firefox`. By default a rule allows READ, INTERACT and WRITE on 127.0.0.1; `allow: []` sets
 * none. `attach()` gives puppeteer's view of that Firefox; while it is attached, dialogs are dismissed.
 */
export async function startFirefox({
  rule = LOOPBACK_RULE,
  allow = ["READ", "INTERACT", "WRITE"],
  mode,
  urls = [],
  preferences = {},
  binary = BINARY,
  env = {},
} = {}) {
  const scratch = await scratchHome();
  const allPreferences = { ...proxyPreferences(await startRefusingProxy()), ...preferences };
  const args = [
    ...["firefox", "--headless", "--port", "0"],
    ...(allow.length ? ["--rule", rule, "--allow", allow.join(",")] : []),
    ...(mode ? ["--mode", mode] : []),
    ...Object.entries(allPreferences).flatMap(([key, value]) => [
      "--pref",
      `${key}=${JSON.stringify(value)}`,
    ]),
    ...urls,
  ];
  const program = await startProgram(binary, args, {
    cwd: scratch.home,
    env: { ...scratch.env, ...env },
  }).catch((error) => scratch.remove().then(() => Promise.reject(error)));
  const endpoint = JSON.parse(program.line);
  const home = join(scratch.home, ...(await readdir(scratch.home)));
  const clients = [await connect(endpoint)];
  // From here on the SDK checks each result against its tool's output schema.
  const { tools } = await clients[0].listTools();
  let browser;

  return {
    ...endpoint,
    program,
    /** Firefox's own home folder, with `profile` and `.config/dombridge`. */
    home,
    tools: tools.map(({ name }) => name),
    client: clients[0],
    call: clients[0].call,
    /** A client with a token of its own. */
    async addClient(name) {
      const options = { env: { ...scratch.env, HOME: home } };
      const added = await startProgram(binary, ["token", "add", name], options);
      clients.push(await connect(JSON.parse(added.line)));
      return clients.at(-1);
    },
    async attach() {
      const { ws_host, ws_port } = JSON.parse(await readFile(join(home, "profile/WebDriverBiDiServer.json")));
      const browserWSEndpoint = `ws://${ws_host}:${ws_port}/session`;
      browser ??= await puppeteer.connect({
        browserWSEndpoint,
        protocol: "webDriverBiDi",
        defaultViewport: null,
      });
      return browser;
    },
    /** Opens a tab through puppeteer. Returns `{page, tabId, call}`, where `call` adds the `tab_id`. */
    async visit(url) {
      const known = new Set((await this.call("browser_tabs")).tabs.map(({ id }) => id));
      const page = await (await this.attach()).newPage();
      page.setDefaultTimeout(90_000);
      await page.goto(url);
      const isNew = (tab) => !known.has(tab.id) && tab.url === page.url();
      const { id: tabId } = await until(async () => (await this.call("browser_tabs")).tabs.find(isNew));
      return {
        page,
        tabId,
        call: (name, args, options) => this.call(name, { tab_id: tabId, ...args }, options),
      };
    },
    async close() {
      await Promise.all([browser?.disconnect(), ...clients.map((client) => client.close())]);
      await program.stop();
      await scratch.remove();
    },
  };
}

/** Declares a suite on one Firefox. `define` gets what `startFirefox` returns, with `site` and `open(html)`. */
export function overMcp(title, define, options = {}) {
  describe(title, NEEDS_FIREFOX, () => {
    const world = { open: (html, headers) => world.visit(world.site.page(html, headers)) };
    before(async () => {
      world.site = await startSite();
      const preferences = { ...THRIFTY_PREFERENCES, ...options.preferences };
      Object.assign(world, await startFirefox({ ...options, preferences }));
    });
    after(async () => {
      world.site?.close();
      await world.close?.();
    });
    define(world);
  });
}

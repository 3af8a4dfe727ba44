// The three MCP servers, each behind the same few verbs and the same official client.
import { dirname, join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, connect, scratchHome, startFirefox } from "../support/mcp.mjs";
import { proxyPreferences, startRefusingProxy } from "../support/proxy.mjs";
import { ROOT } from "../support/site.mjs";
import { family } from "./measure.mjs";

const read = (selector) => ({ function: `() => document.querySelector("${selector}").textContent` });

/** Calls a tool and gives its text, so that a failure is never timed as a success. */
export const speaking =
  (client) =>
  async (name, args = {}) => {
    const result = await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 });
    const text = result.content.map((part) => part.text).join("\n");
    if (result.isError) throw new Error(`${name}: ${text}`);
    return text;
  };

async function startPeer(program, args) {
  const { home, env, remove } = await scratchHome();
  const PATH = `${dirname(process.env.GECKODRIVER_BINARY)}:${env.PATH}`;
  const command = join(ROOT, "tests/bench/node_modules/.bin", program);
  const options = { command, args, cwd: home, env: { ...env, PATH, SE_OFFLINE: "true" }, stderr: "ignore" };
  const transport = new StdioClientTransport(options);
  const client = await connect({ transport });
  const close = () => client.close().then(remove);
  return { client, home, pid: transport.pid, call: speaking(client), close };
}

async function throughStdio(HOME) {
  const client = await connect({
    transport: new StdioClientTransport({ command: BINARY, args: ["stdio"], env: { HOME } }),
  });
  await client.listTools();
  return client;
}

export async function dombridge(firstPage, { stdio = false } = {}) {
  const firefox = await startFirefox({ urls: [firstPage] });
  const client = stdio ? await throughStdio(firefox.home) : firefox.client;
  const [{ id }] = (await firefox.call("browser_tabs")).tabs;
  const call = (name, args) => speaking(client)(name, { tab_id: id, ...args });
  // The first of this name is the command that started Firefox, and the last the host that Firefox started.
  const { pid } = family(firefox.program.child.pid).findLast(({ name }) => name === "dombridge");
  return {
    client,
    pid,
    relay: client.transport.pid,
    close: () => client.close().then(() => firefox.close()),
    grants: () => speaking(client)("browser_grants"),
    visit: (url) => call("browser_navigate", { url }),
    read: (selector) => call("dom_read", { selector }),
    click: (selector) => call("browser_click", { selector }),
    type: (selector, text) => call("browser_type", { selector, text }),
    press: (selector, key) => call("dom_focus", { selector }).then(() => call("browser_press_key", { key })),
    batch: (steps, snapshot) => call("browser_do", { steps, snapshot }),
    snapshot: (args) => call("browser_snapshot", args),
  };
}

export async function firefoxDevtools() {
  const preferences = Object.entries(proxyPreferences(await startRefusingProxy()));
  const { call, ...server } = await startPeer("firefox-devtools-mcp", [
    ...["--headless", "--firefox-path", process.env.FIREFOX_BINARY],
    ...preferences.flatMap(([key, value]) => ["--pref", `${key}=${value}`]),
  ]);
  // It acts on the ids of a snapshot, which is taken once and not timed.
  let outline;
  const uid = async (tag) => {
    outline ??= await call("take_snapshot");
    return new RegExp(`uid=(\\S+) ${tag}`).exec(outline)[1];
  };
  return {
    ...server,
    visit: (url) => call("navigate_page", { url, wait: "complete" }),
    read: (selector) => call("evaluate_script", read(selector)),
    click: async (tag) => call("click_by_uid", { uid: await uid(tag) }),
    type: async (tag, value) => call("fill_by_uid", { uid: await uid(tag), value }),
  };
}

export async function startPlaywright(args) {
  return startPeer("playwright-mcp", [
    ...["--headless", "--isolated", "--no-sandbox", "--executable-path", process.env.CHROMIUM_BINARY],
    ...["--proxy-server", `http://127.0.0.1:${await startRefusingProxy()}`, "--proxy-bypass", "127.0.0.1"],
    ...args,
  ]);
}

export async function playwright() {
  // By default it waits 500 ms after each action, which would flatter us.
  const { call, ...server } = await startPlaywright(["--timeout-settle", "0"]);
  return {
    ...server,
    visit: (url) => call("browser_navigate", { url }),
    read: (selector) => call("browser_evaluate", read(selector)),
    click: (target) => call("browser_click", { target }),
    type: (target, text) => call("browser_type", { target, text }),
    typeKeys: (target, text) => call("browser_type", { target, text, slowly: true }),
    snapshot: () => call("browser_snapshot"),
  };
}

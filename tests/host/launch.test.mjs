// `dombridge firefox` and `dombridge demo`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { BINARY, NEEDS_FIREFOX, startFirefox, startProgram } from "../support/mcp.mjs";
import { startSite } from "../support/site.mjs";
import { put, run } from "../support/system.mjs";
import { until } from "../support/until.mjs";
import { newUser, ON_LINUX, occupyPort, processesIn } from "./support.mjs";

const skip = NEEDS_FIREFOX.skip || ON_LINUX.skip;

async function assertNothingStays({ home }) {
  assert.deepEqual(await readdir(dirname(home)), []);
  assert.deepEqual(await processesIn(home), []);
}

test("firefox opens its tabs under its rule, and SIGTERM leaves nothing behind", { skip }, async (t) => {
  const site = await startSite();
  t.after(site.close);
  const urls = [site.page("<h1>One</h1><div data-mcp-sandbox><p></p></div>"), site.page("<h1>Two</h1>")];
  const firefox = await startFirefox({
    urls,
    allow: ["write"],
    mode: "strict",
    preferences: { "my.text": "1" },
  });
  t.after(firefox.close);
  assert.deepEqual(Object.keys(JSON.parse(firefox.program.line)), ["url", "headers"]);
  const { tabs } = await firefox.call("browser_tabs");
  assert.deepEqual(
    tabs.map(({ url, active }) => [url, active]),
    [
      [urls[0], true],
      [urls[1], false],
    ],
  );
  const call = (name, selector, more) => firefox.call(name, { tab_id: tabs[0].id, selector, ...more });
  assert.equal((await call("dom_set_text", "p", { text: "in" })).value, 1);
  assert.equal((await call("dom_set_text", "h1", { text: "out" })).code, "denied");
  assert.equal((await call("dom_click", "p")).code, "denied");
  assert.match(await readFile(join(firefox.home, "profile/user.js"), "utf8"), /user_pref\("my.text", "1"\);/);

  // Whatever answers at the port, doctor judges the profile that it is asked about.
  const env = { PATH: process.env.PATH, FIREFOX_BINARY: process.env.FIREFOX_BINARY, HOME: firefox.home };
  const doctor = (profile) => run(BINARY, ["doctor", "--profile", join(firefox.home, profile)], { env });
  await until(async () => (await doctor("profile")).code === 0);
  await put(join(firefox.home, "bare/prefs.js"), "");
  const { code, stdout } = await doctor("bare");
  assert.equal(code, 1);
  assert.match(stdout, /^FAIL {2}extension .*not installed, and the host that answers is another profile's/m);

  assert.ok((await processesIn(firefox.home)).length >= 2);
  assert.equal(await firefox.program.stop("SIGTERM"), 0);
  await assertNothingStays(firefox);
});

test("Ctrl+C during the start leaves nothing behind", ON_LINUX, async (t) => {
  const user = await newUser(t);
  const temporary = dirname(await put(join(user.home, "tmp/.keep"), ""));
  const wrapper = await put(join(user.home, "firefox"), "#!/bin/sh\necho started\nsleep 600\nexit\n", {
    mode: 0o755,
  });
  const env = { ...user.env, TMPDIR: temporary, FIREFOX_BINARY: wrapper };
  const starting = startProgram(BINARY, ["firefox", "--port", "0"], { env }).catch((error) => error.message);
  const scratch = join(
    temporary,
    await until(async () => (await readdir(temporary)).find((name) => name !== ".keep")),
  );
  await until(async () => (await processesIn(scratch)).length === 2);
  process.kill((await processesIn(user.home))[0].pid, "SIGINT");
  assert.match(await starting, /ended with 0/);
  assert.deepEqual(await readdir(temporary), [".keep"]);
  await until(async () => (await processesIn(scratch)).length === 0);
});

test("firefox says what is wrong with its command line or its Firefox", async (t) => {
  const user = await newUser(t);
  user.env.FIREFOX_BINARY = await put(join(user.home, "firefox"), "#!/bin/sh\necho no display\nexit 1\n", {
    mode: 0o755,
  });
  const { port } = await occupyPort(user);
  for (const [args, code, reason] of [
    [["--rule", "host(", "--allow", "READ"], 2, /--rule.*\d/],
    [["--rule", 'host("a")'], 2, /--allow/],
    [["--rule", 'host("a")', "--allow", "ALL"], 2, /READ, INTERACT/],
    [["--pref", "name"], 2, /KEY=VALUE/],
    [["--port", `${port}`], 1, /--port 0/],
    [["--port", "0"], 1, /--headless\n {2}no display/],
  ]) {
    const failed = await user.run("firefox", ...args);
    assert.deepEqual([failed.code, failed.stdout], [code, ""]);
    assert.match(failed.stderr, reason);
  }
  assert.deepEqual(await readdir(user.home), ["firefox"]);
});

test("demo serves the page and the assets, and nothing beside them", async (t) => {
  const { env } = await newUser(t);
  const demo = await startProgram(BINARY, ["demo", "--port", "0"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(() => demo.stop());
  const answer = async (path) => {
    const [response] = await once(get(demo.line, { path, agent: false }), "response");
    return [response.resume().statusCode, response.headers["content-type"]];
  };
  assert.deepEqual(await answer("/?mode=strict"), [200, "text/html; charset=utf-8"]);
  assert.deepEqual(await answer("/web/dombridge.js"), [200, "text/javascript"]);
  assert.deepEqual(await answer("/web/pyodide.asm.wasm"), [200, "application/wasm"]);
  for (const path of ["/nope", "/../Cargo.toml", "/web/../../Cargo.toml"])
    assert.equal((await answer(path))[0], 404);
  assert.equal(await demo.stop(), 0);
});

// The wheel, installed outside the checkout, against a real Firefox.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, test } from "node:test";
import { withUser } from "../extension/support/user.mjs";
import { newUser, occupyPort, startHost } from "../host/support.mjs";
import { overMcp } from "../support/mcp.mjs";
import { ROOT } from "../support/site.mjs";
import { put, run } from "../support/system.mjs";
import { overPython } from "../tools/python.mjs";
import { runTable } from "../tools/table.mjs";
import { doTheWheelsJob } from "./jobs.mjs";
import { built, outside, pythonWith, succeed, VERSION } from "./support.mjs";

const PAGE = "<h2>One</h2><h2>Two</h2><ol></ol>";
let place, python;
before(async () => {
  place = await outside();
  python = await pythonWith(place.folder, await built(".whl"));
});
after(() => place.remove());

const startSnippet = (path, HOME, ...args) =>
  spawn(python, ["-m", "dombridge", path, ...args], { cwd: place.folder, env: { HOME } });
const runSnippet = (input, env, ...args) =>
  run(python, ["-m", "dombridge", "-", ...args], { input, cwd: place.folder, env });

overMcp("the wheel", (world) => {
  async function inTab(code, html = PAGE) {
    const { page, tabId } = await world.open(html);
    const prelude = "import asyncio; from dombridge import *\n";
    return { page, ...(await runSnippet(prelude + code, { HOME: world.home }, "--tab", `${tabId}`)) };
  }

  test("connects with the config's defaults and works in a tab", () =>
    doTheWheelsJob(python, world, world.site.page(PAGE)));

  describe("the table of tool cases", () => {
    const runners = [];
    after(() => runners.map((runner) => runner.stdin.end()));
    runTable(async (html) => {
      const { page, tabId } = await world.open(html);
      const runner = startSnippet(join(ROOT, "tests/packages/runner.py"), world.home, "--tab", `${tabId}`);
      runners.push(runner);
      const answers = createInterface(runner.stdout)[Symbol.asyncIterator]();
      const runCode = async (code) => {
        runner.stdin.write(`${JSON.stringify(code)}\n`);
        return JSON.parse((await answers.next()).value);
      };
      return { page, call: overPython(runCode) };
    });
  });

  test("a page's snippet runs unchanged in the active tab, however it was saved", async () => {
    const { page } = await world.open(PAGE);
    await page.bringToFront();
    const code = `\ufeff\r\n  from pyground import dom\r\n  first = (await dom.query_all("h2"))[0]\r
  print(first.text, first["tag"], await dom.snapshot("h2") > "")\r\n  dom.inject("ol", "beforeend", "<li>é")\r\n`;
    const connection = ["--url", world.url, "--token", world.headers.Authorization];
    for (const encoding of ["utf8", "utf16le"]) {
      const { stdout, stderr } = await runSnippet(
        Buffer.from(code, encoding),
        { HOME: place.folder },
        ...connection,
      );
      assert.deepEqual([stdout, stderr], ["One h2 True\n", ""]);
    }
    assert.equal(await page.$eval("ol", (list) => list.textContent), "éé");
  });

  test("a snippet's coding line holds, and bytes that nothing explains are refused", async () => {
    const outcome = (...bytes) => runSnippet(Buffer.from(...bytes), { HOME: world.home, PYTHONUTF8: "1" });
    for (const [saved, printed] of [
      ['# coding: latin-1\nprint("\xe9")\n', "é"],
      ['#!/usr/bin/env python\r\n# -*- coding: cp437 -*-\r\nprint("\x82")\r\n', "é"],
      ['# coding: latin-1\nprint("\xc3\xa9")\n', "Ã©"],
    ])
      assert.equal((await outcome(saved, "latin1")).stdout, `${printed}\n`);
    for (const encoding of ["latin1", "utf16le"]) {
      const { code, stdout, stderr } = await outcome('\n\n\nprint("é")\n', encoding);
      assert.deepEqual([code, stdout], [1, ""]);
      assert.match(stderr, /^SyntaxError: <stdin> is not .*save it as UTF-8/m);
    }
  });

  test("indented code keeps the lines of a string that stand further left", async () => {
    const code = '# A note\n    text = """one\ntwo\n      three"""\n    print(text)\n';
    const { stdout, stderr } = await runSnippet(code, { HOME: world.home });
    assert.equal(stdout, "one\ntwo\n  three\n", stderr);
  });

  test("gathered calls overlap, yet writes land in order", async () => {
    const { page, stdout, stderr } = await inTab(`
waiting = asyncio.create_task(dom.wait_for(text="last", timeout=60))
writes = [dom.inject("ol", "beforeend", f"<li>{n}") for n in [*range(100), "last"]]
*counts, items, seen = await asyncio.gather(*writes, dom.query_all("li"), waiting)
print(sum(counts), len(items), seen, len(await asyncio.gather(*(dom.read("h2") for _ in range(300)))))`);
    assert.equal(stdout, "101 101 True 300\n", stderr);
    assert.equal(
      await page.$eval("ol", (list) => list.textContent),
      `${[...Array(100).keys()].join("")}last`,
    );
  });

  test("as in a page, a bare call suits both asyncio.wait and a task", async () => {
    const { stdout, stderr } = await inTab(`
(read,), _ = await asyncio.wait([dom.read("h2")])
async with asyncio.TaskGroup() as group:
    task = group.create_task(dom.exists("h2"))
asyncio.create_task(call := dom.wait_for(text="never", timeout=60)).cancel()
await asyncio.wait([call])
print(read.result(), task.result(), call.cancelled())`);
    assert.equal(stdout, "One True True\n", stderr);
  });

  test("a large result and half an emoji get through, as in a page", async () => {
    const { page, stdout, stderr } = await inTab(
      `
await dom.set_text("p", "x" * 2_000_000)
print(len(await dom.read("p")), await dom.set_text("p", "\\ud83d"))`,
      "<p hidden></p>",
    );
    assert.equal(stdout, "2000000 1\n", stderr);
    assert.equal(await page.$eval("p", (element) => element.textContent), "\ufffd");
  });

  test("a failure shows the snippet's own line, and what only a page has says so", async () => {
    for (const use of [
      "canvas.width",
      "await llm.load('tiny')",
      "ctx.fillStyle = 'red'",
      "await dom.enable_writes()",
    ]) {
      const { code, stderr } = await inTab(use);
      assert.equal(code, 1);
      assert.match(
        stderr,
        /^Traceback.*\n {2}File "<stdin>", line 2.*DomError: unavailable: \w+ exists only in a page/s,
      );
    }
  });

  test("a call that is not awaited and fails makes the snippet fail", async () => {
    for (const use of ["dom.read('[')", "kept = dom.read('['); await dom.read('h2')"]) {
      const { code, stderr } = await inTab(use);
      assert.deepEqual([code, /invalid_selector/.test(stderr)], [1, true], stderr);
    }
    assert.equal((await inTab("await asyncio.gather(dom.read('['), return_exceptions=True)")).code, 0);
  });

  test("no host, a wrong token, a missing grant and a wrong tab each say what to do", async (t) => {
    const user = await newUser(t);
    const failure = async (env, ...args) => (await runSnippet("", env, ...args)).stderr;
    assert.match(await failure(user.env), /^dombridge.DomError: unavailable: .*dombridge setup/);
    await user.configure();
    const host = await startHost(user);
    await (host.child.stdin.end() && host.exited);
    assert.match(await failure(user.env), /unavailable: no host listens.*press Start/);
    assert.match(await failure(user.env, "--url", world.url), /denied: .*--show-token/);
    assert.match(await failure({ HOME: world.home }, "--tab", "9999"), /no_such_tab: .*\n {2}\d+ /);

    const { tabId } = await world.visit(world.site.page(PAGE).replace("127.0.0.1", "localhost"));
    const removal = "from dombridge import dom; await dom.remove('h2')";
    const { stderr } = await runSnippet(removal, { HOME: world.home }, "--tab", `${tabId}`);
    assert.match(stderr, /denied: .*WRITE.*tab\.request_access/);
  });

  test("proxy settings are ignored", async (t) => {
    const proxy = await occupyPort(await newUser(t));
    const address = `http://127.0.0.1:${proxy.port}`;
    const { code } = await runSnippet("", { HOME: world.home, http_proxy: address, ALL_PROXY: address });
    assert.deepEqual([code, proxy.connections], [0, 0]);
  });

  const exits = process.env.DOMBRIDGE_FULL ? 200 : 20;
  test(`the interpreter exits cleanly ${exits} times, with answers still on their way`, async () => {
    const program = `
import asyncio, dombridge
async def main():
    browser = await dombridge.connect()
    calls = [asyncio.create_task(browser.tabs()) for _ in range(8)]
    await calls[0]
asyncio.run(main())`;
    for (let round = 0; round < exits; round++) {
      const { code, stderr } = await run(python, ["-X", "dev", "-c", program], { env: { HOME: world.home } });
      assert.deepEqual([code, stderr], [0, ""]);
    }
  });
});

withUser("the wheel and the real popup", (world) => {
  test("--request waits for the user, and the snippet runs only if they allow it", async () => {
    const removal = "from dombridge import dom; await dom.remove('h2')";
    for (const [buttons, code, left] of [
      [["Allow"], 0, null],
      [["Deny"], 1, "One"],
      [["Only inside", "Allow"], 1, "One"],
    ]) {
      const { id } = await world.user.open(world.site.page(PAGE));
      const running = runSnippet(removal, { HOME: world.home }, "--tab", `${id}`, "--request", "write");
      const popup = await world.user.popup();
      for (const button of buttons) await popup.click(button, ".request");
      const ended = await running;
      assert.deepEqual([ended.code, /not granted/.test(ended.stderr)], [code, code === 1], ended.stderr);
      assert.equal((await world.call("dom_read", { tab_id: id, selector: "h2" })).value, left);
    }
  });
});

describe("the wheel, with the test in the extension's place", () => {
  async function started(t, code) {
    const user = await newUser(t);
    await user.configure();
    const host = await startHost(user);
    const path = await put(
      join(user.home, "snippet.py"),
      `import asyncio, dombridge\nfrom dombridge import dom\n${code}`,
    );
    const child = startSnippet(path, user.home);
    t.after(() => child.kill("SIGKILL"));
    const tabs = [{ id: 4, url: "https://site.example/", title: "", active: true }];
    host.answer(await host.next(), { tabs });
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    return {
      host,
      child,
      tabs,
      exited: once(child, "exit"),
      nextLine: async () => (await lines.next()).value,
    };
  }

  test("other threads run during a call, and cancelling it reaches the extension", async (t) => {
    const { host, child, exited } = await started(
      t,
      `
call = asyncio.create_task(dom.click("a"))
await asyncio.to_thread(input)
call.cancel()
await asyncio.to_thread(input)`,
    );
    const { id } = await host.next();
    child.stdin.write("\n");
    assert.deepEqual(await host.next(), { kind: "cancel", id });
    child.stdin.write("\n");
    assert.equal((await exited)[0], 0);
  });

  for (const [during, code] of Object.entries({
    "a call": "await call",
    "a busy loop": "while True: pass",
  })) {
    test(`Ctrl+C ends ${during}, and withdraws the call in flight`, async (t) => {
      const { host, child, exited } = await started(t, `call = dom.click("a")\n${code}`);
      const { id } = await host.next();
      child.kill("SIGINT");
      assert.deepEqual([(await exited)[0], await host.next()], [130, { kind: "cancel", id }]);
    });
  }

  test("request_access waits through pending, and is true only for all that was asked", async (t) => {
    const { host, tabs, nextLine } = await started(
      t,
      `
tab = (await (await dombridge.connect()).tabs())[0]
print([await tab.request_access(["read", "WRITE"]) for _ in range(3)])`,
    );
    host.answer(await host.next(), { tabs });
    for (const [status, ...capabilities] of [
      ["pending"],
      ["granted", "READ", "WRITE"],
      ["granted", "READ"],
      ["denied"],
    ])
      host.answer(await host.next(), { status, capabilities, mode: "loose" });
    assert.equal(await nextLine(), "[True, False, False]");
  });

  test("a script with its own asyncio.run works too", async (t) => {
    const { host, nextLine } = await started(
      t,
      'async def main(): print(await dom.read("p"))\nasyncio.run(main())',
    );
    host.answer(await host.next(), "text");
    assert.equal(await nextLine(), "text");
  });
});

test("the wheel is abi3, and has the version, the stubs and the notices", async () => {
  assert.match(await built(".whl"), /-cp311-abi3-/);
  assert.equal(await succeed(python, ["-m", "dombridge", "--version"]), `dombridge ${VERSION}\n`);
  const files = await succeed(python, ["-c", "import importlib.metadata as m; print(*m.files('dombridge'))"]);
  for (const name of ["_tools.pyi", "py.typed", "NOTICES.txt"]) assert.ok(files.includes(name), name);
});

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { COUNT_WORKERS } from "../support/widgets.mjs";

function define(world) {
  let page;
  let bridge;
  const stdout = async (code) => {
    const result = await bridge.run(code);
    assert.equal(result.error, null);
    return result.stdout;
  };
  const start = (code) =>
    page.evaluate((code) => {
      window.pending = bridge.run(code);
    }, code);
  const marks = (text) =>
    page.waitForFunction((text) => document.querySelector("#mark").textContent === text, {}, text);

  before(async () => {
    page = await world.open(`${COUNT_WORKERS}<h2>One</h2><h2>Two</h2><ol></ol><p id=mark></p>
      <form id=pad onsubmit="return false"><input hidden name=nodeType><input hidden name=matches><button value=b1><b>Press</b></button><input id=name><input type=password></form>`);
    bridge = await attachBridge(page);
  });

  test("the tools work from JavaScript, in order, without starting Python", async () => {
    const [count, found] = await page.evaluate(() =>
      Promise.all([bridge.dom.add_class("h2", "lit"), bridge.dom.exists(".lit")]),
    );
    assert.deepEqual([count, found], [2, true]);
    assert.equal(await page.$$eval("h2.lit", (all) => all.length), 2);
    assert.equal(await page.evaluate(() => workers), 0);
    const tools = await page.evaluate(() => bridge.tools());
    assert.deepEqual(tools.find(({ name }) => name === "read").inputSchema.required, ["selector"]);
  });

  test("bad options and calls get a code", async () => {
    const codes = await page.evaluate(async () => {
      const { createBridge } = await import("/web/dombridge.js");
      const options = [{ mode: "safe" }, { mod: "strict" }, { allow: ["camera"] }, "strict"];
      const attempts = [
        ...options.map(createBridge),
        bridge.call("nope"),
        bridge.call("read", 3),
        bridge.run(3),
      ];
      return Promise.all(attempts.map((attempt) => attempt.catch(({ code }) => code)));
    });
    assert.deepEqual(codes, Array(7).fill("invalid_argument"));
  });

  test("half of a surrogate pair is repaired, in a value and in a name", async () => {
    const seen = await page.evaluate(async () => {
      await bridge.dom.set_text("#mark", "\ud83d \\ud83d \\\ude00 😀");
      const { message } = await bridge.call("read", { selector: "p", "x\ud83d": 1 }).catch((error) => error);
      return [mark.textContent, message];
    });
    assert.equal(seen[0], "\ufffd \\ud83d \\\ufffd 😀");
    assert.match(seen[1], /^invalid_argument: .*x\ufffd/);
  });

  test("a run gives output and variables, which last", async () => {
    await bridge.run("import asyncio\nfrom pyground import dom, DomError\ntitle = await dom.read('h2')");
    assert.deepEqual(await bridge.run("import sys\nprint(title)\nprint('!', file=sys.stderr)"), {
      stdout: "One\n",
      stderr: "!\n",
      error: null,
      variables: [{ name: "title", type: "str", repr: "'One'" }],
    });
  });

  test("calls in flight together apply in order, and each gets its own answer", async () => {
    const answers = await stdout(`
      calls = [dom.inject("ol", "beforeend", f"<li>{n}</li>") if n % 100 else dom.read("!") for n in range(500)]
      answers = await asyncio.gather(*calls, return_exceptions=True)
      print(answers.count(1), {a.code for a in answers[::100]}, await asyncio.create_task(dom.read("li")))`);
    assert.equal(answers, "495 {'invalid_selector'} 1\n");
    const expected = [...Array(500).keys()].filter((n) => n % 100).map(String);
    assert.deepEqual(await page.$$eval("li", (all) => all.map((li) => li.textContent)), expected);
  });

  test("a call that waits does not hold up later ones", async () => {
    const waited = `print(await asyncio.gather(dom.wait_for(text="late"), dom.set_text("#mark", "late")))`;
    assert.equal(await stdout(waited), "[True, 1]\n");
  });

  test("runs take turns", async () => {
    const outputs = await page.evaluate(async () => {
      const runs = [bridge.run("await asyncio.sleep(0.05); n = 1; print(n)"), bridge.run("print(n + 1)")];
      return (await Promise.all(runs)).map(({ stdout }) => stdout);
    });
    assert.deepEqual(outputs, ["1\n", "2\n"]);
  });

  test("a traceback has the user's lines only, counted from the first that is not blank", async () => {
    const { error } = await bridge.run(`

      async def look():
          await dom.click("#nothing[")

      await look()`);
    assert.equal(error.type, "DomError");
    assert.deepEqual(error.traceback.match(/line \d+, in \S+/g), ["line 4, in <module>", "line 2, in look"]);
    assert.match((await bridge.run("x = 1\nif x\n")).error.traceback, /^ {2}File "<run \d+>", line 2\n/);
    assert.equal((await bridge.run("import sys; sys.exit()")).error, null);
    assert.equal((await bridge.run("raise SystemExit(2)")).error.type, "SystemExit");
  });

  test("a forgotten await gets a hint, and an awaited call none", async () => {
    assert.match((await bridge.run("pass\ntext = dom.read('h2')")).stderr, /line 2 does not await read/);
    assert.match((await bridge.run("dom.read('h2').strip()")).error.traceback, /put `await` before/);
    assert.match((await bridge.run("async def main(): pass\nmain()")).stderr, /does not await main/);
    for (const code of ["main().strip()", "'a' + dom.read('h2')"])
      assert.match((await bridge.run(code)).error.message, /put `await` before/, code);
    assert.doesNotMatch((await bridge.run("'text'.coroutine")).error.message, /await/);
    assert.equal((await bridge.run("await asyncio.wait([dom.read('p')])")).stderr, "");
    const late = "early = dom.read('h2')\nawait dom.read('p')\nawait asyncio.gather(early)";
    assert.equal((await bridge.run(late)).stderr, "");
  });

  test("time.sleep and asyncio.run work, and other tasks go on meanwhile", async () => {
    const code = `
      import time
      task = asyncio.create_task(dom.read("h2"))
      while not task.done():
          time.sleep(0.01)
      print(task.result(), asyncio.run(dom.exists("h2")))`;
    assert.equal(await stdout(code), "One True\n");
  });

  test("tasks that answers have woken can block at the same time, and end in any order", async () => {
    const code = `
      import time
      started, ended = [], []
      async def block(number, turn):
          for _ in range(number + 1):
              await dom.read("h2")
          started.append(number)
          while len(started) < 3 or len(ended) < turn:
              time.sleep(0.001)
          ended.append(number)
      await asyncio.gather(block(0, 1), block(1, 0), block(2, 2))
      print(ended)`;
    assert.equal(await stdout(code), "[1, 0, 2]\n");
  });

  test("an answer reaches Python in the browser task that brought it", async () => {
    const code = `
      import js
      from pyodide.code import run_js
      run_js("""{
        const { postMessage } = MessagePort.prototype;
        self.tasks = 0;
        self.stopCounting = () => { MessagePort.prototype.postMessage = postMessage; };
        MessagePort.prototype.postMessage = function (...given) {
          // Pyodide gets a new task by posting a number to itself.
          if (typeof given[0] === "number") self.tasks++;
          postMessage.apply(this, given);
        };
      }""")
      await asyncio.sleep(1e-9)
      print("counts", js.tasks > 0)
      js.tasks = 0
      for _ in range(100):
          await dom.read("h2")
      js.stopCounting()
      print(js.tasks)`;
    assert.equal(await stdout(code), "counts True\n0\n");
  });

  test("malformed messages from the worker are dropped, and the next call works", async () => {
    const code = `
      import js
      of = js.Uint8Array.of
      for junk in [of(), of(0), of(1, 0, 1, 0), js.BigInt64Array.new(1), "", 7, None, js.Object.new()]:
          js.postMessage(junk)
      try:
          await dom.read(object())
      except DomError as error:
          print(error.code, await dom.read("h2"), "\\ud800")`;
    assert.equal(await stdout(code), "invalid_argument One \ufffd\n");
  });

  test("events reach Python, also from later elements, and keep secrets", async () => {
    await start(`
      clicks, keys = dom.events("#pad button", "click"), dom.events("#pad input", "keyup")
      await dom.inject("#pad", "beforeend", "<button id=late>Late</button>")
      await dom.set_text("#mark", "listening")
      for events in clicks, clicks, keys, keys:
          event = await anext(events)
          print(event.type, await dom.attr(event.ref, "id"), event["value"], event.key)`);
    await marks("listening");
    await page.click("#pad b");
    await page.click("#late");
    await page.type("#name", "x");
    await page.type("[type=password]", "y");
    const { stdout } = await page.evaluate(() => pending);
    assert.equal(
      stdout,
      "click None b1 None\nclick late  None\nkeyup name x x\nkeyup None ******** ********\n",
    );
  });

  test("a timeout around the next event loses none", async () => {
    const code = `
      events, seen = dom.events("#late", "click"), 0
      for _ in range(20):
          waiting = asyncio.ensure_future(anext(events))
          await asyncio.sleep(0)
          clicking = dom.click("#late")
          await asyncio.sleep(0)
          waiting.cancel()
          await clicking
          seen += bool(await anext(events) if waiting.cancelled() else waiting.result())
      print(seen)`;
    assert.equal(await stdout(code), "20\n");
  });

  test("a long traceback keeps its last line", async () => {
    const { error } = await bridge.run("def a(): b()\ndef b(): a()\na()");
    assert.match(error.traceback, /\nRecursionError: .*\n$/);
  });

  test("a million lines leave a bounded result that ends with the last", async () => {
    const printed = await stdout("for n in range(1_000_000): print(n)");
    assert.ok(printed.length <= 1_000_000);
    assert.match(printed, /^\[earlier output was dropped\]\n[\d\n]+\n999999\n$/);
  });

  test("a flood of calls ends in too_large", async () => {
    const { error } = await bridge.run("while True: dom.exists('h2')");
    assert.match(error.message, /^too_large: 50,000 calls/);
  });

  test("Stop keeps the variables of a program that waits", async () => {
    await start("kept = 5\nawait dom.set_text('#mark', 'sleeping')\nawait asyncio.sleep(1000)");
    await marks("sleeping");
    const { error } = await page.evaluate(async () => {
      // Without the timer that ends a stubborn worker, the outcome does not depend on this machine's speed.
      const { setTimeout } = window;
      window.setTimeout = () => 0;
      bridge.stop();
      await pending;
      window.setTimeout = setTimeout;
      return pending;
    });
    assert.equal(error.type, "Stopped");
    assert.equal(await stdout("print(kept)"), "5\n");
  });

  test("Stop ends a chain of timers, and leaves the event loops of the page's script", async () => {
    await page.evaluate(async () => {
      window.clicked = bridge.dom.events("h2", "click").next();
      await bridge.dom.exists("h2");
    });
    const ticks = "def tick(): asyncio.get_running_loop().call_later(0.01, tick); print('tick')\ntick()";
    assert.match(await stdout(`${ticks}\nawait asyncio.sleep(0.02)`), /^tick\ntick\n/);
    await page.evaluate(() => bridge.stop());
    assert.equal(await stdout("import asyncio\nawait asyncio.sleep(0.05)"), "");
    await page.click("h2");
    assert.equal((await page.evaluate(() => clicked)).value.type, "click");
  });

  const STUBBORN = {
    "a busy loop": "while True: pass",
    "a loop that swallows the cancellation":
      "while True:\n  try: await asyncio.sleep(9)\n  except BaseException: pass",
  };
  for (const [name, loop] of Object.entries(STUBBORN)) {
    test(`Stop ends ${name}, and the next run works`, async () => {
      await start(
        `import asyncio, pyground\nprint("so far")\nawait pyground.dom.set_text("#mark", "${name}")\n${loop}`,
      );
      await marks(name);
      const result = await page.evaluate(() => bridge.stop() ?? pending);
      assert.deepEqual([result.error.type, result.stdout], ["Stopped", "so far\n"]);
      assert.equal(await page.evaluate(() => workers), 0);
      assert.equal(await stdout("print('pyground' in globals())"), "False\n");
    });
  }

  test("the next run works after a crash, with other random numbers", async () => {
    const draw = () => stdout("import random; print(random.random())");
    const first = await draw();
    assert.equal((await bridge.run("import os; os.abort()")).error.type, "Crashed");
    assert.notEqual(await draw(), first);
  });

  test("loose Python fetches relative to the page", async () => {
    world.site.route("/data.txt", (_, response) => response.end("tea"));
    const code = "from pyodide.http import pyfetch\nprint(await (await pyfetch('data.txt')).text())";
    assert.equal(await stdout(code), "tea\n");
  });

  test("destroy ends the run and the worker", async () => {
    await start("import asyncio\nawait asyncio.sleep(1000)");
    const ends = await page.evaluate(async () => {
      const opening = bridge.dom.show_modal("Late", "").catch(({ code }) => code);
      bridge.destroy();
      return [(await pending).error.type, await opening];
    });
    assert.deepEqual(ends, ["Stopped", "stopped"]);
    assert.equal(await page.evaluate(() => workers), 0);
    assert.equal((await bridge.call("exists", { selector: "p" })).code, "stopped");
  });
}

export const createBridge = { title: "createBridge", define, keepPages: true };

// Idle interpreters give their workers up, and come back with all that they had.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../support/until.mjs";
import { COUNT_WORKERS, SCRIPT, widget, widgetIn } from "../support/widgets.mjs";

/** The three that were used last, and a spare. */
export const MOST_WORKERS = 4;

export async function serveNumpy(site) {
  const file = (await readdir(process.env.PYODIDE_WHEELS)).find((file) => file.startsWith("numpy"));
  const wheel = await readFile(join(process.env.PYODIDE_WHEELS, file));
  site.route(`/${file}`, (_, response) => response.end(wheel));
  return `/${file}`;
}

/** Runs code that must not fail, and gives its output. */
export async function printed(page, id, code) {
  const { stdout, stderr, error } = await (await widgetIn(page, `#${id}`)).run(code);
  assert.deepEqual([error, stderr], [null, ""]);
  return stdout;
}

const ALL_KINDS = `
import asyncio, logging, os, random, sqlite3, sys, tempfile, time
import numpy as np
from dombridge import ctx, dom
class Point:
    def __init__(self, x): self.x = x
point, double, squares = Point(3), lambda n: 2 * n, (n * n for n in range(9))
next(squares)
matrix, large = np.eye(3) * 2, bytearray(b"ab") * 20_000_000
os.makedirs("a/b"); os.chdir("a"); os.symlink("b/read", "link")
with open("b/read", "w") as file: file.write("one\\ntwo\\n")
reader, writer, nameless = open("b/read", "rb", 0), open("written", "w"), tempfile.TemporaryFile()
twin = os.dup(reader.fileno())
reader.read(4); writer.write("before "); nameless.write(b"nameless"); nameless.flush()
database = sqlite3.connect("rows.db"); database.execute("create table t (n)"); database.commit()
logging.basicConfig(stream=sys.stdout, format="%(message)s")
random.seed(1); expected = random.Random(1).random()
ctx.fillRect(0, 0, 9, 9); time.sleep(0.01); await dom.exists("html")
path, then = sys.path[:], time.monotonic()`;

const USE_THEM = `
print(point.x, double(4), next(squares), len(large), large[-2:].decode())
print(np.linalg.det(matrix).round(), (matrix @ matrix).sum(), np.fft.fft([1, 1])[0].real)
writer.write("after"); writer.close(); nameless.seek(0)
print(os.read(twin, 1), reader.read(2), open("written").read(), nameless.read(), open("link").read(3))
database.execute("insert into t values (7)"); database.commit()
logging.warning(database.execute("select n from t").fetchone())
ctx.fillRect(0, 0, 9, 9); time.sleep(0.01)
print(random.random() == expected, sys.path == path, time.monotonic() > then, await dom.exists("html"))`;

const USED =
  "3 8 1 40000000 ab\n8.0 12.0 2.0\nb't' b'wo' before after b'nameless' one\n(7,)\nTrue True True True\n";

/** Counts the images that the page's interpreters have handed over, and their refusals. */
const COUNT_ANSWERS = `<script>
  answers = { images: 0, refusals: 0 };
  MessageChannel = class extends MessageChannel {
    constructor() {
      super();
      this.port1.addEventListener("message", ({ data }) => data?.dozed && answers[data.image ? "images" : "refusals"]++);
    }
  };
</script>`;

function define(world) {
  /** Three runs in `x`, `y` and `z` make every other widget one of those used least recently. */
  const open = async (widgets) => {
    const others = ["x", "y", "z"].map((id) => widget("", `id=${id} mode=strict`));
    const page = await world.open(COUNT_WORKERS + COUNT_ANSWERS + SCRIPT + widgets + others.join(""));
    const crowdOut = async () => {
      for (const id of ["x", "y", "z"]) await printed(page, id, "pass");
    };
    const answered = (count) =>
      until(() => page.evaluate((count) => answers.images + answers.refusals >= count && answers, count));
    return { page, crowdOut, answered };
  };

  test("an interpreter sleeps, and wakes with all kinds of variables and its files", async () => {
    const numpy = await serveNumpy(world.site);
    const { page, crowdOut, answered } = await open(widget("", `id=a mode=strict packages=${numpy}`));
    await printed(page, "a", ALL_KINDS);
    await crowdOut();
    assert.deepEqual(await answered(1), { images: 1, refusals: 0 });
    assert.equal(await page.evaluate(() => workers), MOST_WORKERS);
    assert.equal(await printed(page, "a", USE_THEM), USED);
    if (!process.env.DOMBRIDGE_FULL) return;

    // A woken interpreter sleeps again, and a Stop while it wakes costs nothing.
    for (const [index, id] of ["x", "y", "z"].entries()) {
      await answered(index + 2);
      await printed(page, id, "pass");
    }
    assert.deepEqual(await answered(5), { images: 5, refusals: 0 });
    const stopped = await page.$eval("#a", async (element) => {
      element.code = "while True: pass";
      const result = element.run();
      await new Promise((resolve) => setTimeout(resolve));
      element.stop();
      return (await result).error.type;
    });
    assert.equal(stopped, "Stopped");
    assert.equal(await printed(page, "a", "print(next(squares), np.fft.fft([2, 1])[0].real)"), "4 3.0\n");
  });

  test("a finalizer after Stop and a failed wake lose nothing, and a fresh run's interpreter just ends", async () => {
    const { page, crowdOut, answered } = await open(
      widget("", "id=a mode=strict") + widget("", "id=f mode=strict fresh"),
    );
    const python = await widgetIn(page, "#a");
    await python.run(`import gc; gc.disable()
class Loud:
    def __del__(self): print("gone")
loop = Loud(); loop.me = loop; del loop
kept = 7`);
    await page.$eval("#a", (element) => element.stop());
    await printed(page, "f", "pass");
    await crowdOut();
    // The first image is void, since Python printed after it was asked.
    assert.deepEqual(await answered(2), { images: 2, refusals: 0 });
    await until(async () => (await page.evaluate(() => workers)) === MOST_WORKERS);

    await page.evaluate(() => {
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (message, ...rest) {
        if (!message?.wake) return postMessage.call(this, message, ...rest);
        MessagePort.prototype.postMessage = postMessage;
        this.postMessage({ wake: { ...message.wake, image: new Uint8Array(3) } });
      };
    });
    assert.match((await python.run("print(kept)")).error.message, /^unavailable: .*could not be woken/);
    await python.click(".retry");
    await python.shows("7\n");
  });

  test("a spare that started before anything slept can wake one too", {
    skip: !process.env.DOMBRIDGE_FULL,
  }, async () => {
    const { page, answered } = await open(
      widget("", "id=a mode=strict") + widget("", "id=f mode=strict fresh"),
    );
    await printed(page, "a", "kept = 7");
    for (const id of ["x", "y"]) await printed(page, id, "pass");
    await printed(page, "f", "pass");
    await answered(1);
    assert.equal(await printed(page, "a", "print(kept)"), "7\n");
  });

  test("a worker that waited offers Retry if it cannot start, and can sleep and wake without its snapshot", {
    skip: !process.env.DOMBRIDGE_FULL,
  }, async () => {
    const { page, crowdOut, answered } = await open(widget("", "id=w mode=strict"));
    await printed(page, "w", "pass");
    await crowdOut();
    await answered(1);
    await page.evaluate(
      (html) => {
        const { postMessage } = Worker.prototype;
        let lost = { "python_stdlib.zip": new Blob() };
        Worker.prototype.postMessage = function (message, ...rest) {
          if (!message.waits) return postMessage.call(this, message, ...rest);
          const assets = { ...message.assets, ...lost };
          lost = {};
          this.addEventListener("message", ({ data }) => (window.woke ||= data.woke));
          this.addEventListener("message", ({ data }) => (window.slept ||= Boolean(data.image)));
          postMessage.call(this, { ...message, assets, snapshot: new Blob(["cut"]) }, ...rest);
        };
        document.body.insertAdjacentHTML("afterbegin", html);
      },
      widget("", "id=a"),
    );
    const python = await widgetIn(page, "#a");
    const { error } = await python.run("kept = 7\nprint('set')");
    assert.match(error.message, /^unavailable: Python could not start/);
    await python.click(".retry");
    await python.shows("set\n");
    await crowdOut();
    await until(() => page.evaluate(() => window.slept));
    assert.equal(await printed(page, "a", "print(kept)"), "7\n");
    assert.equal(await page.evaluate(() => woke), true);
  });

  test("one that holds what an image cannot stays awake", { skip: !process.env.DOMBRIDGE_FULL }, async () => {
    const cases = [
      ["import js; js.self.kept = 1", "js.self.kept"],
      ["from pyodide.ffi import to_js; array = to_js([1])", "array[0]"],
      ["import os; out, into = os.pipe(); os.write(into, b'1')", "int(os.read(out, 1))"],
      ["import ctypes; one = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 1)", "one()"],
    ];
    const busy = [
      ["import asyncio; task = asyncio.create_task(asyncio.sleep(999))", "int(task.cancel())"],
      ["from dombridge import dom; clicks = dom.events('p', 'click')", "len([await anext(clicks)])"],
    ];
    const all = [...busy, ...cases];
    const widgets = all.map((_, index) => widget("", `id=w${index} mode=strict`));
    const { page, crowdOut, answered } = await open(`<p data-mcp-sandbox>Click</p>${widgets.join("")}`);
    for (const [index, [code]] of all.entries()) await printed(page, `w${index}`, code);
    await crowdOut();
    assert.deepEqual(await answered(cases.length), { images: 0, refusals: cases.length });
    await page.click("p");
    for (const [index, [, value]] of all.entries())
      assert.equal(await printed(page, `w${index}`, `print(${value})`), "1\n");
  });
}

export const sleeping = { title: "sleeping interpreters", define };

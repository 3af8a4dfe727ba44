import assert from "node:assert/strict";
import { before, test } from "node:test";
import { typeAtEnd } from "../support/edits.mjs";
import { until } from "../support/until.mjs";
import { appears, SCRIPT, widget, widgetIn } from "../support/widgets.mjs";

const EXERCISE = `<dombridge-python id=exercise files="prices.csv?v=1, data/größe%20A.txt=/size">
  <pre data-role=setup>
      price = int(open("prices.csv").read())
      print("unseen")</pre>
  <template data-role=Solution>
    total = price * 2
    print(total &gt; 0)
  </template>
  <div data-role=hint hidden>Use <code>price</code>.</div>
  total = 0
  print(total &gt; 0)
  <script type="text/python" data-role=check>
        assert total == 6, f"<b>{total}</b> is not 6"
  </script>
  <template data-role=check>assert _stdout == "True\\n" and "price" in _code</template>
  <template data-role=hint><pre>
    a = b * 2
      # twice
  </pre></template>
</dombridge-python>`.replaceAll("\n", "\r\n");

function define(world) {
  let page;
  let python;
  const code = () => page.$eval("#exercise", (element) => element.code);
  const check = () => page.$eval("#exercise", (element) => element.check());
  const says = (python, text) => until(async () => (await python.text("[role=status].feedback")) === text);
  const shownButtons = (id) =>
    page.$$eval(`${id} >>> .actions button:not([hidden])`, (all) => all.map((each) => each.textContent));
  const visibleChildren = () =>
    page.$$eval("#exercise > *", (all) =>
      all.filter((each) => each.checkVisibility()).map((each) => each.textContent),
    );
  const add = async (id, html) => {
    await page.$eval("body", (body, html) => body.insertAdjacentHTML("beforeend", html), html);
    return widgetIn(page, id);
  };

  before(async () => {
    world.site.route("/prices.csv", (_, response) => response.end("3"));
    world.site.route("/size", (_, response) => response.end(Buffer.from([0, 255, 13, 10])));
    page = await world.open(`${SCRIPT}${EXERCISE}<script>
      heard = { check: [], change: [] };
      for (const name in heard) addEventListener("dombridge-" + name, (e) => heard[name].push(e.detail));
    </script>`);
    python = await widgetIn(page);
  });

  test("only the code is in the editor, and the set-up runs unseen with the files", async () => {
    await appears(page, python.inside(".check"));
    assert.deepEqual(await shownButtons("#exercise"), ["Check", "Hint", "Solution"]);
    assert.deepEqual(await visibleChildren(), []);
    assert.equal(await code(), "total = 0\nprint(total > 0)");
    const result = await python.run();
    assert.deepEqual(Object.keys(result), ["stdout", "stderr", "error", "variables"]);
    assert.equal(result.stdout, "False\n");
    assert.equal(await python.text(".actions .files"), "Filesprices.csv 1 Bdata/größe A.txt 4 B");
  });

  test("Check gives the assertion's message as text, and hints come one by one", async () => {
    await python.click(".check");
    await says(python, "Not yet <b>0</b> is not 6");
    await python.click(".hint");
    assert.deepEqual(await visibleChildren(), ["Use price."]);
    await python.click(".hint");
    assert.deepEqual(await visibleChildren(), ["Use price.", "a = b * 2\n  # twice"]);
    assert.equal(await python.text("[aria-live].hints"), "Hint 1 of 2Hint 2 of 2");
    assert.equal(await code(), "total = 0\nprint(total > 0)");
    await python.click(".hint");
    assert.deepEqual(await visibleChildren(), []);
  });

  test("Solution leaves the edits alone, and a pass lasts until the next edit", async () => {
    await typeAtEnd(page, python, " # mine");
    await python.click(".solution");
    const lines = python.inside(".answer [contenteditable=false] .cm-line");
    await appears(page, lines);
    const solution = await page.$$eval(lines, (all) => all.map((line) => line.textContent).join("\n"));
    assert.equal(solution, "total = price * 2\nprint(total > 0)");
    assert.equal(await code(), "total = 0\nprint(total > 0) # mine");

    await page.$eval("#exercise", (element, code) => Object.assign(element, { code }) && null, solution);
    assert.deepEqual(await check(), { passed: true, message: "" });
    await says(python, "Correct ");
    const heard = await page.evaluate(() => window.heard);
    assert.deepEqual(heard.check, [
      { passed: false, message: "<b>0</b> is not 6" },
      { passed: true, message: "" },
    ]);
    assert.equal(heard.change.length, " # mine".length);
    assert.deepEqual(heard.change.at(-1), { code: "total = 0\nprint(total > 0) # mine" });
    await typeAtEnd(page, python, " ");
    await says(python, "");
  });

  test("files that the program wrote are links that save, until the next run", async () => {
    await python.run(`
      page = open("a\\u202e.html", "wb")
      page.write(b"<script>alert(1)</script>" + open("data/größe A.txt", "rb").read())`);
    const link = await appears(page, python.inside(".widget > .files a"));
    const saved = await link.evaluate(async ({ href, download }) => {
      const blob = await (await fetch(href)).blob();
      return [download, blob.type, [...(await blob.bytes()).slice(-5)]];
    });
    assert.deepEqual(saved, ["a_.html", "application/octet-stream", [62, 0, 255, 13, 10]]);
    await python.run("pass");
    await appears(page, python.inside(".widget > .files[hidden]"));
  });

  test("fresh forgets the last run, and parts that come later count", async () => {
    const later = await add("#later", widget("print('x' in globals())\nx = 1", "id=later lang=de fresh"));
    assert.deepEqual([(await later.run()).stdout, (await later.run()).stdout], ["False\n", "False\n"]);
    assert.match((await page.$eval("#later", (element) => element.check())).message, /there is no check/);
    await page.$eval("#later", (element) => {
      element.insertAdjacentHTML("beforeend", "<pre data-role=check>assert x == 2</pre>");
    });
    await until(async () => (await shownButtons("#later")).join() === "Prüfen");
    await later.click(".check");
    await says(later, "Noch nicht Das Ergebnis ist nicht das erwartete.");
  });

  test("a check may use unittest or exit, and does not wait for a turtle's keys", async () => {
    await add("#judged", "<dombridge-python id=judged><pre data-role=check></pre></dombridge-python>");
    const verdict = (code, check) =>
      page.$eval(
        "#judged",
        async (element, code, check) => {
          element.firstChild.textContent = check;
          const { passed, message } = await Object.assign(element, { code }).check();
          return passed || message;
        },
        code,
        check,
      );
    const tests =
      "import unittest\nclass T(unittest.TestCase):\n  def test_x(self): self.assertEqual(x, 2)\n";
    const game = "from turtle import *\nonkey(print, 'a'); listen(); done(); exitonclick(); x = 2";
    assert.equal(await verdict(game, `${tests}unittest.main()\nraise SystemExit(0)`), true);
    assert.equal(await verdict("x = 1", `${tests}unittest.main(exit=False)`), "T.test_x: 1 != 2");
    assert.match(await verdict("def f(): raise SystemExit", "assert f()"), /line 1 of your code: SystemExit/);
  });

  test("a pass is not shown for code that was edited during its check", async () => {
    const parts = "input()<pre data-role=check>pass</pre>";
    const edited = await add("#edited", `<dombridge-python id=edited>${parts}</dombridge-python>`);
    const result = page.$eval("#edited", (element) => element.check());
    const line = await appears(page, edited.inside(".line input"));
    await typeAtEnd(page, edited, "x");
    await line.type("\n");
    assert.equal((await result).passed, true);
    assert.equal(await edited.text("[role=status].feedback"), "");
  });

  test("a failed download names the file and offers Retry", async () => {
    const missing = await add(
      "#missing",
      widget("print(open('late.txt').read())", "id=missing files=late.txt"),
    );
    const failure = async () => (await missing.run()).error.message;
    assert.match(await failure(), /^unavailable: could not download http.*\/late.txt \(HTTP 404\)/);
    world.site.route("/late.txt", (_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>"),
    );
    assert.match(await failure(), /the server sent a web page/);
    world.site.route("/late.txt", (_, response) => response.end("here"));
    await missing.click(".retry");
    await missing.shows("here\n");

    for (const [files, message] of [
      ["a/x.csv b/x.csv", /two files are called x.csv/],
      ["data/", /needs a name/],
      ["data:,1", /needs a name/],
      ["a.csv=", /no valid address/],
      ["a/../../x=late.txt", /^invalid_argument/],
    ]) {
      await page.$eval("#missing", (element, files) => element.setAttribute("files", files), files);
      assert.match(await failure(), message);
    }
  });

  test("an author's slip is pointed out", async () => {
    for (const [id, part, remark] of [
      ["typo", "<pre data-role=soluton>1</pre>", /no data-role="soluton"/],
      ["tag", "<template data-role=check>assert a<b and b>c</template>", /took "<b" in the check for a tag/],
    ]) {
      const slipped = await add(`#${id}`, `<dombridge-python id=${id}>1${part}</dombridge-python>`);
      assert.match(await until(() => slipped.text(".remark")), remark);
    }
  });

  test("a widget without a lesson loads none of its code", async () => {
    await page.close();
    const loadsLesson = async (attributes) => {
      world.site.requests.length = 0;
      const plain = await world.open(SCRIPT + widget("1", attributes));
      await appears(plain, ">>> .cm-editor");
      return world.site.requests.some((path) => path.includes("tutor"));
    };
    assert.deepEqual([await loadsLesson(""), await loadsLesson("fresh")], [false, true]);
  });
}

export const lesson = { title: "a lesson", define, keepPages: true };

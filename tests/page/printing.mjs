import assert from "node:assert/strict";
import { before, test } from "node:test";
import { until } from "../support/until.mjs";
import { SCRIPT, widget, widgetIn } from "../support/widgets.mjs";

const SHOWN = {
  "10%\r100%\n": "100%\n",
  "loading\rok": "okading",
  "a\r\nb\r\n": "a\nb\n",
  "abc\b\bX\x07": "aXc",
  "😀b\rx": "xb",
  "loading\r\x1b[Kok": "ok",
  "loading\x1b[2K\rok": "ok",
  "abcd\b\b\x1b[1K": "   d",
  "one\ntwo\n\x1b[2A\x1b[2K1\n": "1\ntwo\n",
  "one\ntwo\nthree\x1b[F\x1b[J2": "one\n2",
  "old\n\x1b[2J\x1b[Hnew": "new",
  "old\n\x1b[H\x1b[Jnew": "new",
  "old\n\x1bcnew": "new",
  "\x1b[2;3Hx\x1b[1;1Hy": "y\n  x",
  "a\x1b[sbc\x1b[uX\x1b[3Cy": "aXc  y",
  "\x1b[?25l\x1b]0;title\x07\x1b(Bshown\x1b[?25h": "shown",
  "\x1b[31m<img src=x>&amp;\x1b[0m": "<img src=x>&amp;",
  "\x1b[999999999;999999999H\x1b[H\x1b[2Jsmall": "small",
};

function define(world) {
  let page;
  let python;
  const literal = JSON.stringify;

  /** Each word of the output, with its computed style. */
  const looks = () =>
    page.$$eval(python.inside(".pieces .stdout"), (spans) =>
      Object.fromEntries(
        spans.map((span) => {
          const { color, backgroundColor, fontWeight, textDecorationLine } = getComputedStyle(span);
          return [span.textContent.trim(), { color, backgroundColor, fontWeight, textDecorationLine }];
        }),
      ),
    );

  before(async () => {
    page = await world.open(SCRIPT + widget("print('old\\rnew')"));
    python = await widgetIn(page);
    await python.run();
    await until(async () => (await python.output()) === "new\n");
  });

  test("the cursor moves and erases, however the text is split, and the result stays raw", async () => {
    for (const [text, shown] of Object.entries(SHOWN))
      for (const pieces of [`[${literal(text)}]`, literal(text)]) {
        const { stdout } = await python.run(`for piece in ${pieces}: print(piece, end="")`);
        assert.deepEqual([await python.output(), stdout], [shown, text], pieces);
      }
  });

  test("the commands that clear a screen clear it", async () => {
    for (const clear of ["os.system('clear')", "os.system('cls')", "subprocess.run(['clear'], check=True)"]) {
      const { stderr } = await python.run(`import os, subprocess\nprint('old')\n${clear}\nprint('new')`);
      assert.deepEqual([await python.output(), stderr], ["new\n", ""], clear);
    }
  });

  test("colours and attributes show, and end at their reset", async () => {
    const codes = { red: "31", palette: "38;5;21", exact: "38;2;0;90;10", marked: "1;4", behind: "44" };
    const words = Object.entries(codes).map(([word, code]) => `\x1b[${code}m${word}\x1b[0m `);
    await python.run(`print(${literal(`${words.join("")}plain`)})`);
    const { red, palette, exact, marked, behind, plain } = await looks();
    assert.deepEqual(
      [red.color, palette.color, exact.color, behind.backgroundColor],
      ["rgb(187, 0, 0)", "rgb(0, 0, 255)", "rgb(0, 90, 10)", "rgb(0, 0, 187)"],
    );
    assert.deepEqual(marked, { ...plain, fontWeight: "700", textDecorationLine: "underline" });
    assert.deepEqual([plain.fontWeight, plain.backgroundColor], ["400", "rgba(0, 0, 0, 0)"]);
  });

  test("every colour can be read on light, on dark, and on every background", async () => {
    await python.run(`for n in range(256):
    print(f"\\033[38;5;{n}mf{n}\\033[48;5;{n}ms{n}\\033[39mb{n}\\033[0m", end=" ")`);
    const luminance = (colour) =>
      colour
        .match(/\d+/g)
        .map((part) => (part <= 10 ? part / 255 / 12.92 : ((part / 255 + 0.055) / 1.055) ** 2.4))
        .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
    for (const scheme of ["dark", "light"]) {
      const theme = await page.$eval(
        python.inside(".widget"),
        (widget, scheme) => {
          document.body.style.setProperty("--dombridge-color-scheme", scheme);
          return getComputedStyle(widget).backgroundColor;
        },
        scheme,
      );
      const words = Object.entries(await looks()).filter(([word]) => word);
      assert.equal(words.length, 3 * 256);
      for (const [word, { color, backgroundColor }] of words) {
        const ratio = luminance(color) / luminance(word.startsWith("f") ? theme : backgroundColor);
        assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${word} on ${scheme}`);
      }
    }
  });

  test("a long coloured output keeps its end, in a bounded number of nodes", async () => {
    for (const end of ["\\n", " "]) {
      await python.run(`for n in range(40_000): print(f"\\033[3{n % 7}m{n}", end="${end}")`);
      assert.match((await python.output()).slice(-20), /39998\s39999\s$/);
      assert.ok(
        (await page.$eval(python.inside(".pieces"), (all) => all.querySelectorAll("*").length)) < 15_000,
      );
      assert.ok(await page.$(python.inside(".output .note:not([hidden])")));
    }
  });

  test("a flood comes in portions, whole and in order, and its end shows while the program goes on", async () => {
    const lines = Array.from({ length: 1500 }, (_, n) => `${n}\n`).join("");
    await python.run("for n in range(1500): print(n)\n'end'");
    assert.equal(await python.output(), `${lines}'end'`);
    await python.start("for n in range(1500): print(n)\nwhile True: pass");
    await until(async () => (await python.output()) === lines);
    await python.click(".stop");
    assert.equal((await python.result()).stdout, lines);
  });

  test("the streams, a result and an error keep their order and their kinds", async () => {
    await python.run("import sys\nprint('a\\rb')\nprint('c', file=sys.stderr)\n'd'");
    const kinds = await page.$$eval(python.inside(".pieces [part]"), (all) =>
      all.map((each) => `${each.className} ${each.textContent}`),
    );
    assert.deepEqual(kinds, ["stdout b", "stderr c", "result 'd'"]);
  });
}

export const printing = { title: "output", define, keepPages: true };

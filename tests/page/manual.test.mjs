import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { inBrowsers } from "../support/browsers.mjs";
import { ROOT } from "../support/site.mjs";
import { until } from "../support/until.mjs";
import { appears, SCRIPT, widget, widgetIn } from "../support/widgets.mjs";

const GUIDE = "docs/guides/python-on-your-site.md";
const COURSE = "docs/guides/a-course.md";

/** The fenced blocks in one language, each with the `text` block that follows it. */
async function examples(file, language) {
  const manual = await readFile(join(ROOT, file), "utf8");
  const found = [
    ...manual.matchAll(new RegExp(`^\`{3}${language}\n(.*?)\`{3}\n(?:\n\`{3}text\n(.*?)\`{3})?`, "gms")),
  ];
  assert.ok(found.length, `${file} has no ${language} example`);
  return found.map(([, code, prints = ""]) => ({ code, prints }));
}

function define(world) {
  const greets = (page) =>
    page.waitForFunction(() => document.querySelector("#out").textContent.trim() === "Hello");

  test("the Python examples print what the manual says", async () => {
    const bridge = await attachBridge(
      await world.open('<ul><li><a href="#sencha">Sencha</a></ul><button>Order</button><p id="out"></p>'),
    );
    const all = [
      ...(await examples("docs/reference/python.md", "python")),
      ...(await examples("docs/reference/programs.md", "python")),
      ...(await examples("docs/reference/pictures.md", "python")),
      ...(await examples(GUIDE, "python")),
    ];
    for (const { code, prints } of all) {
      const { stdout, stderr, error } = await bridge.run(code);
      assert.deepEqual({ stdout, stderr, error }, { stdout: prints, stderr: "", error: null }, code);
    }
  });

  test("the course's exercise fails as it stands, and passes both checks with its solution", async () => {
    const [[exercise], [marks], [stricter], [progress]] = await Promise.all(
      ["html", "text", "python", "js"].map((language) => examples(COURSE, language)),
    );
    world.site.route("/marks.txt", (_, response) => response.end(marks.code));
    const page = await world.open(`${exercise.code}<script>${progress.code}</script>`);
    assert.equal((await (await widgetIn(page)).run()).stdout, "24\n");
    const check = async (element) => [(await element.check()).message, element.className];
    assert.deepEqual(await page.$eval("dombridge-python", check), [
      "The average of 2 and 4 should be 3.",
      "",
    ]);
    await page.$eval(
      "dombridge-python",
      (element, stricter) => {
        element.code = element.querySelector("[data-role=solution]").textContent;
        element.querySelector("[data-role=check]").append(stricter.replace(/^/gm, "    "));
      },
      `\n${stricter.code}`,
    );
    assert.deepEqual(await page.$eval("dombridge-python", check), ["", "solved"]);
  });

  test("the game in the sprites reference plays", async () => {
    const [{ code }] = await examples("docs/reference/sprites.md", "python");
    const page = await world.open(SCRIPT + widget(""));
    const python = await widgetIn(page);
    await python.start(code);
    const canvas = await appears(page, python.inside("canvas[part=canvas]:not([hidden])"));
    await canvas.focus();
    await page.keyboard.down("ArrowLeft");
    const pictures = new Set();
    await until(async () => pictures.add(await canvas.evaluate((canvas) => canvas.toDataURL())).size > 10);
    await python.click(".stop");
    assert.equal((await python.result()).error.type, "Stopped");
  });

  test("the embedding examples work as they stand", async () => {
    const [element, markdown] = await examples(GUIDE, "html");
    await greets(await world.open(element.code));
    assert.equal((await (await widgetIn(await world.open(markdown.code))).run()).stdout, "Hello\n");

    const [script] = await examples("docs/reference/element.md", "js");
    const map = '<script type=importmap>{"imports": {"dombridge": "/web/dombridge.js"}}</script>';
    await greets(await world.open(`<p id=out></p>${map}<script type=module>${script.code}</script>`));

    const [bundled] = await examples(GUIDE, "js");
    const untagged = element.code.replace(/<script.*/, "");
    await greets(await world.open(`${untagged}${map}<script type=module>${bundled.code}</script>`));

    const [style] = await examples("docs/reference/element.md", "css");
    const page = await world.open(`<style>${style.code}</style>${SCRIPT}${widget("")}`);
    const colour = await page.$eval(
      (await widgetIn(page)).inside(".run"),
      (run) => getComputedStyle(run).backgroundColor,
    );
    assert.equal(colour, "rgb(102, 51, 153)");
  });
}

inBrowsers("the manual", define, { only: ["chromium"] });

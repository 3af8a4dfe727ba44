// What belongs to an element lasts while that is on the page, and removed widgets do not pile up.
import assert from "node:assert/strict";
import { test } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { typeAtEnd } from "../support/edits.mjs";
import { until } from "../support/until.mjs";
import { appears, SCRIPT, widget, widgetIn } from "../support/widgets.mjs";

/** Minor collections drop the objects of elements that no script holds, and a major one then runs the finalizers. */
async function collectGarbage(page) {
  await page.evaluate(() => {
    for (let count = 0; count < 20_000; count++) window.litter = Array(1000).fill(count);
    window.isCollected = false;
    window.registry = new FinalizationRegistry(() => Object.assign(window, { isCollected: true }));
    window.registry.register({}, null);
  });
  const session = await page.createCDPSession();
  await until(async () => {
    await session.send("HeapProfiler.collectGarbage");
    return page.evaluate(() => window.isCollected);
  });
}

const WRITES = 'open("out.txt", "w").write("kept")';

/** Puppeteer's handles would keep the widget and its link alive, so this reads the markup. */
async function linkIn(page, host, editors) {
  const markup = () =>
    page.evaluate((host) => document.querySelector(host)?.shadowRoot?.innerHTML ?? "", host);
  await until(async () => (await markup()).match(/class="cm-content/g)?.length === editors);
  const [address] = await until(async () => /blob:[^"]+/.exec(await markup()));
  const content = async () => {
    await collectGarbage(page);
    return page.evaluate((address) => fetch(address).then((answer) => answer.text(), String), address);
  };
  const goes = async () => {
    // CodeMirror holds on to the editor that it measured last.
    await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), widget("next = 1"));
    await until(async () => /Failed to fetch/.test(await content()));
  };
  return { content, goes };
}

function define(world) {
  test("a written file stays until its widget has left the page, editors and all", async () => {
    const page = await world.open(`${SCRIPT}<dombridge-python autorun persist>
      <pre data-role=code>${WRITES}</pre><pre data-role=solution>pass</pre></dombridge-python>`);
    await until(() =>
      page.evaluate(() => {
        const solve = document.querySelector("dombridge-python").shadowRoot?.querySelector(".solution");
        solve?.click();
        return solve?.ariaExpanded === "true";
      }),
    );
    const link = await linkIn(page, "dombridge-python", 2);
    assert.equal(await link.content(), "kept");
    await page.evaluate(() => document.querySelector("dombridge-python").remove());
    await link.goes();
  });

  test("its opener does not keep a closed modal", async () => {
    const page = await world.open("");
    const bridge = await attachBridge(page);
    await bridge.call("show_modal", {
      title: "Files",
      code: WRITES,
      opts: { autorun: true, show_code: true },
    });
    const link = await linkIn(page, "[data-dombridge=modal]", 1);
    assert.equal(await link.content(), "kept");
    await page.keyboard.press("Escape");
    await link.goes();
  });

  test("a widget that comes back has its editor again, with the edits and their history", async () => {
    const page = await world.open(SCRIPT + widget("x = 1"));
    const python = await widgetIn(page);
    const element = await page.$("dombridge-python");
    const code = () => element.evaluate((element) => element.code);
    const comeBack = async (newCode) => {
      await element.evaluate((element) => element.remove());
      if (newCode) await element.evaluate((element, code) => Object.assign(element, { code }).code, newCode);
      await element.evaluate((element) => document.body.append(element));
      await (await appears(page, python.inside(".cm-content"))).focus();
    };
    await typeAtEnd(page, python, "2");
    await comeBack();
    assert.equal(await code(), "x = 12");
    await page.keyboard.down("Control");
    await page.keyboard.press("z");
    assert.equal(await code(), "x = 1");
    await comeBack("y = 3");
    assert.equal(await python.text(".cm-content"), "y = 3");
    await page.keyboard.press("z");
    assert.equal(await code(), "x = 1");
  });

  test("a ref keeps naming its element", async () => {
    const page = await world.open("<button>Order</button>");
    const bridge = await attachBridge(page);
    const [ref] = /@e\d+/.exec(JSON.stringify(await bridge.call("snapshot")));
    await collectGarbage(page);
    assert.equal((await bridge.call("read", { selector: ref })).value, "Order");
  });
}

export const garbage = { title: "after a garbage collection", define, only: ["chromium"] };

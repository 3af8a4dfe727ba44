import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { appears } from "../support/widgets.mjs";
import { inMode, useArena } from "./arena.mjs";
import { staysIn } from "./escapes.mjs";

const SHIELDED = "[data-dombridge-shield]";

async function ask(page, bridge = "bridge") {
  await page.evaluate((bridge) => {
    window.answer = window[bridge].call("enable_writes", {});
  }, bridge);
  return appears(page, `${SHIELDED} >>> button.primary`);
}

export function hybrid(world, kinds) {
  describe("with consent", () => {
    const arena = useArena(async (head) => {
      const opened = await inMode(world, "hybrid")(head);
      await (await ask(opened.page)).click();
      assert.equal(await opened.page.evaluate(() => window.answer), true);
      return opened;
    });
    staysIn(arena, kinds);

    test("a broad selector passes the notice by, and the root takes harmless styles", async () => {
      await arena.setUp({});
      assert.equal((await arena.call("add_class", { selector: "html > *", name: "lit" })).value, 2);
      assert.equal(
        (await arena.call("set_style", { selector: "html", styles: { background: "gold" } })).value,
        1,
      );
      assert.equal((await arena.call("set_html", { selector: "body", html: "new" })).value, 1);
      assert.equal(await arena.page.$eval(SHIELDED, (host) => host.className), "");
    });
  });

  test("not even loose mode changes, hides, removes or answers a prompt", async () => {
    const page = await world.open("<style>.gone { opacity: 0 }</style><p>p</p>");
    await attachBridge(page, { mode: "hybrid" });
    await page.evaluate(() => Object.assign(window, { asking: window.bridge }) && null);
    const { call } = await attachBridge(page);
    const allow = await ask(page, "asking");
    const state = () => page.evaluate(() => document.documentElement.outerHTML);
    const before = await state();
    for (const [tool, args] of [
      ["remove", { selector: SHIELDED }],
      ["remove", { selector: "html" }],
      ["set_html", { selector: "html", html: "" }],
      ["set_text", { selector: SHIELDED, text: "x" }],
      ["inject", { selector: SHIELDED, position: "afterbegin", html: "x" }],
      ["set_style", { selector: SHIELDED, styles: { display: "none" } }],
      ["set_style", { selector: "html", styles: { transition: "all 1s 1s", opacity: 0 } }],
      ["set_style", { selector: "html", styles: { "--dombridge-text": "transparent" } }],
      ["add_class", { selector: "html", name: "gone" }],
      ["click", { selector: SHIELDED }],
      ["press_key", { key: "Enter" }],
      ["press_key", { key: "Escape" }],
    ]) {
      assert.equal((await call(tool, args)).code, "denied", `${tool} ${JSON.stringify(args)}`);
      assert.equal(await state(), before);
    }
    assert.doesNotMatch((await call("snapshot")).value, /Allow/);
    await allow.click();
    assert.equal(await page.evaluate(() => window.answer), true);
  });
}

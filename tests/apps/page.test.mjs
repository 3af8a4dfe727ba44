import assert from "node:assert/strict";
import { test } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { inBrowsers } from "../support/browsers.mjs";
import { defineCases } from "./cases/index.mjs";
import { drive } from "./drive.mjs";

// Firefox runs these cases over MCP.
const only = process.env.DOMBRIDGE_FULL ? ["chromium", "firefox"] : ["chromium"];

inBrowsers(
  "interaction in a page",
  (world) => {
    async function visit(url) {
      const page = await world.visit(url);
      return drive(page, (await attachBridge(page)).call);
    }
    const open = (html) => visit(world.site.page(html));
    defineCases({
      visit,
      open,
      openBehind: open,
      site: () => world.site,
      otherHost: "localhost",
      without: process.env.DOMBRIDGE_FULL ? [] : ["truth", "size", "failures", "uploads"],
    });

    test("Python clicks twice, sets a box, drags and uploads", async () => {
      const page =
        await world.open(`<p ondblclick="twice = event.shiftKey">Row</p><input id="box" type="checkbox">
        <input id="range" type="range" value="0"><input id="file" type="file">`);
      const { run } = await attachBridge(page);
      await run(`from dombridge import dom
await dom.click("p", count=2, modifiers=["Shift"])
await dom.type("#box", True)
await dom.drag("#range", x=500)
await dom.upload("#file", [{"name": "a.txt", "text": "Hello"}])`);
      assert.deepEqual(
        await page.evaluate("Promise.all([twice, box.checked, range.value, file.files[0].text()])"),
        [true, true, "100", "Hello"],
      );
    });
  },
  { only },
);

// What a running program can do, and what a visitor can do with it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inBrowsers } from "../support/browsers.mjs";
import { SCRIPT, widget, widgetIn } from "../support/widgets.mjs";
import { createBridge } from "./bridge.mjs";
import { consent } from "./consent.mjs";
import { element } from "./element.mjs";
import { widgetsFromCode } from "./modal.mjs";
import { inSharedBrowsers } from "./support.mjs";
import { packages } from "./wheels.mjs";

inSharedBrowsers("a program", [createBridge, element, consent, widgetsFromCode, packages]);

inBrowsers(
  "without JSPI",
  (world) => {
    test("input() alone fails, with unavailable", async () => {
      const code =
        "import time, dombridge\ntime.sleep(0.01)\nprint(await dombridge.dom.exists('html'))\ninput()";
      const page = await world.open(SCRIPT + widget(code));
      assert.equal(await page.evaluate(() => "Suspending" in WebAssembly), false);
      const { stdout, error } = await (await widgetIn(page)).run();
      assert.equal(stdout, "True\n");
      assert.match(error.message, /^unavailable: input\(\)/);
    });
  },
  { only: ["firefox"], preferences: { "javascript.options.wasm_js_promise_integration": false } },
);

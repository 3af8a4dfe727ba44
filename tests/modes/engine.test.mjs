import { describe } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { inBrowsers, WITH_WEBKIT } from "../support/browsers.mjs";
import { charts } from "./charts.mjs";
import { limits } from "./limits.mjs";
import { sanitizing } from "./sanitizing.mjs";
import { secrets } from "./secrets.mjs";
import { undo } from "./undo.mjs";

// One file, so that these share a browser.
inBrowsers(
  "the engine",
  (world) => {
    describe("sanitizing", () => sanitizing(world));
    // Firefox meets the rest of the engine in the tests over MCP.
    if (world.name === "firefox" && !process.env.DOMBRIDGE_FULL) return;
    describe("charts", () => charts(world));
    for (const mode of ["loose", "strict"]) {
      describe(`secrets in ${mode} mode`, () =>
        secrets(async (html) => {
          const page = await world.open(html);
          return { page, ...(await attachBridge(page, { mode })) };
        }));
    }
    describe("undo", () => undo(world));
    describe("limits", () => limits(world));
  },
  { keepPages: true, only: WITH_WEBKIT },
);

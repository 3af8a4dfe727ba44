import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { overMcp } from "../support/mcp.mjs";
import { overClient } from "../tools/table.mjs";
import { STRICT_CSP, useArena } from "./arena.mjs";
import { KINDS } from "./attempts.mjs";
import { staysIn } from "./escapes.mjs";
import { secrets } from "./secrets.mjs";

overMcp(
  "an MCP client under a strict rule",
  (world) => {
    async function open(html, headers) {
      const { page, call } = await world.open(html, headers);
      return { page, call: overClient(call, world.tools) };
    }

    describe("attempts to get out", () =>
      staysIn(
        useArena((head) => open(`${head}<body>`)),
        KINDS,
      ));
    describe("secrets", () => secrets(open));

    test("markup and styles are written, contained and undone on a page with a strict CSP", async () => {
      const { page, call } = await open("<div data-mcp-sandbox><p>old</p></div>", STRICT_CSP);
      const html = '<b style="color:rgb(1,2,3)" onclick="x()">new</b>';
      assert.deepEqual(await call("set_html", { selector: "p", html }), { value: 1, notices: ["sanitized"] });
      assert.equal(await page.$eval("b", (b) => getComputedStyle(b).color), "rgb(1, 2, 3)");
      assert.equal(await page.$eval("div", (div) => getComputedStyle(div).contain), "content");
      assert.equal((await call("undo", {})).value, 1);
      assert.equal(
        await page.$eval("div", (div) => div.outerHTML),
        '<div data-mcp-sandbox=""><p>old</p></div>',
      );
    });
  },
  { mode: "strict" },
);

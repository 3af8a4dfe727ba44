import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { overMcp } from "../support/mcp.mjs";
import { overClient, runTable } from "./table.mjs";

overMcp("the tools from an MCP client", (world) => {
  runTable(async (html) => {
    const { page, call } = await world.open(html);
    return { page, call: overClient(call, world.tools) };
  });

  describe("results that would flood a model", () => {
    const kinds = ({ notices }) => notices.map(({ kind }) => kind);

    test("a read past 250,000 bytes is too_large", async () => {
      const { call } = await world.open(
        `<p id=fits hidden>${"x".repeat(250_000)}<p id=over hidden>${"x".repeat(250_001)}`,
      );
      assert.equal((await call("dom_read", { selector: "#fits" })).value.length, 250_000);
      for (const tool of ["dom_read", "dom_html", "dom_query_all"]) {
        assert.equal((await call(tool, { selector: "#over" })).code, "too_large", tool);
      }
    });

    test("browser_query describes elements, and announces each cut", async () => {
      const long = `<p hidden title="${"t".repeat(5000)}">${"word ".repeat(5000)}</p>`;
      const { call } = await world.open(
        `<button disabled name=b> a \n b </button><input type=password value=s3cret>${"<i>i</i>".repeat(300)}${long.repeat(60)}`,
      );
      assert.deepEqual(await call("browser_query", { selector: "button, input" }), {
        elements: [
          {
            tag: "button",
            text: "a b",
            attributes: { disabled: "", name: "b" },
            disabled: true,
            checked: false,
          },
          {
            tag: "input",
            text: "********",
            attributes: { type: "password", value: "********" },
            disabled: false,
            checked: false,
          },
        ],
        notices: [],
      });
      for (const [limit, shown] of [
        [undefined, 50],
        [999, 200],
      ]) {
        const answer = await call("browser_query", { selector: "i", limit });
        assert.deepEqual([answer.elements.length, kinds(answer)], [shown, ["cut"]]);
      }
      const answer = await call("browser_query", { selector: "p", limit: 60 });
      assert.deepEqual(kinds(answer), ["cut", "cut"]);
      assert.ok(JSON.stringify(answer).length < 110_000);
      assert.ok(answer.elements[0].text.endsWith("…"));
    });
  });
});

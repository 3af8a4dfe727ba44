import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { overMcp } from "../support/mcp.mjs";
import documents from "./cases/documents.mjs";
import extension from "./cases/extension.mjs";
import { defineCases } from "./cases/index.mjs";
import { driveOverMcp } from "./mcp.mjs";

// Every client may read loopback addresses, so this name leads there without being one.
const otherHost = "other.test";
const preferences = { "network.dns.localDomains": otherHost, "network.proxy.no_proxies_on": otherHost };

overMcp(
  "interaction over MCP",
  (world) => {
    const pages = [];
    async function visit(url) {
      const tab = await world.visit(url);
      pages.push(tab.page);
      return driveOverMcp(tab);
    }
    const open = (html) => visit(world.site.page(html));
    async function openBehind(html) {
      const tab = await open(html);
      await open("<p>In front");
      assert.equal(await tab.state("document.hidden"), true);
      return tab;
    }
    afterEach(() => Promise.all(pages.splice(0).map((page) => page.close())));
    defineCases({ visit, open, openBehind, site: () => world.site, otherHost }, { extension, documents });
  },
  { preferences },
);

overMcp(
  "interaction without READ",
  (world) => {
    test("no error or notice quotes the page", async () => {
      const address = world.site.page(`<select><option>Classified</select>
        <input id="classified" oninput="value = 'Classified'"><form><input name="classified" required><button>Go</button></form>
        <p style="position:relative"><a href="#">Link</a><b class="classified" style="position:absolute;inset:0">Classified`);
      const { call } = await world.visit(address.replace("127.0.0.1", otherHost));
      const results = await Promise.all([
        call("browser_click", { selector: "a" }),
        call("browser_type", { selector: "select", text: "Other" }),
      ]);
      results.push(await call("browser_type", { selector: "input", text: "x" }));
      results.push(await call("browser_click", { selector: "button" }));
      assert.deepEqual(
        results.map(({ code, notices }) => code ?? notices[0].kind),
        ["not_actionable", "no_match", "value_differs", "value_differs"],
      );
      assert.doesNotMatch(JSON.stringify(results), /classified|@e\d/i);
      assert.equal((await call("browser_click", { selector: 'button "Go"' })).code, "denied");
    });
  },
  { rule: `host("${otherHost}")`, allow: ["INTERACT"], preferences },
);

// How far access reaches, as the rule editor's lists and the popup tell it, judged by what a client may do.
import assert from "node:assert/strict";
import { readFile, rename } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { connect } from "../support/mcp.mjs";
import { startSite } from "../support/site.mjs";
import { put } from "../support/system.mjs";
import { until } from "../support/until.mjs";
import { withUser } from "./support/user.mjs";

const HOSTS = ["corp.test", "wiki.corp.test", "payroll.corp.test", "billing.corp.test", "shop.test"];
const LOCAL = HOSTS.join(",");

withUser(
  "the reach of access",
  (world) => {
    const tabs = {};
    const open = (host, site = world.site) =>
      world.user.open(site.page(`<title>Team notes</title><h1>${host}</h1>`).replace("127.0.0.1", host));
    async function readable() {
      for (const host of HOSTS) tabs[host] ??= await open(host);
      const read = await Promise.all(HOSTS.map((host) => tabs[host].read("h1")));
      return read.filter((text) => text !== "denied");
    }
    async function save(options) {
      await options.click("Save");
      await until(async () => (await options.text(".editor")) === null);
    }
    async function remove(options) {
      await options.click("Delete");
      await until(async () => (await readable()).length === 0);
    }

    test("my company's sites, except payroll and billing", async () => {
      assert.deepEqual(await readable(), []);
      const options = await world.user.options();
      await options.click("New rule");
      await options.type("Name", "My company");
      await options.portray("options-new-rule");
      assert.equal(
        await options.text(".editor details[open]"),
        null,
        "groups and text stay behind the lists",
      );
      await options.click("Save");
      await options.sees("Name at least one site", ".editor [role=alert]");
      await options.type("On these sites", "*.corp.test");
      await options.type("Except these", "payroll");
      await options.sees("Leaving out “payroll” changes nothing", ".editor .warning");
      await options.type("Except these", "*payroll.corp.test");
      await options.click("Save");
      await options.sees("“*payroll.corp.test” is not a site", ".editor [role=alert]");
      await options.portray("options-editor-fault");
      await options.type("Except these", "payroll.corp.test\nhttps://billing.corp.test/");
      const summary = "Covers corp.test with its subdomains, except payroll.corp.test, billing.corp.test.";
      await options.sees(summary, ".editor");
      await options.portray("options-editor");
      await save(options);
      assert.deepEqual(await readable(), ["corp.test", "wiki.corp.test"]);

      await options.sees(summary, ".rule:last-child");
      await options.click("Edit");
      await options.press("Except these", "\nwiki.corp.test");
      await save(options);
      assert.deepEqual(await readable(), ["corp.test"]);
      await remove(options);
    });

    test("a saved exclusion that can never apply is pointed out, and keeps its meaning until it is mended", async () => {
      const expression =
        '(host("*.corp.test")) AND NOT (host("payroll.corp.test") AND host("billing.corp.test"))';
      const rules = [{ name: "Company", expression, capabilities: ["READ"] }];
      await readable();
      const options = await world.user.options();
      await options.press("css:[type=file]", await put(join(world.home, "old.json"), JSON.stringify(rules)));
      await options.sees("not leave out “payroll.corp.test” or “billing.corp.test”", ".rule .warning");
      await options.portray("options-warning");
      await options.click("Edit");
      await save(options);
      assert.deepEqual(await readable(), HOSTS.slice(0, 4));

      await options.click("Edit");
      await options.sees("NAND", ".editor .warning");
      await options.portray("options-editor-nand");
      await options.click("NOR", ".group .group:last-child");
      await options.sees("except payroll.corp.test, billing.corp.test", ".editor");
      await save(options);
      assert.deepEqual(await readable(), ["corp.test", "wiki.corp.test"]);
      await until(async () => (await options.text(".warning")) === null);
      await remove(options);
    });

    test("Always names the host and every port, which is what it grants", async (t) => {
      const otherPort = await startSite();
      t.after(otherPort.close);
      const twin = await open("corp.test", otherPort);
      const tab = await open("corp.test");
      const asked = tab.call("browser_request_access", {
        capabilities: ["READ", "INTERACT"],
        reason: "Sort the open questions in these notes",
        wait: 90,
      });
      const popup = await world.user.popup();
      await popup.click("Always", ".request");
      await popup.sees("All pages of corp.test, on every port, with http and https", ".request");
      await popup.portray("popup-always");
      await popup.click("Allow", ".request");
      assert.equal((await asked).status, "granted");
      assert.deepEqual([await twin.read("h1"), await readable()], ["corp.test", ["corp.test"]]);
    });

    test("without Firefox's permission for sites, the popup asks for it", async () => {
      const tab = await world.user.open(world.site.page("<h1>Local</h1>"));
      // Opening the popup lets the extension into the tab in front.
      await world.user.open(world.site.page(""));
      await world.user.run(async () => {
        const { ExtensionPermissions } = ChromeUtils.importESModule(
          "resource://gre/modules/ExtensionPermissions.sys.mjs",
        );
        const { id, extension } = WebExtensionPolicy.getByID("bridge@dombridge");
        await ExtensionPermissions.remove(
          id,
          { origins: ["<all_urls>"], permissions: ["<all_urls>"] },
          extension,
        );
      });
      assert.equal(await tab.read("h1"), "restricted_page");
      const popup = await world.user.popup();
      await popup.sees("does not let dombridge into sites");
      await popup.portray("popup-no-sites");
      await popup.click("Ask Firefox");
      await world.user.clickInWindow(
        "#addon-webext-permissions-notification .popup-notification-primary-button:not([disabled])",
      );
      await until(async () => (await tab.read("h1")) === "Local");
      assert.equal(await (await world.user.popup()).text(".alert"), null);
    });

    test("each client's snippet has what that client needs", async (t) => {
      const popup = await world.user.popup();
      await popup.click("Connect a client");
      const { type, url } = JSON.parse(await popup.text("pre"));
      assert.equal(type, "http");
      const agent = await connect({ url, headers: world.headers });
      t.after(() => agent.close());
      const count = async (client) => (await client.listTools()).tools.length;
      assert.ok((await count(agent)) <= 18 && (await count(world.client)) >= 40);
      await popup.click("Claude Code");
      await popup.sees("claude mcp add --scope user --transport http dombridge", "pre");
      await popup.portray("popup-connect");
    });

    test("the stdio snippet finds a config under XDG_CONFIG_HOME", async (t) => {
      const popup = await world.user.popup();
      await popup.click("Stop");
      await popup.sees("Stopped", "[role=status]");
      const moved = join(world.home, "my settings");
      await rename(join(world.home, ".config"), moved);
      const manifestPath = join(world.home, ".mozilla/native-messaging-hosts/dombridge.json");
      const manifest = JSON.parse(await readFile(manifestPath));
      const script = `#!/bin/sh\nXDG_CONFIG_HOME="${moved}" exec "${manifest.path}" "$@"\n`;
      const path = await put(join(world.home, "host"), script, { mode: 0o755 });
      await put(manifestPath, JSON.stringify({ ...manifest, path }));
      await popup.click("Start");
      await popup.click("Connect a client");
      await popup.click("Claude Desktop");
      await popup.sees("mcpServers", "pre");
      const entry = JSON.parse(await popup.text("pre")).mcpServers.dombridge;
      const transport = new StdioClientTransport({ ...entry, env: { HOME: world.home, ...entry.env } });
      const client = await connect({ transport });
      t.after(() => client.close());
      assert.ok((await client.call("browser_tabs")).tabs?.length > 0);
    });
  },
  {
    preferences: {
      "security.notification_enable_delay": 0,
      "network.dns.localDomains": LOCAL,
      "network.proxy.no_proxies_on": LOCAL,
    },
  },
);

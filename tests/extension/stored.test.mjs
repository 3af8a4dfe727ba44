// The files that release 809126a saved open whole.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { newUser } from "../host/support.mjs";
import { connect } from "../support/mcp.mjs";
import { ROOT } from "../support/site.mjs";
import { put } from "../support/system.mjs";
import { until } from "../support/until.mjs";
import { restartExtension } from "./support/restart.mjs";
import { tabHandle } from "./support/tabs.mjs";
import { withUser } from "./support/user.mjs";

const pathOf = (name) => join(ROOT, "tests/extension/stored-809126a", `${name}.golden.json`);
const bytesOf = (name) => readFile(pathOf(name));
const [CONFIG, RULES, AUDIT] = await Promise.all(
  ["config", "dombridge-rules", "dombridge-audit"].map(async (name) => JSON.parse(await bytesOf(name))),
);
const TOKENS = { default: CONFIG.token, editor: CONFIG.clients.editor };
const SHOP = "shop.test";

test("the released config gives its port and tokens, and a rewrite keeps them", async (t) => {
  const user = await newUser(t);
  await put(user.config, await bytesOf("config"));
  assert.equal((await user.run("token", "add", "later")).code, 0);
  assert.deepEqual(await user.json("token", "list", "--json"), ["default", "editor", "later"]);
  for (const [client, token] of Object.entries(TOKENS)) {
    const { url, headers } = await user.json("connection", "--client", client, "--show-token");
    assert.deepEqual([url, headers.Authorization], ["http://127.0.0.1:18865/mcp", `Bearer ${token}`]);
  }
});

withUser(
  "the released storage",
  (world) => {
    const inExtension = async (script, json) => (await world.user.popup()).evaluateAsPage(script, json);
    const ask = async (kind) => {
      const send = (json) => window.browser.runtime.sendMessage(window.JSON.parse(json)).then(JSON.stringify);
      return JSON.parse(await inExtension(send, JSON.stringify({ intent: { kind } }))).Ok;
    };

    test("every rule and log entry is there, and each token has its access", async (t) => {
      const { id: tabId } = await world.user.open(
        world.site.page("<h1>Shop</h1>").replace("127.0.0.1", SHOP),
      );
      // Stopped and restarted, the extension has nothing left to write over what follows.
      await (await world.user.popup()).click("Stop");
      await (await world.user.popup()).sees("Stopped", "[role=status]");
      await restartExtension(world.user);
      await inExtension(
        async (json) => {
          await window.browser.storage.local.clear();
          await window.browser.storage.local.set(window.JSON.parse(json));
        },
        String(await bytesOf("storage-local")),
      );
      await put(
        join(world.home, ".mozilla/managed-storage/bridge@dombridge.json"),
        await bytesOf("managed-storage"),
      );
      const port = Number(new URL(world.url).port);
      await put(join(world.home, ".config/dombridge/config.json"), JSON.stringify({ ...CONFIG, port }));
      const popup = await restartExtension(world.user);
      await popup.sees("Running", "[role=status]");
      assert.equal(await popup.text("[role=alert]"), null);

      assert.deepEqual(await ask("export_rules"), RULES);
      const { version, events } = await ask("export_audit");
      assert.deepEqual({ version, events: events.filter(({ id }) => id <= 24) }, AUDIT);
      assert.deepEqual([AUDIT.events.length, events[0].id > 24], [24, true]);

      const clients = {};
      for (const [name, token] of Object.entries(TOKENS)) {
        clients[name] = await connect({ url: world.url, headers: { Authorization: `Bearer ${token}` } });
        t.after(() => clients[name].close());
      }
      const read = (client) => tabHandle(client, tabId).call("dom_read", { selector: "h1" });
      assert.equal((await read(clients.editor)).value, "Shop");
      assert.equal((await read(clients.default)).code, "denied");

      // No output schema has the fields of these records.
      const hasFields = (record, names) =>
        assert.deepEqual(
          names.split(" ").filter((name) => !(name in record)),
          [],
        );
      const terms = "id clientId capabilities lifetime mode";
      await tabHandle(clients.editor, tabId).call("browser_request_access", {
        capabilities: ["SCREENSHOT"],
        wait: 0,
      });
      const { grants, pending } = await clients.editor.call("browser_grants");
      hasFields(grants[0], `${terms} name expression managed`);
      hasFields(pending[0], `${terms} tabId origin frame reason`);
      const own = (await clients.editor.call("browser_audit")).events.filter(({ id }) => id <= 24);
      assert.deepEqual(
        own,
        AUDIT.events.filter(({ clientId }) => clientId === "editor"),
      );
    });

    test("the released export is imported whole", async () => {
      const options = await world.user.options();
      for (let left = (await ask("export_rules")).rules.length; left > 0; left--) {
        await world.user.closePopup();
        await options.click("Delete");
        await until(async () => (await ask("export_rules")).rules.length < left);
      }
      await world.user.closePopup();
      await options.press("css:[type=file]", pathOf("dombridge-rules"));
      await options.sees("Imported 3 rules");
      assert.deepEqual(await ask("export_rules"), RULES);
    });
  },
  { preferences: { "network.dns.localDomains": SHOP, "network.proxy.no_proxies_on": SHOP } },
);

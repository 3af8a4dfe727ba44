// The popup's side of the host: Start and Stop, the connection, and why a start failed.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, connect } from "../support/mcp.mjs";
import { run } from "../support/system.mjs";
import { until } from "../support/until.mjs";
import { restartExtension } from "./support/restart.mjs";
import { withUser } from "./support/user.mjs";

withUser("the host in the popup", (world) => {
  async function press(button, status) {
    const popup = await world.user.popup();
    await popup.click(button);
    await popup.sees(status, "[role=status]");
    return popup;
  }
  async function copy(popup, client) {
    if (!(await popup.text("details[open]"))) await popup.click("Connect a client");
    await popup.click(client);
    await popup.click("Copy");
    await popup.sees("Copied");
    return world.user.run(() => navigator.clipboard.readText());
  }
  /** Connects as a user would, with what the popup copies. */
  async function connectFromPopup(t) {
    const popup = await world.user.popup();
    await popup.sees("Running", "[role=status]");
    const client = await connect(JSON.parse(await copy(popup, "Any HTTP client")));
    t.after(() => client.close());
    return client;
  }

  test("the copied connection works, and the token is not on show", async (t) => {
    const client = await connectFromPopup(t);
    assert.equal((await client.call("browser_tabs")).tabs.length, 1);
    const popup = await world.user.popup();
    const token = world.headers.Authorization.replace("Bearer ", "");
    assert.ok(!(await popup.text()).includes(token));
    const { dombridge } = JSON.parse(await copy(popup, "Claude Desktop")).mcpServers;
    assert.match(`${dombridge.command} ${dombridge.args}`, /dombridge stdio,--tools,agent$/);
  });

  test("Stop and Start are remembered, and so are persistent grants and the log", async (t) => {
    const tab = await world.user.open(world.site.page("<h1>Kept</h1>"));
    for (const [capability, lifetime] of [
      ["WRITE", "Always"],
      ["INTERACT", "This tab"],
    ]) {
      const asked = tab.call("browser_request_access", { capabilities: [capability], wait: 90 });
      for (const target of [lifetime, "Allow"]) await (await world.user.popup()).click(target, ".request");
      await asked;
    }
    await (await press("Stop", "Stopped")).portray("popup-stopped");
    await until(() =>
      fetch(world.url).then(
        () => false,
        () => true,
      ),
    );
    await (await restartExtension(world.user)).sees("Stopped", "[role=status]");
    await press("Start", "Running");
    await restartExtension(world.user);
    const client = await connectFromPopup(t);
    assert.deepEqual(
      (await client.call("browser_grants")).grants.map(({ lifetime }) => lifetime),
      ["persistent"],
    );
    const { events } = await client.call("browser_audit");
    assert.equal(events.filter(({ event }) => event === "grant.approved").length, 2);
  });

  test("stored values that cannot be read are kept, and the other rules and saving go on", async () => {
    const inStorage = async (method, values) =>
      (await world.user.popup()).evaluateAsPage(
        (method, json) => window.browser.storage.local[method](window.JSON.parse(json)),
        method,
        JSON.stringify(values ?? null),
      );
    const good = { id: "good", name: "Good", expression: "FALSE", capabilities: ["READ"] };
    const rules = { version: 1, rules: [good, { ...good, id: "bad", name: "Bad", expression: "host(" }] };
    const audit = '{"version":2}';
    await press("Stop", "Stopped");
    // A reload drops the pending write of the log.
    await restartExtension(world.user);
    await inStorage("set", { rules, audit });
    await (await restartExtension(world.user)).sees("could not be read", "[role=alert]");
    await press("Start", "Running");
    const options = await world.user.options();
    await options.sees("“Bad”", "[role=alert]");
    await options.click("On", ".rule:last-child");
    await options.sees("Good", ".rule.off");
    await until(async () => (await inStorage("get")).audit.includes("rules.changed"));
    const stored = await inStorage("get");
    assert.deepEqual(stored.rules.rules, [{ ...good, enabled: false, mode: "loose" }]);
    assert.equal(JSON.parse(stored.audit).version, 1);
    assert.deepEqual(
      stored.unread.map(({ value }) => value),
      [rules, audit],
    );
    await world.user.closePopup();
    await options.click("Discard");
    await options.sees("version 2", "[role=alert]");
    await options.click("Discard");
    await until(async () => (await inStorage("get")).unread.length === 0);
  });

  test("a port in use or a bad config shows its reason, and the file stays as it was", async (t) => {
    const path = join(world.home, ".config/dombridge/config.json");
    const good = await readFile(path, "utf8");
    const squatter = createServer();
    await once(squatter.listen(0, "127.0.0.1"), "listening");
    t.after(() => squatter.close());
    const { port } = squatter.address();
    const changed = (change) => JSON.stringify({ ...JSON.parse(good), ...change });
    await press("Stop", "Stopped");
    for (const [config, reason] of [
      [changed({ port }), String(port)],
      [good.slice(0, 20), "JSON"],
      [changed({ token: "short" }), "token"],
    ]) {
      await writeFile(path, config);
      const popup = await press("Start", "Not running");
      await popup.sees(reason, "[role=alert]");
      assert.equal(await readFile(path, "utf8"), config);
    }
    assert.equal(await world.user.badge(), "!");
    await (await world.user.popup()).portray("popup-failed");
    await writeFile(path, good);
    await press("Start", "Running");
  });

  test("a managed rule for one client shows as its grant, which cannot be revoked", async (t) => {
    const path = join(world.home, ".mozilla/managed-storage/bridge@dombridge.json");
    const rule = {
      id: "it",
      name: "From IT",
      expression: "FALSE",
      capabilities: ["READ"],
      client: "default",
    };
    await writeFile(path, JSON.stringify({ ...JSON.parse(await readFile(path)), data: { rules: [rule] } }));
    const popup = await restartExtension(world.user);
    await popup.sees("From IT", ".grants li:last-child");
    assert.equal(await popup.text(".grants li:last-child button"), null);
    const client = await connectFromPopup(t);
    const { id, managed } = (await client.call("browser_grants")).grants.at(-1);
    assert.deepEqual([id, managed], ["it", true]);
    assert.equal((await client.call("browser_revoke", { grant_id: id })).revoked, false);
  });

  test("the popup copies the new token as soon as the old one is revoked", async (t) => {
    await world.user.closePopup();
    const popup = await world.user.popup();
    const { headers, url } = JSON.parse(await copy(popup, "Any HTTP client"));
    await run(BINARY, ["token", "revoke", "default"], { env: { HOME: world.home } });
    assert.equal((await fetch(url, { method: "POST", headers })).status, 401);
    // The button offers to copy again once the text differs.
    const client = await connectFromPopup(t);
    assert.ok((await client.call("browser_tabs")).tabs.length > 0);
  });
});

// Rules and the audit log, through the real options page.
import assert from "node:assert/strict";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../support/until.mjs";
import { tabHandle } from "./support/tabs.mjs";
import { withUser } from "./support/user.mjs";

const PAGE = `<h1>Page secret</h1><input><button onclick="history.pushState(0, '', '/admin')">Admin</button>`;
const ALLOWED = ".group .group:nth-child(2)";
const EXCLUDED = ".group .group:nth-child(3)";

withUser("options page", (world) => {
  const focus = async (tab) => (await tab.call("dom_focus", { selector: "input" })).code ?? "allowed";
  const expression = (options) => options.evaluate(() => document.querySelector("[name=expression]").value);
  const operators = (options) =>
    options.evaluate(() => [...document.querySelectorAll("[aria-label=Operator]")].map(({ value }) => value));
  const saved = (options) => until(async () => (await options.text(".editor")) === null);
  async function deleteRules(options) {
    const count = () => options.evaluate(() => document.querySelectorAll(".rule .danger").length);
    for (let left = await count(); left > 0; left--) {
      await options.click("Delete");
      await until(async () => (await count()) < left);
    }
  }
  async function importFile(options, content) {
    const path = join(world.home, `rules-${Math.random()}.json`);
    await writeFile(path, content);
    await options.press("css:[type=file]", path);
  }
  async function downloaded(name) {
    const path = await until(async () =>
      (await readdir(world.home, { recursive: true })).find((path) => path.endsWith(name)),
    );
    return until(() =>
      readFile(join(world.home, path), "utf8")
        .then(JSON.parse)
        .catch(() => null),
    );
  }

  test("a rule built in the visual editor holds for the address at the time of each call", async () => {
    const tab = await world.user.open(world.site.page(PAGE));
    assert.equal(await focus(tab), "denied");
    const options = await world.user.options();
    await options.sees("127.0.0.0/8", ".rule");
    assert.equal(await options.text(".rule button"), null, "the built-in rule is fixed");
    await options.click("New rule");
    await options.type("Name", "Intranet");
    await options.click("Nested groups");
    await until(async () => (await operators(options)).join() === "AND,OR,NOR");
    await options.type("Try an address", `${world.site.origin}/docs`);
    await options.sees("No match", ".verdict");
    await options.click("Add condition", ALLOWED);
    await options.type("css:input", "127.0.0.1", ALLOWED);
    await options.sees("Matches", ".verdict");
    await options.click("Add condition", EXCLUDED);
    await options.click("glob", EXCLUDED);
    await options.type("css:input", "*/admin*", EXCLUDED);
    await until(async () => (await expression(options)) === '(host("127.0.0.1")) AND NOT (glob("*/admin*"))');
    await options.click("Interact");
    await options.portray("options-groups");
    await options.click("Save");
    await saved(options);

    assert.equal(await focus(tab), "allowed");
    await tab.call("dom_click", { selector: "button" });
    assert.equal(await focus(tab), "denied");
    await deleteRules(options);
  });

  test("text and tree show the same rule, and an invalid one leaves the saved rule alone", async () => {
    const tab = await world.user.open(world.site.page(PAGE));
    const options = await world.user.options();
    await options.click("New rule");
    await options.click("Nested groups");
    await options.type("css:[name=expression]", 'scheme("http") and not (host("a.test") or host("b.test"))');
    await until(async () => (await operators(options)).join() === "AND,NOR");
    await options.click("Add group");
    await options.click("NAND", ".group .group:last-child");
    await until(async () => (await expression(options)).endsWith('host("b.test")) AND TRUE'));
    await options.click("Interact");
    await options.click("Save");
    await saved(options);

    await options.click("Edit");
    await options.type("css:[name=expression]", 'host("a.test") AND port("80")');
    await options.click("Save");
    await options.sees("at character 20", ".editor [role=alert]");
    assert.equal(await focus(tab), "allowed");
    await options.click("Cancel");
    await options.click("On", ".rule:last-child");
    await until(async () => (await focus(tab)) === "denied");
    await deleteRules(options);
  });

  test("rules are imported and exported, and a file with a fault changes nothing", async () => {
    const tab = await world.user.open(world.site.page(PAGE));
    const guest = tabHandle(await world.addClient("guest"), tab.id);
    const options = await world.user.options();
    const rule = {
      id: "a",
      name: "Für Gäste",
      enabled: true,
      expression: 'host("127.0.0.1")',
      capabilities: ["INTERACT"],
    };
    await importFile(options, JSON.stringify([rule, { ...rule, id: "b", expression: "host(" }]));
    await options.sees("at character 6", "[role=alert]");
    assert.equal(await focus(tab), "denied");

    const file = JSON.stringify({ rules: [{ ...rule, client: "guest" }] }, null, 2).replaceAll("\n", "\r\n");
    await importFile(options, Buffer.from(`\uFEFF${file}`, "utf16le"));
    await options.sees("Imported one rule");
    assert.deepEqual([await focus(guest), await focus(tab)], ["allowed", "denied"]);
    await options.type("css:#try input", "127.0.0.1:3000/a");
    await options.sees("Für Gäste", "#try");
    await options.portray("options");
    await options.click("Export", "#rules");
    assert.deepEqual(await downloaded("dombridge-rules.json"), {
      version: 1,
      rules: [{ ...rule, mode: "loose", client: "guest" }],
    });

    await options.click("Delete");
    await until(async () => (await focus(guest)) === "denied");
    await options.click("Undo");
    await until(async () => (await focus(guest)) === "allowed");
    await deleteRules(options);
  });

  test("the audit log holds no typed text or page content, and can be exported and cleared", async () => {
    const tab = await world.user.open(`${world.site.page(PAGE)}?query-secret`);
    const options = await world.user.options();
    await importFile(options, JSON.stringify([{ expression: "TRUE", capabilities: ["INTERACT"] }]));
    await options.sees("Imported");
    await tab.call("browser_type", { selector: "input", text: "typed secret" });
    await tab.read("h1");
    await options.click("Refresh");
    await options.sees("read", "#audit tbody tr");
    await options.click("Export", "#audit");
    const { version, events } = await downloaded("dombridge-audit.json");
    assert.equal(version, 1);
    assert.deepEqual(
      events.slice(0, 2).map(({ event, tool, origin }) => [event, tool, origin]),
      [
        ["call.done", "read", world.site.origin],
        ["call.done", "type", world.site.origin],
      ],
    );
    assert.doesNotMatch(JSON.stringify(events), /secret/);
    await options.click("Clear");
    await options.sees("The log is empty");
    assert.deepEqual((await world.call("browser_audit")).events, []);
  });

  test("Revoke everything switches rules off, and keeps them", async () => {
    const tab = await world.user.open(world.site.page(PAGE));
    const options = await world.user.options();
    await importFile(
      options,
      JSON.stringify([{ name: "Wide", expression: "TRUE", capabilities: ["INTERACT"] }]),
    );
    await until(async () => (await focus(tab)) === "allowed");
    await (await world.user.popup()).click("Revoke everything");
    await until(async () => (await focus(tab)) === "denied");
    await options.sees("Wide", ".rule.off:last-child");
  });
});

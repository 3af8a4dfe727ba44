// Real clients, through the host, in a real Firefox.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, connect, overMcp } from "../support/mcp.mjs";
import { ROOT } from "../support/site.mjs";
import { run } from "../support/system.mjs";
import { until } from "../support/until.mjs";
import { isHost, ON_LINUX, processesIn } from "./support.mjs";

const PYTHON = process.env.DOMBRIDGE_PYTHON;
const COUNTER = `<h1>Count</h1><button onclick="this.textContent++">0</button>`;
const shown = (page, selector) => page.$eval(selector, (element) => element.textContent);

overMcp("clients", (world) => {
  test("32 clients make 320 clicks, and the page counts 320", async () => {
    const { page, tabId } = await world.open(COUNTER);
    const named = await Promise.all(
      Array.from({ length: 32 }, (_, index) => world.addClient(`client${index}`)),
    );
    const clickTenTimes = async (client) => {
      for (let click = 0; click < 10; click++)
        assert.equal(
          (await client.call("browser_click", { tab_id: tabId, selector: "button" })).performed,
          "click",
        );
    };
    await Promise.all(named.map(clickTenTimes));
    assert.equal(await shown(page, "button"), "320");
  });

  test("the TypeScript SDK works over stdio", async (t) => {
    const { page, tabId } = await world.open(COUNTER);
    const transport = new StdioClientTransport({
      command: BINARY,
      args: ["stdio"],
      env: { HOME: world.home },
    });
    const client = await connect({ transport });
    t.after(() => client.close());
    const written = await client.call("dom_set_text", { tab_id: `${tabId}`, selector: "h1", text: "Grüße" });
    assert.deepEqual([written, await shown(page, "h1")], [{ value: 1, notices: [] }, "Grüße"]);
    assert.match((await client.call("browser_snapshot", { tab_id: tabId })).content[0].text, /Grüße/);
  });

  for (const [over, mode, version] of [
    ["HTTP", "auto", "2026-07-28"],
    ["HTTP", "legacy", "2025-11-25"],
    ["stdio", "auto", "2026-07-28"],
  ]) {
    test(`the Python SDK works over ${over}, at ${version}`, { skip: !PYTHON && "no Python" }, async () => {
      const { page, tabId } = await world.open(COUNTER);
      const { url, headers, home } = world;
      const job = {
        ...(over === "HTTP" ? { url, headers } : { command: BINARY, home }),
        mode,
        tab: tabId,
        text: over,
      };
      const { stdout, stderr } = await run(PYTHON, [
        join(ROOT, "tests/host/python_client.py"),
        JSON.stringify(job),
      ]);
      assert.ok(stdout, stderr);
      const written = { value: 1, notices: [] };
      const tools = world.tools.length;
      assert.deepEqual(JSON.parse(stdout), { tools, written, refused: "invalid_selector", version });
      assert.equal(await shown(page, "h1"), over);
    });
  }

  test("a message over 1 MiB gets through, both ways", async () => {
    const { page, tabId, call } = await world.open("<p hidden></p>");
    const text = '"é😀\\'.repeat(200_000);
    assert.equal((await call("dom_set_text", { selector: "p", text })).value, 1);
    assert.ok((await shown(page, "p")) === text);
    const read = { name: "dom_read", arguments: { tab_id: tabId, selector: "p" } };
    const result = await world.client.callTool({ ...read, _meta: { "dombridge/for-program": true } });
    assert.ok(result.structuredContent?.value === text, result.content[0].text.slice(0, 200));
  });

  test("a cancelled click is not carried out when its button appears", async () => {
    const { page, call } = await world.open(COUNTER.replace("<button", "<button hidden"));
    await call("dom_read", { selector: "h1" });
    await assert.rejects(call("dom_click", { selector: "button" }, { timeout: 300 }));
    await call("dom_read", { selector: "h1" });
    await page.$eval("button", (button) => button.removeAttribute("hidden"));
    await call("dom_click", { selector: "button" });
    assert.equal(await shown(page, "button"), "1");
  });

  /** Gives up on a click while Firefox is frozen, then lets Firefox find it in its pipe. */
  async function clickWhileFrozen(giveUp) {
    const { page, call } = await world.open(COUNTER);
    await call("dom_read", { selector: "h1" });
    const firefox = (await processesIn(world.home)).filter((found) => !isHost(found));
    const signalAll = (signal) => {
      for (const { pid } of firefox.filter(({ args }) => args.includes("--profile")))
        process.kill(pid, signal);
    };
    signalAll("SIGSTOP");
    await giveUp((options) => call("dom_click", { selector: "button" }, options)).finally(() =>
      signalAll("SIGCONT"),
    );
    await call("dom_click", { selector: "button" });
    assert.equal(await shown(page, "button"), "1");
  }

  test("a click that was cancelled while Firefox hung is not carried out", ON_LINUX, () =>
    clickWhileFrozen(async (click) => {
      await assert.rejects(click({ timeout: 300 }));
      await world.client.ping();
    }),
  );

  if (process.env.DOMBRIDGE_FULL)
    test("a click that timed out while Firefox hung is not carried out", ON_LINUX, () =>
      clickWhileFrozen(async (click) => assert.equal((await click()).code, "timeout")),
    );

  test("a killed host is restarted, and the client carries on", ON_LINUX, async () => {
    const { call } = await world.open(COUNTER);
    const [{ pid }] = (await processesIn(world.home)).filter(isHost);
    process.kill(pid, "SIGKILL");
    await until(async () => (await call("dom_read", { selector: "h1" }).catch(() => ({}))).value === "Count");
    const hosts = (await processesIn(world.home)).filter(isHost);
    assert.ok(hosts.length === 1 && hosts[0].pid !== pid);
  });
});

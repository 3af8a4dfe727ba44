// Requests, grants and their ends, through the real popup.
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { until } from "../support/until.mjs";
import { tabHandle, tabsOf } from "./support/tabs.mjs";
import { UNLISTED, withUser } from "./support/user.mjs";

const PAGE = `<title>Team notes</title><h1>Notes</h1><input><div data-mcp-sandbox><p>Inside</p></div>
  <a id=fragment href="#part">Part</a> <button id=push onclick="history.pushState(0, '', '/pushed')">Push</button>
  <button id=ask onclick="confirm('Page secret')">Ask</button> <button id=back onclick="history.back()">Back</button>`;

withUser(
  "consent",
  (world) => {
    const open = () => world.user.open(world.site.page(PAGE));
    const ask = (tab, capabilities, more) =>
      tab.call("browser_request_access", { capabilities, wait: 90, ...more });
    /** The count of a write, or the code of its error. */
    async function write(tab, selector = "h1") {
      const { value, code } = await tab.call("dom_add_class", { selector, name: "lit" });
      return code ?? value;
    }
    async function answer(...clicks) {
      const popup = await world.user.popup();
      for (const target of clicks) await popup.click(target, ".request");
      return popup;
    }
    async function grant(tab, capabilities, lifetime, more) {
      const asked = ask(tab, capabilities, more);
      const popup = await answer(`css:[value=${lifetime}]`, "Allow");
      assert.equal((await asked).status, "granted");
      return popup;
    }

    afterEach(async () => {
      await (await world.user.popup()).click("Revoke everything");
      await until(async () => (await world.user.badge()) === "");
    });

    for (const lifetime of ["once", "document"]) {
      test(`${lifetime}: request, approve, use, revoke`, async () => {
        const tab = await open();
        assert.equal(await write(tab), "denied");
        await grant(tab, ["WRITE"], lifetime, { lifetime });
        assert.equal(await write(tab), 1);
        assert.equal(await tab.read("h1.lit"), "Notes");
        if (lifetime === "once") await grant(tab, ["WRITE"], lifetime, { lifetime });
        assert.deepEqual(
          (await world.call("browser_grants")).grants.map((each) => each.lifetime),
          [lifetime],
        );
        await until(async () => (await world.user.badge()) === "1");
        const popup = await world.user.popup();
        await popup.click("Revoke", ".grants");
        await popup.sees("No grants");
        assert.equal(await write(tab, "p"), "denied");
        assert.equal(await tab.read("p.lit"), null);
      });
    }

    test("the popup says who asks for what, where and why, and preselects no more than the page", async () => {
      const tab = await open();
      await grant(tab, ["SCREENSHOT"], "tab_session");
      const reason = "<b>Highlight</b> the open questions in these notes";
      await ask(tab, ["READ", "INTERACT", "WRITE"], { lifetime: "persistent", reason, wait: 0 });
      await until(async () => (await world.user.badge()) === "1?");
      const popup = await world.user.popup();
      for (const words of ["default asks", world.site.origin, "Team notes", reason, "Interact"]) {
        await popup.sees(words, ".request");
      }
      assert.equal(
        await popup.evaluate(() => document.querySelector("[type=radio]:checked").value),
        "document",
      );
      await popup.portray("popup-request");
      await answer("This tab");
      await popup.sees("Survives navigation");
      await answer("Allow");
      await popup.click("Connect a client");
      await popup.portray("popup-grants");
    });

    test("document survives a fragment and pushState, and no real navigation, not even one that is undone", async () => {
      const tab = await open();
      await grant(tab, ["INTERACT", "WRITE"], "document");
      for (const selector of ["#fragment", "#push"]) {
        await tab.call("dom_click", { selector });
        assert.equal(await write(tab), 1);
      }
      assert.equal(await write(await open()), "denied", "in another tab");
      const back = world.site.page(
        "<h1>Away</h1><script>onload = () => setTimeout(() => history.back(), 300)</script>",
      );
      await tab.call("browser_navigate", { url: back });
      assert.deepEqual((await world.call("browser_grants")).grants, []);
      await until(async () => (await tab.read("h1.lit")) === "Notes");
      assert.equal(await write(tab), "denied", "back from the back-forward cache");
    });

    test("tab_session follows its tab to another site, and ends with it", async () => {
      const tab = await open();
      await grant(tab, ["INTERACT", "WRITE"], "tab_session");
      await tab.call("browser_navigate", { url: world.site.page(PAGE).replace("127.0.0.1", "localhost") });
      assert.equal(await write(tab), 1);
      assert.equal(await write(await open()), "denied");
      await tab.call("browser_close_tab");
      await until(async () => (await world.call("browser_grants")).grants.length === 0);
    });

    test("the user can narrow capabilities and mode", async () => {
      const tab = await open();
      const asked = ask(tab, ["interact", "WRITE"]);
      await answer("Interact", "Only inside", "Allow");
      assert.deepEqual((await asked).capabilities, ["WRITE"]);
      assert.equal((await asked).mode, "strict");
      assert.match((await asked).notices[0].message, /chose strict mode/);
      assert.equal((await ask(tab, ["interact", "WRITE"], { wait: 0 })).status, "pending");
      assert.deepEqual([await write(tab, "p"), await write(tab, "h1")], [1, "denied"]);
      assert.match((await tab.call("dom_click", { selector: "p" })).message, /needs INTERACT/);
      const raw = await tab.call("dom_set_html", { selector: "p", html: "x", raw: true });
      assert.match(raw.message, /raw=true needs SCRIPT/);
    });

    test("a request lapses with its page", async () => {
      const tab = await open();
      const asked = ask(tab, ["WRITE"]);
      await until(async () => (await world.user.badge()) === "1?");
      await world.user.run(() => gBrowser.reload());
      assert.equal((await asked).code, "navigated");
      assert.deepEqual((await world.call("browser_grants")).pending, []);
    });

    test("two clients cannot use, see or revoke each other's grants", async () => {
      const other = await world.addClient("other");
      const tab = await open();
      const theirs = tabHandle(other, tab.id);
      await grant(tab, ["WRITE"], "document");
      await grant(tab, ["INTERACT"], "persistent");
      await ask(tab, ["SCREENSHOT"], { wait: 0 });
      assert.equal(await write(theirs), "denied");
      assert.equal((await theirs.call("dom_focus", { selector: "input" })).code, "denied");
      assert.deepEqual(await other.call("browser_grants"), { grants: [], pending: [], notices: [] });
      const { grants, pending } = await world.call("browser_grants");
      for (const { id } of [...grants, ...pending]) {
        assert.equal((await other.call("browser_revoke", { grant_id: id })).revoked, false);
      }
      assert.equal(await write(tab), 1);
      const { events } = await other.call("browser_audit");
      assert.deepEqual(
        events.map(({ clientId, event, tool }) => [clientId, event, tool]),
        [
          ["other", "call.denied", "focus"],
          ["other", "call.denied", "add_class"],
        ],
      );
    });

    test("opening a tab without a rule takes consent each time, and grants nothing", async () => {
      const url = `${world.site.page(PAGE)}#part`;
      assert.equal((await world.call("browser_open_tab", { url })).code, "pending");
      await (await world.user.popup()).sees(url, ".request");
      await answer("Allow");
      await until(async () => (await world.user.badge()) === "");
      const { tabId } = await world.call("browser_open_tab", { url });
      assert.equal(await write(tabHandle(world, tabId)), "denied");
      assert.equal((await world.call("browser_open_tab", { url })).code, "pending");
      await answer("Deny");
      await until(async () => (await world.user.badge()) === "");
      assert.equal((await world.call("browser_open_tab", { url })).code, "denied");
      assert.equal((await tabsOf(world)).filter((tab) => tab.url === url).length, 1);
    });

    test("SCRIPT brings up Firefox's own prompt at approval", async () => {
      const tab = await open();
      const asked = ask(tab, ["SCRIPT"]);
      await answer("Allow");
      const prompt = "#addon-webext-permissions-notification";
      await world.user.clickInWindow(`${prompt} :is(moz-checkbox, checkbox)`);
      await world.user.clickInWindow(`${prompt} .popup-notification-primary-button:not([disabled])`);
      assert.equal((await asked).status, "granted");
      assert.deepEqual((await tab.call("browser_evaluate", { code: "document.title" })).results, [
        { result: "Team notes" },
      ]);
    });

    test("a script in a page cannot approve, not even the extension's own content script", async () => {
      const tab = await open();
      const { requestId } = await ask(tab, ["WRITE"], { wait: 0 });
      const terms = { capabilities: ["WRITE"], lifetime: "document", mode: "loose" };
      async function sendFromTab(tabId, intent) {
        const func = (intent) =>
          browser.runtime.sendMessage({ intent }).then((answer) => answer ?? "ignored");
        return (await window.browser.scripting.executeScript({ target: { tabId }, func, args: [intent] }))[0]
          .result;
      }
      const popup = await world.user.popup();
      assert.equal(
        await popup.evaluateAsPage(sendFromTab, tab.id, { kind: "approve", id: requestId, terms }),
        "ignored",
      );
      assert.equal(await write(tab), "denied");
    });

    test("revoking ends a call that is still waiting", async () => {
      const tab = await world.user.open(world.site.page(PAGE).replace("127.0.0.1", UNLISTED));
      await grant(tab, ["READ"], "document");
      const waiting = tab.call("browser_wait_for", { text: "never", timeout: 100 });
      assert.equal(await tab.read("h1"), "Notes");
      await (await world.user.popup()).click("Revoke", ".grants");
      assert.equal((await waiting).code, "denied");
    });

    test("without READ, a dialog is reported but not quoted", async () => {
      const tab = await world.user.open(world.site.page(PAGE).replace("127.0.0.1", UNLISTED));
      await grant(tab, ["INTERACT"], "document");
      const { notices } = await tab.call("dom_click", { selector: "#ask" });
      assert.match(notices[0].message, /^the page's confirm was dismissed/);
      assert.equal(await tab.read("h1"), "denied");
    });

    test("an unloaded tab is marked and stays unloaded, and a private window is not there at all", async () => {
      const tab = await open();
      await open();
      await world.user.run(() => gBrowser.discardBrowser(gBrowser.tabs.at(-2), true));
      assert.equal(await tab.read("h1"), "unavailable");
      assert.equal((await tabsOf(world)).find(({ id }) => id === tab.id).status, "unloaded");

      const before = (await tabsOf(world)).map(({ id }) => id);
      await world.user.run(async () => {
        window.privateWindow = OpenBrowserWindow({ private: true });
        await new Promise((resolve) => window.privateWindow.addEventListener("load", resolve));
        await window.privateWindow.delayedStartupPromise;
      });
      assert.deepEqual(
        (await tabsOf(world)).map(({ id }) => id),
        before,
      );
      await world.user.run(() => window.privateWindow.close());
    });

    test("the window that was used last is listed first", async () => {
      const [{ windowId }] = await tabsOf(world);
      await world.user.run(async () => {
        window.second = OpenBrowserWindow();
        await new Promise((resolve) => window.second.addEventListener("load", resolve));
        await window.second.delayedStartupPromise;
        window.second.focus();
      });
      await until(async () => (await tabsOf(world))[0].windowId !== windowId);
      await world.user.run(() => window.second.close());
    });

    test("a request for one of Firefox's own pages is refused and troubles nobody", async () => {
      const own = await world.user.open("about:license");
      assert.equal((await ask(own, ["READ"])).code, "restricted_page");
      assert.match((await ask(own, ["INTERACT"])).message, /browser_open_tab/);
      assert.equal(await own.read("h1"), "restricted_page");
      assert.deepEqual((await world.call("browser_grants")).pending, []);
    });
  },
  { preferences: { "security.notification_enable_delay": 0 } },
);

// A Firefox that someone lives in: unsaved work, passwords, revoked tokens, and tabs that have crashed or hang.
import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { BINARY } from "../support/mcp.mjs";
import { run } from "../support/system.mjs";
import { until } from "../support/until.mjs";
import { openTab, tabHandle, tabsOf } from "./support/tabs.mjs";
import { UNLISTED, withUser } from "./support/user.mjs";

const GUARDS = {
  listener: `addEventListener("beforeunload", (event) => isDirty() && event.preventDefault())`,
  capture: `addEventListener("beforeunload", (event) => isDirty() && event.preventDefault(), true)`,
  handler: `onbeforeunload = () => (isDirty() && !confirm("Leave?") ? "Unsaved" : undefined)`,
};

withUser(
  "an everyday Firefox",
  (world) => {
    const activeTab = async () => (await tabsOf(world)).find(({ active }) => active).id;
    const at = (host, html) => world.site.page(html).replace("127.0.0.1", host);
    const form = (guard, more = "") =>
      `<input oninput="this.nextSibling.textContent = this.value"><p>Clean</p><script>const isDirty = () => document.querySelector("input").value !== ""; ${guard}</script>${more}`;
    let front;
    async function switchToFront() {
      await world.user.closePopup();
      await world.user.run(() => {
        gBrowser.selectedTab = gBrowser.tabs[0];
      });
      await until(async () => (await activeTab()) === front);
    }
    /** A background tab in which the user has typed with real keys. */
    async function typedInto(html) {
      const tab = await world.user.open(world.site.page(html));
      await world.user.tab.click("css:input");
      await world.user.tab.type("css:input", "Draft");
      await switchToFront();
      return tab;
    }

    beforeEach(async () => {
      front ??= await activeTab();
      await switchToFront();
    });
    afterEach(async () => assert.equal(await activeTab(), front));

    for (const [tool, guard] of [
      ["browser_navigate", "listener"],
      ["browser_history", "handler"],
      ["dom_reset", "capture"],
      ["browser_close_tab", "handler"],
    ]) {
      test(`${tool} keeps unsaved changes until browser_dialog accepts`, async () => {
        const tab = await typedInto(form(GUARDS[guard]));
        const url = world.site.page("<p>Clean</p>");
        const args = { browser_navigate: { url }, browser_history: { action: "reload" } }[tool];
        const refused = await tab.call(tool, args);
        assert.equal(refused.code, "not_actionable");
        assert.match(refused.message, /unsaved changes/);
        assert.equal(await tab.read("p"), "Draft");
        await tab.call("browser_dialog", { accept: true });
        assert.match((await tab.call(tool, args)).notices[0].message, /had unsaved changes/);
        assert.equal(await tab.read("p"), tool === "browser_close_tab" ? "no_such_tab" : "Clean");
      });
    }

    test("a click on a link keeps unsaved changes too, and neither a router's link nor a fragment needs leave", async () => {
      const url = world.site.page("<h1>Next</h1>");
      const router = `navigation.onnavigate = (event) => { if (event.destination.url.endsWith("/routed")) event.intercept() }`;
      const links = `<a id=away href="${url}">Away</a> <a id=routed href="/routed">Routed</a>`;
      const tab = await typedInto(form(`${GUARDS.listener}; ${router}`, links));
      const click = async (selector) =>
        (await tab.call("dom_click", { selector })).notices.map(({ message }) => message);
      assert.deepEqual(await click("#routed"), []);
      const part = `${world.site.origin}/routed#part`;
      assert.equal((await tab.call("browser_navigate", { url: part })).url, part);
      assert.match((await click("#away")).join(), /^the page has unsaved changes, so it was not left/);
      assert.equal(await tab.read("p"), "Draft");
      await tab.call("browser_dialog", { accept: true });
      assert.match((await click("#away")).join(), /was left.*the tab went to/);
      assert.equal(await tab.read("h1"), "Next");
    });

    test("what a client has typed counts, in a frame too, and a page that nobody has touched is left", async () => {
      const url = world.site.page("<h1>Next</h1>");
      const lazy = `<p style="height: 20000px"></p><iframe loading=lazy src="${url}"></iframe>`;
      const untouched = await openTab(world, world.site.page(form("onbeforeunload = () => 'Always'", lazy)));
      assert.equal((await untouched.call("browser_navigate", { url })).url, url);

      const tab = await openTab(
        world,
        world.site.page(`<iframe src="${at("a.localhost", form(GUARDS.listener))}"></iframe>`),
      );
      const selector = /textbox.*?(@e\d+)/.exec((await tab.call("browser_snapshot")).content[0].text)[1];
      await tab.call("browser_type", { selector, text: "Draft" });
      assert.equal((await tab.call("browser_navigate", { url })).code, "not_actionable");
      await tab.call("browser_type", { selector, text: "" });
      assert.equal((await tab.call("browser_navigate", { url })).url, url);
    });

    test("a page behind HTTP authentication says that the user must sign in", async () => {
      const url = world.site.route("/locked", (_, response) =>
        response.writeHead(401, { "www-authenticate": 'Basic realm="Staff"' }).end(),
      );
      const tab = await openTab(world, world.site.page(`<a href="${url}">Locked</a>`));
      for (const call of [
        () => tab.call("browser_navigate", { url }),
        () => tab.call("dom_click", { selector: "a" }),
        () => world.call("browser_open_tab", { url }),
      ]) {
        const { code, message } = await call();
        assert.equal(code, "unavailable");
        assert.match(message, /user must open it and sign in/);
      }
      assert.equal(await tab.read("a"), "Locked");
      assert.equal(
        await world.user.run(() => gBrowser.browsers.some((each) => each.hasAttribute("tabDialogShowing"))),
        false,
      );
    });

    for (const place of ["background", "front"]) {
      test(`a tab that has crashed in the ${place} says so, and can be loaded again`, async () => {
        // A site of its own has a process of its own.
        const url = at(`${place}.localhost`, "<h1>Alive</h1>");
        const tab = await (place === "front" ? world.user.open(url) : openTab(world, url));
        assert.equal(await tab.read("h1"), "Alive");
        const pid = await world.user.run(
          (url) =>
            gBrowser.browsers.find((each) => each.currentURI.spec === url).browsingContext.currentWindowGlobal
              .osPid,
          url,
        );
        assert.ok(pid > 1, `a signal to ${pid} would reach more than the tab`);
        process.kill(pid, "SIGKILL");
        await until(async () => /has crashed/.test((await tab.call("browser_snapshot")).message));
        for (const [tool, args] of [
          ["browser_screenshot"],
          ["browser_request_access", { capabilities: ["READ"] }],
        ])
          assert.match((await tab.call(tool, args)).message, /has crashed.*browser_navigate/, tool);
        await switchToFront();
        assert.equal((await tab.call("browser_navigate", { url })).url, url);
        assert.equal(await tab.read("h1"), "Alive");
      });
    }

    test("an unloaded tab is loaded again for a client that may navigate it", async () => {
      const url = world.site.page("<h1>Asleep</h1>");
      const tab = await openTab(world, url);
      const unload = () =>
        world.user.run(
          (url) =>
            gBrowser.discardBrowser(
              gBrowser.tabs.find((each) => each.linkedBrowser.currentURI.spec === url),
              true,
            ),
          url,
        );
      await unload();
      const { value, notices } = await tab.call("dom_read", { selector: "h1" });
      assert.equal(value, "Asleep");
      assert.match(notices[0].message, /had unloaded/);
      await unload();
      const next = world.site.page("<h1>Next</h1>");
      assert.deepEqual(await tab.call("browser_navigate", { url: next }), {
        tabId: tab.id,
        url: next,
        notices: [],
      });
    });

    test("token revoke ends the client's calls, widgets and access", async () => {
      const env = { PATH: process.env.PATH, HOME: world.home };
      const editor = await world.addClient("editor");
      const { id } = await world.user.open(at(UNLISTED, "<h1>0</h1>"));
      const tab = tabHandle(editor, id);
      const asked = tab.call("browser_request_access", { capabilities: ["READ", "WRITE"], wait: 90 });
      const popup = await world.user.popup();
      for (const target of ["css:[value=persistent]", "Allow"]) await popup.click(target, ".request");
      assert.equal((await asked).status, "granted");
      const code =
        'from dombridge import dom\nimport asyncio\nawait dom.set_text("h1", "on")\nawait asyncio.sleep(999)';
      const ref = (await tab.call("dom_show_modal", { title: "Busy", code })).value;
      const waiting = tab.call("browser_wait_for", { text: "never", timeout: 100 });
      await until(async () => (await tab.read("h1")) === "on");

      await run(BINARY, ["token", "revoke", "editor"], { env });
      assert.match((await waiting).message, /revoked this client's token/);
      await (await world.user.popup()).sees("No grants");
      const heir = tabHandle(await world.addClient("editor"), id);
      assert.match((await heir.call("browser_snapshot")).message, /^browser_snapshot needs READ/);
      assert.equal((await heir.call("dom_widget_status", { ref })).value.error.type, "Stopped");

      await switchToFront();
    });

    // Last, because its process spins until Firefox gets round to ending it.
    test("a hung tab says so, also without access, and can be closed", async () => {
      let hang;
      const signal = world.site.route("/hang", (_, response) => {
        hang = () => response.end();
      });
      const script = `fetch("${new URL(signal).pathname}").then(() => { document.title = "Hung"; for (;;); })`;
      const tab = await openTab(world, at("hung.localhost", `<script>${script}</script>`));
      (await until(() => hang))();
      await until(() =>
        tab.call("browser_screenshot", {}, { timeout: 1000 }).then(
          () => false,
          () => true,
        ),
      );
      const answers = await Promise.all([
        tab.call("browser_screenshot"),
        tab.call("browser_request_access", { capabilities: ["SCREENSHOT"] }),
        tab.call("browser_navigate", { url: world.site.page("") }),
        tab.call("browser_close_tab"),
      ]);
      for (const { code, message } of answers.slice(0, 3))
        assert.match(`${code}: ${message}`, /^timeout: .*not responding.*browser_close_tab/);
      assert.equal(answers[3].value, true);
    });
  },
  { allow: ["READ", "INTERACT"], rule: 'host("127.0.0.1") OR host("*.localhost")' },
);

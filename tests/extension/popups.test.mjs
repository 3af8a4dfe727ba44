// The link between a popup and its opener, with a person at Firefox.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "../support/until.mjs";
import { openTab, tabHandle, tabsOf } from "./support/tabs.mjs";
import { withUser } from "./support/user.mjs";

const SHOWS_OPENER = `<p id=p></p><button onclick="p.textContent = Boolean(opener)">Look</button>
  <script>p.textContent = Boolean(opener)</script>`;

withUser(
  "the end of a popup's link",
  (world) => {
    async function openPopup() {
      const html = `<button id=go onclick="popup = window.open('${world.site.page(SHOWS_OPENER)}')">Go</button>
        <button id=close onclick="this.textContent = popup.closed; popup.close()">Close</button>`;
      const tab = await openTab(world, world.site.page(html));
      const { notices } = await tab.call("browser_click", { selector: "#go" });
      const popup = tabHandle(world, Number(/^tab (\d+)/.exec(notices[0].message)[1]));
      assert.equal(await popup.read("p"), "true");
      async function assertUnlinked() {
        await tab.call("browser_click", { selector: "#close" });
        assert.equal(await tab.read("#close"), "true");
        await popup.call("browser_click", { selector: "button" });
        assert.equal(await popup.read("p"), "false");
      }
      return { popup, assertUnlinked };
    }

    test("an address that the user types ends it", async () => {
      const { popup, assertUnlinked } = await openPopup();
      const url = world.site.page(SHOWS_OPENER);
      await world.user.run((url) => {
        gBrowser.selectedTab = gBrowser.tabs.find((tab) => tab.openerTab);
        gURLBar.focus();
        gURLBar.value = url;
        gURLBar.handleCommand();
      }, url);
      const isThere = (tab) => tab.id === popup.id && tab.url === url && tab.status === "complete";
      await until(async () => (await tabsOf(world)).some(isThere));
      assert.equal(await popup.read("p"), "false");
      await assertUnlinked();
    });

    test("a revocation ends it", async () => {
      const { assertUnlinked } = await openPopup();
      await (await world.user.popup()).click("Revoke everything");
      await world.user.closePopup();
      await assertUnlinked();
    });

    test("the user's own popup keeps its opener while ours loads the same address", async () => {
      const held = [];
      const url = world.site.route("/shared", (_, response) => held.push(response));
      const answer = (response) =>
        response.writeHead(200, { "content-type": "text/html", "cache-control": "no-store" }).end(
          `<p id=p></p><script>p.textContent = opener.document.title</script>
          <button onclick="p.append(opener.document.title)">Again</button>`,
        );
      const page = (hash) =>
        world.site.page(`<title>Own</title><button onclick="window.open('${url}${hash}')">Go</button>`);
      await world.user.open(page("#own"));
      const opening = (await openTab(world, page(""))).call("browser_click", { selector: "button" });
      await until(() => held.length === 1);
      await world.user.tab.click("Go");
      await until(() => held.length === 2);
      answer(held[1]);
      const isOwn = (tab) => tab.url.endsWith("#own") && tab.status === "complete";
      const own = tabHandle(world, (await until(async () => (await tabsOf(world)).find(isOwn))).id);
      await own.call("browser_click", { selector: "button" });
      assert.equal(await own.read("p"), "OwnOwn");
      answer(held[0]);
      await opening;
    });
  },
  // Firefox's cache would have the second request for an address wait for the first.
  {
    allow: ["READ", "INTERACT"],
    preferences: { "browser.cache.disk.enable": false, "browser.cache.memory.enable": false },
  },
);

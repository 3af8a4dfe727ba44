// A person at Firefox: real clicks and keys in the toolbar popup and on the options page.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before } from "node:test";
import { overMcp } from "../../support/mcp.mjs";
import { until } from "../../support/until.mjs";
import { openMarionette, WITH_MARIONETTE } from "./marionette.mjs";
import { tabHandle, tabsOf } from "./tabs.mjs";

const BUTTON = "#bridge_dombridge-BAP";

/** A host that the built-in rule does not cover. Firefox is told that it is 127.0.0.1. */
export const UNLISTED = "other.test";

/** Like `overMcp`, with no rule, and with `world.user`. */
export function withUser(title, define, { preferences, ...options } = {}) {
  const suite = (world) => {
    before(async () => {
      world.user = await sitDownAt(join(world.home, "profile"), world);
    });
    after(() => world.user?.leave());
    define(world);
  };
  const unlisted = { "network.dns.localDomains": UNLISTED, "network.proxy.no_proxies_on": UNLISTED };
  const all = { ...WITH_MARIONETTE.preferences, ...unlisted, ...preferences };
  overMcp(title, suite, { allow: [], env: WITH_MARIONETTE.env, preferences: all, ...options });
}

async function sitDownAt(profile, client) {
  const firefox = await openMarionette(profile);

  async function clickInWindow(selector) {
    const origin = await until(() => firefox.run(findInWindow, selector));
    const steps = [
      { type: "pointerMove", origin, x: 0, y: 0 },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ];
    await firefox.send("WebDriver:PerformActions", {
      actions: [{ type: "pointer", id: "mouse", actions: steps }],
    });
  }

  async function loadTab(url) {
    await firefox.run((url) => {
      gBrowser.selectedTab = gBrowser.addTrustedTab(url);
    }, url);
    const isLoaded = (tab) => tab.active && tab.url === url && tab.status === "complete";
    return (await until(async () => (await tabsOf(client)).find(isLoaded))).id;
  }

  const popup = view(firefox, "popup.html");
  const closePopup = async () => {
    await firefox.run(() => document.querySelector("#customizationui-widget-panel")?.hidePopup());
    await until(async () => !(await popup.isOpen()));
  };

  return {
    run: firefox.run,
    /** The tab in front. */
    tab: view(firefox, ".html"),
    clickInWindow,
    closePopup,
    leave: firefox.close,
    /** Opens a tab and switches to it. */
    async open(url) {
      await closePopup();
      return tabHandle(client, await loadTab(url));
    },
    async popup() {
      if (!(await popup.isOpen())) await clickInWindow(BUTTON);
      await popup.sees("Revoke everything");
      return popup;
    },
    async options() {
      await (await this.popup()).click("Rules and log");
      const options = view(firefox, "options.html");
      await options.sees("Audit log");
      return options;
    },
    badge: () => firefox.run((button) => document.querySelector(button).getAttribute("badge") ?? "", BUTTON),
  };
}

/** A target is a button's or a label's text, or CSS after `css:`. `within` is CSS. */
function view(firefox, page) {
  const command = (name, ...args) => firefox.run(sendToPage, page, name, args);
  const evaluate = (script, ...args) =>
    command("executeScript", `return (${script})(...arguments)`, args, { sandboxName: "system" });
  const find = (target, within) => until(() => evaluate(findInPage, target, within));
  const text = (selector = "body") =>
    evaluate((selector) => document.querySelector(selector)?.textContent, selector);
  return {
    evaluate,
    /** With the page's own rights and globals. */
    evaluateAsPage: (script, ...args) =>
      command("executeScript", `return (${script})(...arguments)`, args, {}),
    text,
    isOpen: () => firefox.run(sendToPage, page, null, []),
    sees: (words, selector) => until(async () => (await text(selector))?.includes(words)),
    // A popup resizes as it fills, and can move an element from under the pointer. A person clicks again.
    click: (target, within = "body") =>
      until(async () => {
        const element = await find(target, within);
        await evaluate(noteNextClick, element);
        await command("clickElement", element);
        return !(await evaluate(() => document.documentElement.hasAttribute("data-missed")));
      }),
    async type(target, keys, within = "body") {
      const field = await find(target, within);
      await evaluate((field) => field.focus() || field.select(), field);
      await command("sendKeysToElement", field, keys);
    },
    press: async (target, keys, within = "body") =>
      command("sendKeysToElement", await find(target, within), keys),
    /** Presses keys wherever the focus is. */
    pressKeys: async (keys) => command("sendKeysToElement", await evaluate(focusedInPage), keys),
    /** Saves a picture in both themes, if DOMBRIDGE_SCREENSHOTS names a folder. */
    async portray(name) {
      const folder = process.env.DOMBRIDGE_SCREENSHOTS;
      if (!folder) return;
      await mkdir(folder, { recursive: true });
      for (const theme of ["dark", "light"]) {
        await this.setTheme(theme);
        const size = await evaluate(() => [
          document.documentElement.scrollWidth,
          document.documentElement.scrollHeight,
        ]);
        const url = await command("picture", ...size);
        await writeFile(join(folder, `${name}-${theme}.png`), url.split(",")[1], "base64");
      }
    },
    async setTheme(theme) {
      await command("theme", theme);
      await until(() => evaluate((theme) => matchMedia(`(prefers-color-scheme: ${theme})`).matches, theme));
    },
  };
}

function findInWindow(selector) {
  const element = document.querySelector(selector);
  return element?.getBoundingClientRect().width ? element : null;
}

function focusedInPage() {
  let focused = document.activeElement;
  while (focused.openOrClosedShadowRoot?.activeElement)
    focused = focused.openOrClosedShadowRoot.activeElement;
  return focused;
}

function noteNextClick(element) {
  const root = document.documentElement;
  root.toggleAttribute("data-missed", true);
  (element.closest("select") ?? element).addEventListener(
    "click",
    () => root.removeAttribute("data-missed"),
    { once: true },
  );
}

function findInPage(target, within) {
  const host = document.querySelector(within);
  const root = host?.openOrClosedShadowRoot ?? host;
  const isNamed = (element) => (element.ariaLabel ?? element.textContent).trim().startsWith(target);
  const found = target.startsWith("css:")
    ? root?.querySelector(target.slice(4))
    : [...(root?.querySelectorAll("button, label, summary, option") ?? [])].find(isNamed);
  const control = found?.control ?? found;
  return control && !control.matches(":disabled") ? control : null;
}

/** Runs in the browser's window. WebDriver cannot switch to a popup, but its actor there takes commands. */
async function sendToPage(page, name, args) {
  const browsers = [...document.querySelectorAll("panel browser"), gBrowser.selectedBrowser];
  const shows = (browser) =>
    browser.currentURI?.spec.endsWith(page) && (browser.closest("panel")?.state ?? "open") === "open";
  const context = browsers.find(shows)?.browsingContext;
  if (!name || !context?.currentWindowGlobal) return context ? true : null;
  if (name === "theme") return Reflect.set(context, "prefersColorSchemeOverride", args[0]);
  if (name === "picture") {
    const bitmap = await context.currentWindowGlobal.drawSnapshot(new DOMRect(0, 0, ...args), 1.5, "white");
    const canvas = Object.assign(document.createElementNS("http://www.w3.org/1999/xhtml", "canvas"), {
      width: bitmap.width,
      height: bitmap.height,
    });
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
    return canvas.toDataURL();
  }
  // An element travels as text, or this window's own Marionette would try to look it up.
  const unwrap = (value) =>
    Array.isArray(value) ? value.map(unwrap) : value?.wrapped ? JSON.parse(value.wrapped) : value;
  const actor = context.currentWindowGlobal.getActor("MarionetteCommands");
  const result = await actor[name](...args.map(unwrap), { toJSON: () => ({}) }).catch((error) => {
    // A click can close the popup.
    if (error.name !== "AbortError") throw error;
  });
  return Object.keys(result ?? {})[0]?.startsWith("element-") ? { wrapped: JSON.stringify(result) } : result;
}

import { after, afterEach, before, describe } from "node:test";
import puppeteer from "puppeteer-core";
import { proxyPreferences, startRefusingProxy } from "./proxy.mjs";
import { startSite } from "./site.mjs";
import { THRIFTY_ARGS, THRIFTY_PREFERENCES } from "./thrift.mjs";
import { WAIT_MS } from "./until.mjs";
import { launchWebKit } from "./webkit/browser.mjs";

const BINARIES = {
  chromium: process.env.CHROMIUM_BINARY,
  firefox: process.env.FIREFOX_BINARY,
  webkit: process.env.WEBKIT_DRIVER_BINARY,
};

/** The `only` of a suite that WebKit runs too, under `--full`. */
export const WITH_WEBKIT = Object.keys(BINARIES);
const WITHOUT_WEBKIT = ["chromium", "firefox"];

const NAMED = process.env.BROWSERS?.match(/\w+/g);
export const USUAL_BROWSERS = NAMED ?? WITHOUT_WEBKIT;
const CHOSEN = NAMED ?? (process.env.DOMBRIDGE_FULL ? WITH_WEBKIT : WITHOUT_WEBKIT);
for (const name of CHOSEN)
  if (!(name in BINARIES)) throw new Error(`BROWSERS takes chromium, firefox and webkit, not ${name}`);

// Under WebDriver, Firefox 157's default worker debugger now and then freezes a worker that starts another.
const NO_FROZEN_WORKERS = { "dom.worker.remoteDebugger.enabled": true };

export async function launch(name, { preferences = {}, args = [] } = {}) {
  const proxy = await startRefusingProxy();
  const common = {
    executablePath: BINARIES[name],
    timeout: 120_000,
    defaultViewport: { width: 1100, height: 800 },
  };
  if (name === "webkit") return launchWebKit(BINARIES.webkit, proxy, common.defaultViewport);
  if (name === "firefox") {
    const extraPrefsFirefox = { ...NO_FROZEN_WORKERS, ...proxyPreferences(proxy), ...preferences };
    return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox });
  }
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const flags = [`--proxy-server=127.0.0.1:${proxy}`, "--disable-quic", "--disable-component-update"];
  return puppeteer.launch({ ...common, args: [...flags, ...asRoot, ...args] });
}

/**
 * Declares a suite once for each browser; `BROWSERS=firefox` narrows that, and `BROWSERS=webkit` tries any suite there.
 * `define` gets `{name, browser, site, open(html, headers), visit(url)}`. Pages close after each test, unless `keepPages`.
 */
export function inBrowsers(
  title,
  define,
  { only = USUAL_BROWSERS, keepPages = false, args = [], preferences } = {},
) {
  const options = {
    args: [...THRIFTY_ARGS, ...args],
    preferences: { ...THRIFTY_PREFERENCES, ...preferences },
  };
  for (const name of only.filter((name) => CHOSEN.includes(name))) {
    describe(`${title} (${name})`, { skip: !BINARIES[name] && `${name} is not installed` }, () => {
      const pages = [];
      const world = {
        name,
        open: (html, headers) => world.visit(world.site.page(html, headers)),
        async visit(url) {
          const page = await world.browser.newPage();
          pages.push(page);
          page.setDefaultTimeout(WAIT_MS);
          if (process.env.DEBUG_PAGE && name !== "webkit") {
            page.on("console", (message) => console.log("[page]", message.text()));
            page.on("pageerror", (error) => console.log("[page error]", error));
          }
          await page.goto(url);
          return page;
        },
      };
      before(async () => {
        // In turn, so that the site is closed even if the browser does not start.
        world.site = await startSite();
        world.browser = await launch(name, options);
      });
      if (!keepPages)
        afterEach(() => Promise.all(pages.splice(0).map((page) => page.isClosed() || page.close())));
      after(async () => {
        await world.browser?.close();
        world.site?.close();
      });
      define(world);
    });
  }
}

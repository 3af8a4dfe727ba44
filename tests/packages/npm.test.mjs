// The npm package, installed into a site outside the checkout.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { after, before, test } from "node:test";
import { build } from "vite";
import { inBrowsers } from "../support/browsers.mjs";
import { ROOT, startSite } from "../support/site.mjs";
import { put } from "../support/system.mjs";
import { appears } from "../support/widgets.mjs";
import { built, outside, succeed, VERSION } from "./support.mjs";

const MODES = ["loose", "strict"];
const widget = (mode) => `<dombridge-python mode="${mode}" autorun><script type="text/python">
  from dombridge import dom
  await dom.set_html("#${mode}", "<b>ran</b>")
</script></dombridge-python><div data-mcp-sandbox><p id="${mode}"></p></div>`;
const html = (script) =>
  `<!doctype html><script type="module" src="${script}"></script>${MODES.map(widget).join("")}`;

const MAIN = `
import { type Bridge, createBridge } from "dombridge";
export function typed(bridge: Bridge): Promise<number> {
  // @ts-expect-error: there is no such position
  bridge.dom.inject("p", "middle", "");
  document.querySelector("dombridge-python")?.addEventListener("dombridge-result", (event) => event.detail.stdout);
  return bridge.dom.add_class("p", "typed");
}
createBridge({ mode: "loose" });`;

let place, site;
before(async () => {
  place = await outside();
  const files = {
    "package.json": '{"type": "module"}',
    "main.ts": MAIN,
    "index.html": html("./main.ts"),
    "plain.html": html("./node_modules/dombridge/dombridge.js"),
  };
  for (const [name, content] of Object.entries(files)) await put(join(place.folder, name), content);
  await succeed("npm", ["install", "--offline", "--no-audit", await built(".tgz")], { cwd: place.folder });
  await build({ root: place.folder, base: "/site/dist/", logLevel: "error" });
  site = await startSite({ folders: { "/web/": "none", "/site/": relative(ROOT, place.folder) } });
});
after(() => {
  site?.close();
  return place.remove();
});

test("it has the version and the notices, and its types check a program", async () => {
  const read = (name) => readFile(join(place.folder, "node_modules/dombridge", name), "utf8");
  assert.equal(JSON.parse(await read("package.json")).version, VERSION);
  assert.match(await read("NOTICES.txt"), /^pyodide v/m);
  const strictly = ["--noEmit", "--strict", "--module", "nodenext", "main.ts"];
  await succeed(join(ROOT, "node_modules/.bin/tsc"), strictly, { cwd: place.folder });
});

inBrowsers(
  "the npm package",
  (world) => {
    for (const [way, path] of Object.entries({
      "a script tag": "plain.html",
      "a Vite build": "dist/index.html",
    })) {
      test(`runs Python from ${way}, with and without isolation`, async () => {
        const page = await world.visit(`${site.origin}/site/${path}`);
        for (const mode of MODES) await page.waitForSelector(`#${mode} > b`);
        await appears(page, ">>> .cm-editor");
      });
    }
  },
  { only: process.env.DOMBRIDGE_FULL ? ["chromium", "firefox"] : ["chromium"] },
);

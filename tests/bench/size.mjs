import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { launch } from "../support/browsers.mjs";
import { startSite } from "../support/site.mjs";
import { SCRIPT, widget, widgetIn } from "../support/widgets.mjs";
import { figure, verdict } from "./measure.mjs";

const NOT_OURS = /pyodide|python_stdlib|editor/;
const SANDBOX = "<h1>Title</h1><div data-mcp-sandbox><p></p></div>";
const CODE = `from dombridge import dom
await dom.set_html("[data-mcp-sandbox] p", f"<button>{await dom.read('h1')}</button>")`;

/** Weighs what a browser really asks for. */
export default async function () {
  console.log("\n== Download size (kB, gzipped)");
  const [site, browser] = await Promise.all([startSite(), launch("chromium")]);
  function fetched() {
    const paths = new Set(site.requests.filter((path) => path.startsWith("/web/") && !NOT_OURS.test(path)));
    const sizes = [...paths].map((path) => [
      path,
      gzipSync(readFileSync(`build${path}`), { level: 9 }).length / 1000,
    ]);
    console.log(`    ${sizes.map(([path, size]) => `${path.slice(5)} ${figure(size)}`).join(", ")}`);
    return sizes.reduce((sum, [, size]) => sum + size, 0);
  }
  const page = await browser.newPage();
  await page.goto(
    site.page(`${SCRIPT}${SANDBOX}<p style="height:5000px"></p>${widget(CODE, "mode=strict")}`),
  );
  const python = await widgetIn(page);
  verdict("the script tag, before a widget is used", fetched(), { most: 30 });
  assert.equal((await python.run()).error, null);
  verdict("our own code for one run that reads and writes", fetched(), { most: 420 });
  assert.equal((await python.run('await dom.click("button")')).error, null);
  verdict("the same with a click or a snapshot", fetched(), { most: 420 });
  await browser.close();
  site.close();
}

import { setTimeout as pause } from "node:timers/promises";
import { SCRIPT, widget } from "../support/widgets.mjs";
import { inEachBrowser, interleave, show, verdict } from "./measure.mjs";
import { STOCK_PAGE, startHost } from "./pythons.mjs";
import { freshRuns, freshRunsBackToBack, freshRunsBesideSleepers, wakes } from "./restarts.mjs";

const MODES = ["loose", "strict", "hybrid"];

/** The run's result comes right after its only output. */
const ours = (mode) => `${SCRIPT}${widget("print(1)", `autorun mode=${mode}`)}<script>
  window.first = new Promise((resolve) =>
    addEventListener("dombridge-result", ({ detail }) => resolve([detail.stdout, performance.now()])));
</script>`;
const STOCK = `${STOCK_PAGE}<script>window.first = run("print(1)").then((line) => [line, performance.now()])</script>`;

async function measure(browser) {
  const site = await startHost();
  function visit(html) {
    const address = site.page(html);
    return async () => {
      const page = await browser.newPage();
      await page.goto(address);
      const [output, time] = await page.evaluate(() => first);
      if (output.trim() !== "1") throw new Error(`the page printed ${output}`);
      // A visitor stays a moment, which is when caches are written.
      await pause(500);
      await page.close();
      return time;
    };
  }
  const cold = await visit(ours("loose"))();
  const visits = Object.fromEntries(MODES.map((mode) => [mode, visit(ours(mode))]));
  const restarts = {};
  for (const mode of ["loose", "strict"]) {
    restarts[`fresh, ${mode}`] = await freshRuns(browser, site, mode);
    restarts[`waking, ${mode}`] = await wakes(browser, site, mode);
  }
  restarts["fresh, beside sleepers"] = await freshRunsBesideSleepers(browser, site, "loose");
  restarts["fresh, back to back"] = await freshRunsBackToBack(browser, site, "loose");
  const results = await interleave(5, { ...visits, ...restarts, "stock Pyodide": visit(STOCK) });
  const only = (names) => Object.fromEntries(names.map((name) => [name, results[name]]));
  const stock = results["stock Pyodide"].median;

  show("Page load to first output, second visit", {
    ...only([...MODES, "stock Pyodide"]),
    "first visit, once": { median: cold, p95: cold },
  });
  for (const mode of MODES)
    verdict(`times faster than stock, ${mode}`, stock / results[mode].median, { least: 6 });

  show("Run to result, in a new interpreter", only(Object.keys(restarts)));
  for (const name of Object.keys(restarts))
    verdict(`share of stock's start, ${name}`, results[name].median / stock, { most: 0.1 });
  site.close();
}

export default () => inEachBrowser("Start-up", measure);

// Runs that need a new interpreter in a page that has had one. Each gives a contender for `interleave`.
import { setTimeout as pause } from "node:timers/promises";
import { SCRIPT, widget } from "../support/widgets.mjs";
import { open } from "./pythons.mjs";

/** A visitor reads the output before the next run. Meanwhile the page starts its spare worker. */
const READING_MS = 1000;
/** One more than stay awake. */
const WIDGETS = 4;

const COUNT_WAKES = `<script>
  wakes = 0;
  for (const { prototype } of [Worker, MessagePort]) {
    const { postMessage } = prototype;
    prototype.postMessage = function (message, ...rest) {
      if (message?.wake) wakes++;
      postMessage.call(this, message, ...rest);
    };
  }
</script>`;

async function timeRun(page, index, expected, rest = READING_MS) {
  await page.bringToFront();
  const [stdout, time] = await page.evaluate(async (index) => {
    await customElements.whenDefined("dombridge-python");
    const start = performance.now();
    const { stdout } = await document.querySelectorAll("dombridge-python")[index].run();
    return [stdout, performance.now() - start];
  }, index);
  if (stdout !== `${expected}\n`) throw new Error(`the run printed ${stdout} and not ${expected}`);
  await pause(rest);
  return time;
}

const COUNT_RUNS = "runs = globals().get('runs', 0) + 1\nprint(runs)";

export async function freshRuns(browser, site, mode) {
  const page = await open(browser, site.page(SCRIPT + widget(COUNT_RUNS, `fresh mode=${mode}`)));
  await timeRun(page, 0, 1);
  return () => timeRun(page, 0, 1);
}

/** The second of two runs, which comes before the spare has started. */
export async function freshRunsBackToBack(browser, site, mode) {
  const page = await open(browser, site.page(SCRIPT + widget(COUNT_RUNS, `fresh mode=${mode}`)));
  return async () => {
    await timeRun(page, 0, 1, 0);
    return timeRun(page, 0, 1);
  };
}

/** Once an interpreter has slept, the spare waits half started. */
export async function freshRunsBesideSleepers(browser, site, mode) {
  const others = widget(COUNT_RUNS, `mode=${mode}`).repeat(WIDGETS);
  const page = await open(browser, site.page(SCRIPT + others + widget(COUNT_RUNS, `fresh mode=${mode}`)));
  for (let index = 0; index <= WIDGETS; index++) await timeRun(page, index, 1);
  return () => timeRun(page, WIDGETS, 1);
}

/** The widgets run in a circle, so the next is always the one that sleeps. */
export async function wakes(browser, site, mode) {
  const html = COUNT_WAKES + SCRIPT + widget(COUNT_RUNS, `mode=${mode}`).repeat(WIDGETS);
  const page = await open(browser, site.page(html));
  let turn = 0;
  const next = () => timeRun(page, turn % WIDGETS, Math.floor(turn++ / WIDGETS) + 1);
  while (turn < WIDGETS) await next();
  return async function wake() {
    // On a busy machine it may not be asleep yet, and then the run is no sample.
    for (let tries = 0; tries < 2 * WIDGETS; tries++) {
      const before = await page.evaluate(() => wakes);
      const time = await next();
      if ((await page.evaluate(() => wakes)) > before) return time;
    }
    throw new Error("no widget went to sleep");
  };
}

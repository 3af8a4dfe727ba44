// The game demo, used as a visitor does. The tests and the benchmark share this.
import { until } from "../support/until.mjs";
import { localOnly, press, texts } from "./support.mjs";

export async function gamePage(page, endpoint) {
  const text = (selector) => page.$eval(selector, (element) => element.textContent);
  const dialogs = () => texts(page, "dialog[open]");
  const fill = (selector, value) =>
    page.$eval(selector, (field, value) => Object.assign(field, { value }) && null, value);
  const idle = (options) => page.waitForSelector("#make:enabled", options);

  await page.evaluate(async (models) => {
    (await import("/web/dombridge.js")).configure({ models });
    const status = document.querySelector("#status");
    window.reports = [];
    new MutationObserver((changes) => {
      window.reports.push(...changes.map(({ addedNodes }) => addedNodes[0].textContent));
    }).observe(status, { childList: true });
  }, localOnly());
  await page.select("#model", "own");
  await fill("#endpoint", endpoint);

  return {
    text,
    dialogs,
    fill,
    idle,
    code: () => page.$eval("#editor", (editor) => editor.code),
    canvas: () => until(() => page.$(">>> dialog canvas:not([hidden])")),
    /** What the status line has said since the last call. */
    reports: () => page.evaluate(() => window.reports.splice(0)),
    async order(game, style) {
      await page.select("#style", style);
      await fill("#game", game);
      await page.click("#make:enabled");
    },
    async closeModal() {
      await press(page, "Close");
      await until(async () => (await dialogs()).length === 0);
      await idle();
    },
  };
}

// Has a real model write games on the demo's page. Each game's code and pictures are left in build/games.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gamePage } from "../model/game-page.mjs";
import { startLlama } from "../model/llama.mjs";
import { launch } from "../support/browsers.mjs";
import { ROOT, startSite } from "../support/site.mjs";
import { put } from "../support/system.mjs";

const PROMPTS = {
  tuning: [
    "pong",
    "snake",
    "breakout",
    "flappy bird",
    "space invaders",
    "catch the falling fruit",
    "dodge the asteroids",
    "dino jump",
    "collect the coins",
    "car racing",
  ],
  // Nothing is changed because of how these turn out.
  "held-out": ["pac-man", "tetris", "downhill skiing", "duck hunt", "a robot cleans up litter"],
};
/** `GAMES` names one of those sets, or prompts of your own with commas between them. `STYLE` may be `pygame`. */
const { GAMES, STYLE = "sprites" } = process.env;
const SETS = GAMES ? { [GAMES in PROMPTS ? GAMES : "own"]: PROMPTS[GAMES] ?? GAMES.split(/, */) } : PROMPTS;
/** The server writes several replies at once faster than one after the other. */
const AT_ONCE = 5;
const CONTEXT = 3072;
const PICTURES = 4;

async function attempt({ browser, site, endpoint }, game) {
  // A window of its own, since a tab in the background is not play-tested.
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
  await page.goto(`${site.origin}/game.html`);
  const demo = await gamePage(page, endpoint);
  const stem = join(ROOT, "build/games", game.replaceAll(" ", "-"));
  const [asked, reports] = [[], []];
  page.on("request", (request) => {
    if (request.method() === "POST") asked.push(JSON.parse(request.postData()).messages.at(-1).content);
  });
  await demo.order(game, STYLE);
  for (let busy = true; busy; await sleep(2000)) {
    busy = Boolean(await page.$("#make:disabled"));
    reports.push(...(await demo.reports()));
    await put(`${stem}.txt`, `${[reports.join("\n"), ...asked, await demo.text("#code")].join("\n\n")}\n`);
  }
  const played = reports.some((report) => report.includes("passed its test"));
  const repairs = reports.filter((report) => report.includes("tries again")).length;
  await put(`${stem}.py`, await demo.code());
  if (played) await photograph(page, await demo.canvas(), stem);
  await context.close();
  return { played, line: `${played ? "played" : "failed"} after ${repairs} repairs` };
}

async function photograph(page, canvas, stem) {
  const keys = (await canvas.evaluate(({ dataset }) => dataset.keys)).match(/Arrow\w+|Space/g) ?? ["Space"];
  for (let index = 0; index < PICTURES; index++) {
    await page.keyboard.press(keys[index % keys.length], { delay: 400 });
    await canvas.screenshot({ path: `${stem}-${index}.png` });
  }
}

export default async function games() {
  const options = ["--parallel", AT_ONCE, "--ctx-size", AT_ONCE * CONTEXT, "--seed", 1];
  const server = await startLlama(process.env.DOMBRIDGE_MODEL, [
    ...options,
    "--threads",
    // One core is left to the games, or they would fail their tests.
    Math.max(1, availableParallelism() - 1),
  ]);
  const [site, browser] = await Promise.all([
    startSite({ folders: { "/": "page-demo" } }),
    launch("chromium"),
  ]);
  const waiting = Object.entries(SETS).flatMap(([set, games]) => games.map((game) => ({ set, game })));
  const winners = [];
  async function work() {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const { played, line } = await attempt({ browser, site, endpoint: server.endpoint }, next.game);
      console.log(`${next.set.padEnd(10)}${next.game.padEnd(26)}${line}`);
      if (played) winners.push(next.set);
    }
  }
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  } finally {
    server.stop();
    site.close();
    await browser.close();
  }
  for (const [set, { length }] of Object.entries(SETS))
    console.log(`${set}: ${winners.filter((each) => each === set).length} of ${length} played`);
}

// What five whole jobs cost an agent that sees each page for the first time. `ONLY` is a pattern for the titles of
// the runs, and `TRANSCRIPT=1` prints every call and answer.
import { randomInt } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UPLOAD } from "../jobs/outcomes.mjs";
import { startFirefox } from "../support/mcp.mjs";
import { put } from "../support/system.mjs";
import { DombridgeAgent } from "./jobs/dombridge.mjs";
import { Ledger } from "./jobs/ledger.mjs";
import { PlaywrightAgent } from "./jobs/playwright.mjs";
import { TASKS } from "./jobs/tasks.mjs";
import { figure, verdict } from "./measure.mjs";
import { speaking, startPlaywright } from "./servers.mjs";

const WAYS = { "searches each page": { searches: true }, "reads each page": { searches: false } };

async function startDombridge() {
  const firefox = await startFirefox({ allow: ["READ", "INTERACT", "INSPECT"], urls: ["about:blank"] });
  const config = join(firefox.home, ".config/dombridge/config.json");
  await writeFile(config, JSON.stringify({ ...JSON.parse(await readFile(config)), upload_dirs: ["~"] }));
  const call = speaking(firefox.client);
  const leave = ({ tab }) => call("browser_close_tab", tab);
  return {
    Agent: DombridgeAgent,
    home: firefox.home,
    upload: "~/data.bin",
    call,
    leave,
    close: firefox.close,
  };
}

/** With its tersest answers. It keeps its wait after each action, without which it would need calls to wait. */
async function startPeer() {
  const peer = await startPlaywright([
    "--codegen",
    "none",
    "--snapshot-mode",
    "none",
    "--timeout-action",
    "20000",
  ]);
  const leave = () => peer.call("browser_navigate", { url: "about:blank" });
  await leave();
  return { ...peer, Agent: PlaywrightAgent, upload: "data.bin", leave, retries: 2 };
}

const SIDES = { dombridge: startDombridge, "Playwright MCP": startPeer };

/** The element in the first line of an answer that fits the pattern, or in the last one with -1. */
const picker =
  (answer, Agent) =>
  (pattern, at = 0) => {
    const line = answer
      .split("\n")
      .filter((line) => pattern.test(line))
      .at(at);
    if (!line) throw new Error(`the answer does not show ${pattern}:\n${answer}`);
    return { ref: Agent.ref.exec(line)?.[1], name: /(?:"|text: )([^"]*)/.exec(line)?.[1] };
  };

async function run(task, side, way) {
  const app = await task.start();
  try {
    const [url, given] = [app.origin + task.path(app), { origin: app.origin, upload: side.upload }];
    const ledger = new Ledger(`Open ${url}. ${task.statement(given)}`, process.env.TRANSCRIPT && console.log);
    const agent = new side.Agent(side, ledger, way);
    const see = async (...wanted) => picker(await agent.look(...wanted), side.Agent);
    const start = performance.now();
    await agent.open(url);
    const found = await task.route(agent, see, given);
    await agent.finish();
    const seconds = (performance.now() - start) / 1000;
    await task.check(app, found);
    await side.leave(agent);
    return { ...ledger.cost, seconds };
  } finally {
    await app.close();
  }
}

/** The peer does not always wait for a load that follows a request. A run that fails so is not held against it. */
async function runUntilDone(task, side, way) {
  for (let retries = side.retries; retries; retries--) {
    try {
      return await run(task, side, way);
    } catch (error) {
      console.log(`    the peer starts again after: ${error.message.split("\n", 2).join(" ")}`);
    }
  }
  return run(task, side, way);
}

const total = (costs) =>
  Object.fromEntries(
    Object.keys(costs[0]).map((key) => [key, costs.reduce((sum, cost) => sum + cost[key], 0)]),
  );
const tokens = (cost) => cost.arguments + cost.results;

function report(way, costs) {
  console.log(`\nAn agent that ${way}`);
  const row = (title, cells) =>
    console.log(`    ${title.padEnd(34)}${cells.map((cell) => cell.padStart(11)).join("")}`);
  row("", ["calls", "only look", "arguments", "results", "tokens", "seconds"]);
  const totals = Object.entries(costs).map(([side, byJob]) => {
    const all = total(Object.values(byJob));
    for (const [job, cost] of Object.entries({ ...byJob, "in all": all })) {
      const counts = [cost.calls, cost.looks, cost.arguments, cost.results, tokens(cost)];
      row(`${side}, ${job}`, [...counts.map(String), figure(cost.seconds)]);
    }
    return all;
  });
  if (totals.length < 2) return;
  const [us, peer] = totals;
  console.log(
    `    share of the peer's calls, if its looks were free: ${figure(us.calls / (peer.calls - peer.looks))}`,
  );
  verdict("share of the peer's calls", us.calls / peer.calls, { most: 0.5 });
  verdict("share of its tokens", tokens(us) / tokens(peer), { most: 0.25 });
}

export default async function () {
  console.log("\n== Whole jobs (tokens are o200k)");
  const [sides, only] = [{}, new RegExp(process.env.ONLY ?? "")];
  try {
    for (const [title, way] of Object.entries(WAYS)) {
      const costs = {};
      for (const [job, task] of Object.entries(TASKS)) {
        const names = Object.keys(SIDES).filter((name) => only.test(`${name}, ${job}, ${title}`));
        for (const name of names) costs[name] ??= {};
        for (const name of randomInt(2) ? names : names.toReversed()) {
          sides[name] ??= await SIDES[name]();
          await put(join(sides[name].home, "data.bin"), UPLOAD);
          costs[name][job] = await runUntilDone(task, sides[name], way);
        }
      }
      if (Object.keys(costs).length) report(title, costs);
    }
  } finally {
    await Promise.all(Object.values(sides).map((side) => side.close()));
  }
}

import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { startSite } from "../support/site.mjs";
import { echo } from "./echo/index.mjs";
import { loads } from "./loads.mjs";
import { figure, interleave, megabytes, show, summarize, timed, verdict } from "./measure.mjs";
import { dombridge, firefoxDevtools, playwright } from "./servers.mjs";

const FORM = `<h1>Title</h1><output>0</output><p></p>
  <button onclick="document.querySelector('output').textContent++">Add</button>
  <input aria-label="Name" oninput="document.querySelector('p').textContent = value">`;
const NAME = "Ada Lovelace";
const READS = 400;
const ACTIONS = 80;
const BATCH = 20;
/** The first quarter fills the audit log, so that the others meet the same state. */
const SOAK_QUARTER = 1500;
const OURS = ["dombridge", "dombridge, stdio"];
const PEERS = ["firefox-devtools-mcp", "Playwright MCP"];

const each = (servers, make) =>
  Object.fromEntries(Object.entries(servers).map(([name, s]) => [name, make(s)]));

const ratio = (results, over, under) => results[over].median / results[under].median;

async function inTurns(title, rounds, servers, work) {
  const results = await interleave(
    rounds,
    each(servers, (server) => timed(() => work(server))),
  );
  show(title, results);
  return results;
}

async function reads(servers, floor) {
  assert.equal(await floor.read("h1"), "h1");
  const results = await inTurns("MCP read", READS, { ...servers, echo: floor }, (it) => it.read("h1"));
  for (const us of OURS)
    verdict(`times faster than ${PEERS[0]}, ${us}`, ratio(results, PEERS[0], us), { least: 1 });
  verdict("times the echo", ratio(results, "dombridge", "echo"), { most: 1.3 });
}

async function actions(servers) {
  const works = [
    ["click", 5, (server) => server.click("button")],
    ["type", 3, (server) => server.type("input", NAME)],
  ];
  for (const [name, least, work] of works) {
    const results = await inTurns(`MCP ${name}`, ACTIONS, servers, work);
    const fastest = Math.min(...PEERS.map((peer) => results[peer].median));
    for (const us of OURS)
      verdict(`times faster than the fastest peer, ${us}`, fastest / results[us].median, { least });
  }
  for (const server of Object.values(servers)) {
    assert.match(await server.read("output"), new RegExp(`\\b${ACTIONS + 1}\\b`));
    assert.match(await server.read("p"), new RegExp(NAME));
  }
}

/** Single clicks give no snapshot, so the batch that is judged gives none. */
async function batches(us, site) {
  await us.visit(site.page(FORM));
  const [rounds, steps] = [20, Array(BATCH).fill({ do: "click", selector: "button" })];
  const ways = {
    "a call each": async () => {
      for (const { selector } of steps) await us.click(selector);
    },
    "one batch": () => us.batch(steps, "none"),
    "one batch, with what has changed": () => us.batch(steps, "changes"),
  };
  const results = await inTurns(`${BATCH} clicks`, rounds, ways, (way) => way());
  verdict("share of the calls' time", ratio(results, "one batch", "a call each"), { most: 0.333 });
  const clicks = (rounds + 1) * BATCH * Object.keys(ways).length;
  assert.match(await us.read("output"), new RegExp(`\\b${clicks}\\b`));
}

/** Each call goes one station further than the one before it. */
async function stations({ dombridge: us, [PEERS[0]]: peer, [PEERS[1]]: playwright }, floor) {
  const calls = {
    "to the host (ping)": () => us.client.ping(),
    "to the background (grants)": us.grants,
    "to the page (read)": () => us.read("h1"),
    "typing there, key by key": () => us.type("input", NAME),
    "to the echo's host (ping)": () => floor.client.ping(),
    "firefox-devtools-mcp, ping": () => peer.client.ping(),
    "Playwright MCP, key by key": () => playwright.typeKeys("input", NAME),
  };
  await inTurns("Where a call's time goes", 60, calls, (call) => call());
}

async function weights(servers) {
  const memory = each(servers, ({ pid, relay }) => megabytes(pid) + (relay ? megabytes(relay) : 0));
  console.log(
    `\nServer memory (RSS, MB): ${Object.entries(memory)
      .map(([name, size]) => `${name} ${figure(size)}`)
      .join(", ")}`,
  );
  verdict("the host's MB", memory.dombridge, { most: 10 });
  const lightest = Math.min(...PEERS.map((peer) => memory[peer]));
  for (const us of OURS)
    verdict(`share of the lightest peer's, ${us}`, memory[us] / lightest, { most: 0.25 });

  console.log("\nThe tool list (o200k tokens of names, descriptions and input schemas; and of all its JSON)");
  for (const [name, { client }] of Object.entries(servers)) {
    const { tools } = await client.listTools();
    const forModel = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    const [seen, all] = [forModel, tools].map((list) => countTokens(JSON.stringify(list)));
    console.log(`    ${name}: ${tools.length} tools, ${seen}; ${all}`);
    if (name === "dombridge") verdict("tokens", seen, { most: 5500 });
  }
}

async function soak(us, site) {
  await us.visit(site.page(FORM));
  const quarters = [];
  for (let quarter = 0; quarter < 4; quarter++) {
    const times = [];
    for (let call = 0; call < SOAK_QUARTER; call++)
      times.push(await timed(() => (call % 2 ? us.read("h1") : us.click("button")))());
    quarters.push({ time: summarize(times.filter((_, call) => call % 2)).median, memory: megabytes(us.pid) });
  }
  const [, early, , late] = quarters;
  console.log(
    `\n${figure(4 * SOAK_QUARTER)} MCP calls: a read takes ${figure(early.time)} → ${figure(late.time)} ms, the host ${figure(early.memory)} → ${figure(late.memory)} MB`,
  );
  verdict("late latency over early", late.time / early.time, { most: 1.25 });
  verdict("late memory over early", late.memory / early.memory, { most: 1.1 });
}

export default async function () {
  console.log("\n== MCP");
  const site = await startSite();
  const servers = {};
  let floor;
  try {
    servers.dombridge = await dombridge(site.page(FORM));
    servers["dombridge, stdio"] = await dombridge(site.page(FORM), { stdio: true });
    servers["firefox-devtools-mcp"] = await firefoxDevtools();
    servers["Playwright MCP"] = await playwright();
    floor = await echo(site.page(FORM));
    for (const server of Object.values(servers)) await server.visit(site.page(FORM));
    await reads(servers, floor);
    await actions(servers);
    await weights(servers);
    await servers["dombridge, stdio"].close();
    delete servers["dombridge, stdio"];
    await stations(servers, floor);
    await batches(servers.dombridge, site);
    await soak(servers.dombridge, site);
    await loads(site);
  } finally {
    await Promise.all([...Object.values(servers), floor].map((server) => server?.close()));
    site.close();
  }
}

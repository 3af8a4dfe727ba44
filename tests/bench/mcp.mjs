import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { startSite } from "../support/site.mjs";
import { figure, interleave, megabytes, show, summarize, timed, verdict } from "./measure.mjs";
import { dombridge, firefoxDevtools, playwright } from "./servers.mjs";

const FORM = `<h1>Title</h1><output>0</output><p></p>
  <button onclick="document.querySelector('output').textContent++">Add</button>
  <input aria-label="Name" oninput="document.querySelector('p').textContent = value">`;
const ROUNDS = 200;
const OURS = ["dombridge", "dombridge, stdio"];
const PEERS = ["firefox-devtools-mcp", "Playwright MCP"];

const each = (servers, make) =>
  Object.fromEntries(Object.entries(servers).map(([name, s]) => [name, make(s)]));

async function actions(servers, site) {
  for (const server of Object.values(servers)) await server.visit(site.page(FORM));
  const works = [
    ["read", 1, (server) => server.read("h1")],
    ["click", 3, (server) => server.click("button")],
    ["type", 3, (server) => server.type("input", "Ada Lovelace")],
  ];
  for (const [name, least, work] of works) {
    const results = await interleave(
      ROUNDS,
      each(servers, (server) => timed(() => work(server))),
    );
    show(`MCP ${name}`, results);
    const fastest = Math.min(...PEERS.map((peer) => results[peer].median));
    for (const us of OURS)
      verdict(`times faster than the fastest peer, ${us}`, fastest / results[us].median, { least });
  }
  for (const server of Object.values(servers)) {
    assert.match(await server.read("output"), new RegExp(`\\b${ROUNDS + 1}\\b`));
    assert.match(await server.read("p"), /Ada Lovelace/);
  }
}

/** Each call goes one station further than the one before it. */
async function stations({ dombridge: us, "firefox-devtools-mcp": peer, "Playwright MCP": playwright }) {
  const calls = {
    "to the host (ping)": () => us.client.ping(),
    "to the background (grants)": us.grants,
    "to the page (read)": () => us.read("h1"),
    "typing there, key by key": () => us.type("input", "Ada Lovelace"),
    "firefox-devtools-mcp, ping": () => peer.client.ping(),
    "Playwright MCP, key by key": () => playwright.typeKeys("input", "Ada Lovelace"),
  };
  show("Where a call's time goes", await interleave(60, each(calls, timed)));
}

async function weights(servers) {
  const memory = each(servers, ({ pid, relay }) => megabytes(pid) + (relay ? megabytes(relay) : 0));
  console.log(
    `\nServer memory (RSS, MB): ${Object.entries(memory)
      .map(([name, size]) => `${name} ${figure(size)}`)
      .join(", ")}`,
  );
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
    for (let call = 0; call < 5000; call++)
      times.push(await timed(() => (call % 2 ? us.read("h1") : us.click("button")))());
    quarters.push({ time: summarize(times.filter((_, call) => call % 2)).median, memory: megabytes(us.pid) });
  }
  const [, early, , late] = quarters;
  console.log(
    `\n20,000 MCP calls: a read takes ${figure(early.time)} → ${figure(late.time)} ms, the host ${figure(early.memory)} → ${figure(late.memory)} MB`,
  );
  verdict("late latency over early", late.time / early.time, { most: 1.25 });
  verdict("late memory over early", late.memory / early.memory, { most: 1.1 });
}

export default async function () {
  console.log("\n== MCP");
  const site = await startSite();
  const servers = {};
  try {
    servers.dombridge = await dombridge(site.page(FORM));
    servers["dombridge, stdio"] = await dombridge(site.page(FORM), { stdio: true });
    servers["firefox-devtools-mcp"] = await firefoxDevtools();
    servers["Playwright MCP"] = await playwright();
    await actions(servers, site);
    await weights(servers);
    await servers["dombridge, stdio"].close();
    delete servers["dombridge, stdio"];
    await stations(servers);
    await soak(servers.dombridge, site);
  } finally {
    await Promise.all(Object.values(servers).map((server) => server.close()));
    site.close();
  }
}

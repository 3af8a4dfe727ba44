import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { BOOK_CHAPTER, RUST_DOCS, VEC } from "../support/rust-docs.mjs";
import { ROOT, startSite } from "../support/site.mjs";
import { interleave, show, timed, verdict } from "./measure.mjs";
import { dombridge, playwright } from "./servers.mjs";

/** With how many times as fast as the peer each is to be, and the number of rounds. */
const DOCS = { "the book's chapter 4.1": [BOOK_CHAPTER, 4, 40], "std's Vec": [VEC, 3, 9] };

const allTimed = (works) =>
  Object.fromEntries(Object.entries(works).map(([name, work]) => [name, timed(work)]));

/** All its parts. `between` runs after each but the last. */
async function wholeOutline(server, args = { max_chars: 200_000 }, between = () => {}) {
  const pages = [];
  for (let offset = 0; offset >= 0; offset = Number(/offset=(\d+)$/.exec(pages.at(-1))?.[1] ?? -1)) {
    if (offset > 0) await between();
    pages.push(await server.snapshot({ ...args, offset }));
  }
  return pages.join("\n");
}

export async function snapshots(us, peer, site) {
  for (const [title, [path, least, rounds]] of Object.entries(DOCS)) {
    for (const server of [us, peer]) await server.visit(`${site.origin}/docs/${path}`);
    const works = {
      dombridge: () => us.snapshot(),
      "dombridge, whole": () => wholeOutline(us),
      "Playwright MCP": peer.snapshot,
    };
    const results = await interleave(rounds, allTimed(works));
    show(`Snapshot of ${title}`, results);
    const tokens = {};
    for (const [name, work] of Object.entries(works)) {
      tokens[name] = countTokens(await work());
      console.log(`    ${name}: ${tokens[name]} tokens`);
    }
    verdict("times faster, whole", results["Playwright MCP"].median / results["dombridge, whole"].median, {
      least,
    });
    if (path === BOOK_CHAPTER)
      verdict("share of the peer's tokens", tokens["dombridge, whole"] / tokens["Playwright MCP"], {
        most: 0.5,
      });
  }
}

export async function findAndChanges(us, site) {
  await us.visit(`${site.origin}/docs/${VEC}`);
  await wholeOutline(us);
  const answers = { find: [], changes: [] };
  const ask = (name, args) => timed(async () => answers[name].push(await us.snapshot(args)))();
  const results = await interleave(9, {
    whole: timed(() => wholeOutline(us)),
    find: () => ask("find", { find: "fn swap_remove" }),
    // Each key folds or unfolds what the page says about one method.
    changes: () =>
      us.press("summary:has(#method\\.is_empty)", "Enter").then(() => ask("changes", { changes: true })),
  });
  for (const answer of answers.find) assert.match(answer, /swap_remove.*@e\d+/);
  for (const answer of answers.changes)
    assert.match(answer, /^[+-] .*Returns true if the vector contains no/m);
  show("One method of Vec, found, and folded or unfolded", results);
  for (const [name, texts] of Object.entries(answers)) {
    verdict(`most tokens of ${name}`, Math.max(...texts.map((text) => countTokens(text))), { most: 299 });
    verdict(`time of ${name} over a whole snapshot's`, results[name].median / results.whole.median, {
      most: 1,
    });
  }
}

export async function growth(us, site) {
  const [head, content, tail] = readFileSync(join(RUST_DOCS, VEC), "utf8").split(/<\/?main>/);
  const counter =
    "<button id=count style=position:fixed;top:0;right:0;z-index:999 onclick=textContent++>0</button>";
  const results = {};
  for (const copies of [1, 10]) {
    const html = `${head}${counter}<main>${content.repeat(copies)}</main>${tail}`;
    const serve = (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html);
    await us.visit(site.route(`/docs/${VEC}-${copies}`, serve));
    const timeOfParts = async () => {
      let others = 0;
      const between = async () => {
        others += await timed(() => us.click("#count").then(() => us.read("#count")))();
      };
      let text;
      const time = await timed(async () => {
        text = await wholeOutline(us, {}, between);
      })();
      assert.equal(text.match(/Returns true if the vector contains no/g)?.length, copies);
      return time - others;
    };
    Object.assign(results, await interleave(3, { [copies]: timeOfParts }));
  }
  show(
    "All parts of so many copies of Vec, with a click and a read between them that are not counted",
    results,
  );
  verdict("times as long for ten times the page", results[10].median / results[1].median, { most: 12 });
}

export default async function () {
  console.log("\n== Outlines");
  const site = await startSite({ folders: { "/docs/": relative(ROOT, RUST_DOCS) } });
  const servers = [];
  try {
    servers.push(await dombridge(site.page("")));
    servers.push(await playwright());
    const [us, peer] = servers;
    await snapshots(us, peer, site);
    await findAndChanges(us, site);
    await growth(us, site);
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    site.close();
  }
}

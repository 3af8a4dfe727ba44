import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { BOOK_CHAPTER, RUST_DOCS, VEC } from "../support/rust-docs.mjs";
import { ROOT, startSite } from "../support/site.mjs";
import { interleave, show, timed, verdict } from "./measure.mjs";
import { dombridge, playwright } from "./servers.mjs";

const DOCS = { "the book's chapter 4.1": BOOK_CHAPTER, "std's Vec": VEC };

async function wholeOutline(server) {
  const pages = [];
  for (let offset = 0; offset >= 0; offset = Number(/offset=(\d+)$/.exec(pages.at(-1))?.[1] ?? -1))
    pages.push(await server.snapshot({ max_chars: 200_000, offset }));
  return pages.join("\n");
}

async function snapshots(us, peer, site) {
  for (const [title, path] of Object.entries(DOCS)) {
    for (const server of [us, peer]) await server.visit(`${site.origin}/docs/${path}`);
    const works = {
      dombridge: () => us.snapshot(),
      "dombridge, whole": () => wholeOutline(us),
      "Playwright MCP": peer.snapshot,
    };
    const results = await interleave(
      15,
      Object.fromEntries(Object.entries(works).map(([name, work]) => [name, timed(work)])),
    );
    show(`Snapshot of ${title}`, results);
    for (const [name, work] of Object.entries(works))
      console.log(`    ${name}: ${countTokens(await work())} tokens`);
    verdict("times faster, whole", results["Playwright MCP"].median / results["dombridge, whole"].median, {
      least: 3,
    });
  }
}

async function growth(us, site) {
  const [head, content, tail] = readFileSync(join(RUST_DOCS, VEC), "utf8").split(/<\/?main>/);
  const results = {};
  for (const copies of [1, 10]) {
    const html = `${head}<main>${content.repeat(copies)}</main>${tail}`;
    const serve = (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html);
    await us.visit(site.route(`/docs/${VEC}-${copies}`, serve));
    Object.assign(results, await interleave(5, { [copies]: timed(() => wholeOutline(us)) }));
  }
  show("The whole snapshot of so many copies of Vec", results);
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
    await growth(us, site);
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    site.close();
  }
}

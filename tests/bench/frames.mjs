// What it costs to read a page that is made of many frames of another site.
import assert from "node:assert/strict";
import { startFirefox } from "../support/mcp.mjs";
import { startSite } from "../support/site.mjs";
import { family, figure, megabytes, summarize, timed, verdict } from "./measure.mjs";

const FRAMES = 200;
const ROUNDS = 3;

/** In a Firefox of its own, so that no memory which an earlier page has freed is used again. */
async function sample(firstPage, url) {
  const firefox = await startFirefox({ urls: [firstPage] });
  try {
    const [{ id }] = (await firefox.call("browser_tabs")).tabs;
    const call = (name, args) => firefox.call(name, { tab_id: id, ...args });
    const memory = () => {
      const processes = family(firefox.program.child.pid);
      const named = (start) => processes.filter(({ name }) => name.startsWith(start)).map(({ pid }) => pid);
      return ["Isolated Web", "WebExtensions", "firefox"].map(named).map((pids) => {
        const size = pids.reduce((sum, pid) => sum + megabytes(pid, "Pss"), 0);
        assert.ok(size > 0, `a process to measure is missing among ${processes.map(({ name }) => name)}`);
        return size;
      });
    };
    const snapshot = timed(async () => {
      const { content } = await call("browser_snapshot", { max_chars: 200_000 });
      assert.equal(content[0].text.match(/button "Like"/g)?.length, FRAMES);
    });
    const load = await timed(async () => {
      await call("browser_navigate", { url });
      assert.equal((await call("browser_wait_for", { selector: ".loaded", timeout: 120 })).code, undefined);
    })();
    const before = memory();
    const first = await snapshot();
    // A process may shrink meanwhile, by what the load has left behind, which would flatter us.
    const growth = memory().reduce((sum, size, index) => sum + Math.max(0, size - before[index]), 0);
    return { load, first, size: growth / FRAMES, second: await snapshot() };
  } finally {
    await firefox.close();
  }
}

export default async function () {
  console.log(`\n== A page with ${FRAMES} frames of another site`);
  const [outer, inner] = [await startSite(), await startSite()];
  try {
    const frames = Array.from({ length: FRAMES }, (_, n) => {
      const address = inner.page(`<p>Post ${n}</p><a href="/${n}">More</a><button>Like</button>`);
      return `<iframe title="Post ${n}" src="${address.replace("127.0.0.1", "localhost")}"></iframe>`;
    });
    const url = outer.page(`<body onload="document.body.className = 'loaded'">${frames.join("")}`);
    const samples = [];
    while (samples.length < ROUNDS) samples.push(await sample(outer.page(""), url));
    const median = (key) => summarize(samples.map((sample) => sample[key])).median;
    console.log(
      `    it loads in ${figure(median("load"))} ms; a later snapshot takes ${figure(median("second"))} ms`,
    );
    verdict("seconds for the first snapshot", median("first") / 1000, { most: 3 });
    verdict(
      "MB that it adds for a frame, as PSS of the pages, the extension and the parent",
      median("size"),
      { most: 1 },
    );
  } finally {
    outer.close();
    inner.close();
  }
}

// How the time of `undo(all=True)` grows with the writes that it takes back.
import { attachBridge } from "../support/bridge.mjs";
import { startSite } from "../support/site.mjs";
import { inEachBrowser, interleave, show, verdict } from "./measure.mjs";

/** These give a page its fine clock. */
const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};
const ITEMS = 10_000;
const upTo = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const mixed = (n) =>
  [
    ["set_text", { selector: `#i${n}`, text: "new" }],
    ["inject", { selector: `#i${n}`, position: "afterend", html: "<li>new</li>" }],
    ["add_class", { selector: `#i${n}`, name: "new" }],
    ["remove", { selector: `#i${n}` }],
  ][n % 4];
const firstItems = (count) => (count === ITEMS ? "li" : "li.few");
/** The smaller size, and the calls for a size. The journal holds 1,000 writes. */
const WORKS = {
  "so many writes of four kinds": [100, (count) => upTo(count, mixed)],
  "a new text for so many elements": [
    1000,
    (count) => [["set_text", { selector: firstItems(count), text: "new" }]],
  ],
  "the removal of so many elements": [1000, (count) => [["remove", { selector: firstItems(count) }]]],
};

/** The mean of some repeats. A single short undo would mostly miss the collections of garbage that a long one pays for. */
async function writeAndUndo(calls, repeats) {
  const before = document.body.innerHTML;
  let time = 0;
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const call of calls) await bridge.call(...call);
    const start = performance.now();
    const undone = await bridge.call("undo", { all: true });
    time += performance.now() - start;
    if (undone !== calls.length) throw new Error(`${undone} writes were undone`);
  }
  if (document.body.innerHTML !== before) throw new Error("the page is not as it was");
  return time / repeats;
}

async function measure(browser) {
  const site = await startSite({ headers: ISOLATED });
  try {
    const page = await browser.newPage();
    const items = upTo(ITEMS, (n) => `<li id=i${n} class=${n < ITEMS / 10 ? "few" : "rest"}>Item ${n}</li>`);
    await page.goto(site.page(`<ul>${items.join("")}</ul>`, ISOLATED));
    await attachBridge(page, { mode: "loose" });
    for (const [title, [few, calls]] of Object.entries(WORKS)) {
      const sizes = [few, 10 * few].map((count) => [
        count,
        () => page.evaluate(writeAndUndo, calls(count), (10 * few) / count),
      ]);
      const results = await interleave(9, Object.fromEntries(sizes));
      show(`Undo of ${title}`, results);
      verdict("times as long for ten times as many", results[10 * few].median / results[few].median, {
        most: 11,
      });
    }
  } finally {
    site.close();
  }
}

export default () => inEachBrowser("Undo", measure);

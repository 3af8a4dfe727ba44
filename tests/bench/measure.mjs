import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { readFileSync } from "node:fs";
import { launch } from "../support/browsers.mjs";

/**
 * Takes one sample of each contender in each round. The order is drawn anew each time, because a browser goes on
 * working for a while after its turn. One round warms up.
 */
export async function interleave(rounds, contenders) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = -1; round < rounds; round++) {
    for (const waiting = [...names]; waiting.length; ) {
      const [name] = waiting.splice(randomInt(waiting.length), 1);
      const sample = await contenders[name]();
      if (round >= 0) samples[name].push(sample);
    }
  }
  return Object.fromEntries(names.map((name) => [name, summarize(samples[name])]));
}

export function summarize(samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
  return { median: at(0.5), p95: at(0.95) };
}

export const timed = (work) => async () => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};

export const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en-US");

export function show(work, results) {
  console.log(`\n${work} (median / p95, ms)`);
  for (const [name, { median, p95 }] of Object.entries(results))
    console.log(`    ${name.padEnd(34)} ${figure(median).padStart(8)} / ${figure(p95)}`);
}

/** `target` is `{least}` or `{most}`. */
export function verdict(what, value, { least = -Infinity, most = Infinity }) {
  const target = most === Infinity ? `≥ ${least}` : `≤ ${most}`;
  console.log(
    `  ${value >= least && value <= most ? "met   " : "MISSED"} ${what}: ${figure(value)} (${target})`,
  );
}

/** `BROWSERS=firefox` narrows this. */
export async function inEachBrowser(title, measure) {
  for (const name of ["chromium", "firefox"].filter((name) => process.env.BROWSERS?.includes(name) ?? true)) {
    const browser = await launch(name);
    console.log(`\n== ${title}, in ${await browser.version()}`);
    try {
      await measure(browser, name);
    } finally {
      await browser.close();
    }
  }
}

/** A process and its descendants, as `{pid, name}`. */
export function family(root) {
  const listing = execFileSync("ps", ["-eo", "pid=,ppid=,comm="], { encoding: "utf8" });
  const all = [...listing.matchAll(/(\d+) +(\d+) (.*)/g)].map(([, pid, parent, name]) => ({
    pid: +pid,
    parent: +parent,
    name,
  }));
  const found = all.filter(({ pid }) => pid === root);
  for (const member of found) found.push(...all.filter(({ parent }) => parent === member.pid));
  return found;
}

/** `field` is `Rss` or `Pss` (which shares common pages out). Linux only. */
export function megabytes(pid, field = "Rss") {
  try {
    return (
      new RegExp(`^${field}: +(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1] / 1024
    );
  } catch {
    return 0;
  }
}

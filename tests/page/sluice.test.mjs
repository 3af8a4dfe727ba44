// How a flood of output is portioned, without a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { ROOT } from "../support/site.mjs";
import { until } from "../support/until.mjs";

const entryPoints = [`${ROOT}/bridge/widget/js/sluice.ts`];
const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
const { Sluice } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
globalThis.requestAnimationFrame = setImmediate;

/** One that has just let a large portion through. */
function flooded() {
  const shown = [];
  const sluice = new Sluice((stream, text) => shown.push([stream, text]));
  sluice.write("stdout", "x".repeat(100_000));
  shown.length = 0;
  return { sluice, shown };
}

test("it holds little, and loses nothing", () => {
  const { sluice, shown } = flooded();
  const pieces = Array.from({ length: 3000 }, (_, n) => `\r${n}`.padEnd(1000));
  for (const piece of pieces) sluice.write("stdout", piece);
  assert.equal(shown.length, 2);
  sluice.flush();
  assert.ok(shown.map(([, text]) => text).join("") === pieces.join(""));
});

test("streams that take turns are held too, and keep their order", async () => {
  const { sluice, shown } = flooded();
  const pieces = ["stdout", "stderr", "stdout"].map((stream, n) => [stream, `${n}`]);
  for (const piece of pieces) sluice.write(...piece);
  assert.deepEqual(shown, []);
  await until(() => shown.length);
  assert.deepEqual(shown, pieces);
});

test("a new run does not wait for the last one's flood", () => {
  const { sluice, shown } = flooded();
  sluice.write("stdout", "old");
  sluice.clear();
  sluice.write("stdout", "new");
  assert.deepEqual(shown, [["stdout", "new"]]);
});

test("a tab that was frozen for an hour shows its output soon", async (t) => {
  const { sluice, shown } = flooded();
  const now = performance.now.bind(performance);
  t.mock.method(performance, "now", () => now() + 3_600_000);
  sluice.write("stdout", "held");
  await until(() => shown.length);
  assert.deepEqual(shown, [["stdout", "held"]]);
});

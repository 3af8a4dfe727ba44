// Runs the table of cases.mjs through one way of calling.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { until } from "../support/until.mjs";
import { CASES, PAGE } from "./cases.mjs";

/**
 * Declares a test for each case. `open(html)` resolves to `{page, call}`: puppeteer's page, and a
 * `call(tool, args)` that resolves to `{value, notices}` with the notices' kinds, or to `{code, message}`.
 */
export function runTable(open) {
  let way;
  for (const { name, steps, page: look, shows } of CASES) {
    test(`${steps.map(([tool]) => tool).join(", ")}: ${name}`, async () => {
      way ??= await open(PAGE);
      const { page, call } = way;
      try {
        await page.evaluate(restore, PAGE);
        const before = await page.evaluate(state);
        await play(call, steps, new URL(page.url()).origin);
        if (look) await comesTo(() => page.evaluate(look), shows);
        else assert.deepEqual(await page.evaluate(state), before);
      } finally {
        // Python starts once for all the cases, but a reload ends it.
        if (steps.some(([tool]) => tool === "reset")) way = undefined;
        else await call("undo", { all: true });
      }
    });
  }
}

/** A `call` for `runTable` on an MCP client's tab. `tools` are the names that the server lists. */
export function overClient(call, tools) {
  return async (tool, args) => {
    const name = [`dom_${tool}`, `browser_${tool}`].find((name) => tools.includes(name));
    assert.ok(name, `the server lists no tool for ${tool}`);
    const answer = await call(name, args);
    return !answer.notices ? answer : { ...answer, notices: answer.notices.map(({ kind }) => kind) };
  };
}

async function play(call, steps, origin) {
  let ref;
  for (const [tool, args, expected] of steps) {
    const answer = await call(tool, JSON.parse(JSON.stringify(args).replaceAll("PREVIOUS", ref)));
    if (expected?.fails) {
      assert.equal(answer.code, expected.fails, JSON.stringify(answer));
      assert.match(answer.message, /[;:] \w.+/, "the message says what to do");
      continue;
    }
    const [value, notices] = expected?.noting ? [expected.value, [expected.noting]] : [expected, []];
    assert.deepEqual(answer, { value: resolve(value, answer.value, origin), notices });
    if (value instanceof RegExp) ref = answer.value;
  }
}

/** The expected value with its origin filled in, and each pattern replaced by the text that it matches. */
function resolve(expected, actual, origin) {
  if (expected instanceof RegExp) return expected.test(actual) ? actual : expected;
  if (typeof expected === "string") return expected.replace("ORIGIN", origin);
  if (Array.isArray(expected)) return expected.map((item, at) => resolve(item, actual?.[at], origin));
  if (expected === null || typeof expected !== "object") return expected;
  return Object.fromEntries(
    Object.entries(expected).map(([key, item]) => [key, resolve(item, actual?.[key], origin)]),
  );
}

async function comesTo(look, expected) {
  let seen;
  const isThere = async () => {
    seen = await look().catch(String);
    return isDeepStrictEqual(seen, expected);
  };
  await until(isThere).catch(() => assert.deepEqual(seen, expected));
}

function restore(html) {
  for (const host of document.querySelectorAll("[data-dombridge]")) host.remove();
  document.body.replaceChildren(document.createRange().createContextualFragment(html.split("<body>")[1]));
  scrollTo(0, 0);
}

function state() {
  const fields = [...document.querySelectorAll("input, textarea, select")];
  return JSON.stringify([document.body.outerHTML, fields.map((field) => field.value)]);
}

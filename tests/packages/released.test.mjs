// Every release's names, arguments and result fields still hold. Additions pass, and no switch excuses a break.
// PIN_RELEASE=NAME records a new release, and cannot overwrite one.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { test } from "node:test";
import { newUser, ON_LINUX } from "../host/support.mjs";
import { attachBridge } from "../support/bridge.mjs";
import { launch } from "../support/browsers.mjs";
import { NEEDS_FIREFOX } from "../support/mcp.mjs";
import { ROOT, startSite } from "../support/site.mjs";
import { put } from "../support/system.mjs";
import { helpEntries, outputEntries } from "./released/cli.mjs";
import { breaks, fromText, toText } from "./released/entries.mjs";
import { mcpEntries } from "./released/mcp.mjs";
import { typescriptEntries } from "./released/typescript.mjs";
import {
  built,
  DIST,
  PACKED_BINARY,
  packedDeclarations,
  packedTools,
  pythonFlags,
  pythonWith,
  succeed,
} from "./support.mjs";

const FOLDER = join(ROOT, "tests/packages/released");
const LISTER = join(FOLDER, "python.py");

async function assertNoBreak(kind, entries) {
  const [text, file] = [toText(entries), `${kind}.txt`];
  if (process.env.PIN_RELEASE) await put(join(FOLDER, process.env.PIN_RELEASE, file), text, { flag: "wx" });
  const releases = (await readdir(FOLDER, { withFileTypes: true })).filter((each) => each.isDirectory());
  assert.ok(releases.length > 0);
  for (const { name } of releases) {
    const released = fromText(await readFile(join(FOLDER, name, file), "utf8"));
    assert.ok(Object.keys(released).length > 20, `${name}/${file} has lost its entries`);
    assert.deepEqual(breaks(released, fromText(text)), []);
  }
}

test("the released MCP tools", async (t) => assertNoBreak("mcp", mcpEntries(await packedTools(t))));

test("the released TypeScript", async () =>
  assertNoBreak("typescript", typescriptEntries(await packedDeclarations())));

test("the released Python in a terminal", async (t) => {
  const python = await pythonWith((await newUser(t)).home, await built(".whl"));
  const entries = JSON.parse(await succeed(python, [LISTER]));
  for (const flag of await pythonFlags(python)) entries[`-m (${flag})`] = {};
  await assertNoBreak("python", entries);
});

test("the released Python in a page", NEEDS_FIREFOX, async (t) => {
  const site = await startSite({ folders: { "/web/": relative(ROOT, join(DIST, "web")) } });
  t.after(site.close);
  const browser = await launch("firefox");
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.page(""));
  const { stdout, error } = await (await attachBridge(page)).run(await readFile(LISTER, "utf8"));
  assert.equal(error, null);
  await assertNoBreak("python-page", JSON.parse(stdout));
});

test("the released command line", async () => assertNoBreak("cli", await helpEntries(PACKED_BINARY)));

test("the released output of commands", ON_LINUX, async (t) =>
  assertNoBreak("cli-output", await outputEntries(PACKED_BINARY, await newUser(t))),
);

test("a break in a tool is told from an addition", () => {
  const text = { type: "string" };
  const tool = (properties, required, fields, name = "find") => ({
    name,
    inputSchema: { type: "object", properties, required },
    outputSchema: { type: "object", properties: fields },
  });
  const how = { enum: ["a", "b"], default: "a" };
  const after = (...tools) =>
    breaks(
      ...[[tool({ what: text, how }, ["what"], { value: text })], tools].map((each) =>
        fromText(toText(mcpEntries(each))),
      ),
    );
  const wider = { more: text, what: text, how: { ...how, enum: ["a", "c", "b"] } };
  assert.deepEqual(
    after(tool({ id: text }, ["id"], {}, "new"), tool(wider, [], { value: text, n: text })),
    [],
  );
  assert.deepEqual(after(), ["find: is gone"]);
  assert.deepEqual(
    after(tool({ what: text, how: { enum: ["b"], default: "b" }, id: text }, ["how", "id"], {})),
    [
      'find (how): its default is no longer "a"',
      'find (how): can no longer be "a"',
      "find -> value: is gone",
      "find (how): is now required",
      "find (id): is now required",
    ],
  );
});

test("a break in a declaration is told from an addition", () => {
  const after = (source) =>
    breaks(
      ...["interface R { n: number } declare function f(a: string, o?: { x?: 1 }): R;", source].map((each) =>
        fromText(toText(typescriptEntries(`${each} export { f };`))),
      ),
    );
  const wider = "declare function f(a: string | null, o?: { x?: 1 | 2; y?: 1 }, more?: { z: 1 }): S;";
  assert.deepEqual(after(`interface S { n: number; m: string } ${wider}`), []);
  assert.deepEqual(after("declare function f(a: number, o: { x: 1 }, more: 1): { n?: number };"), [
    "f (0): can no longer be string",
    "f -> n: can now be undefined",
    "f (1): is now required",
    "f (1) x: is now required",
    "f (2): is now required",
  ]);
});

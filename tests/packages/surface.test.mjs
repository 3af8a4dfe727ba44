// What users write against today, without its prose. For an intended change, run this with UPDATE_SURFACE=1.
// released.test.mjs holds what may never change.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { newUser } from "../host/support.mjs";
import { ROOT } from "../support/site.mjs";
import { put } from "../support/system.mjs";
import {
  built,
  PACKED_BINARY,
  packedDeclarations,
  packedTools,
  pythonFlags,
  pythonWith,
  succeed,
} from "./support.mjs";

async function assertUnchanged(name, lines) {
  const [path, text] = [join(ROOT, "tests/packages/surface", `${name}.txt`), `${lines.join("\n").trim()}\n`];
  if (process.env.UPDATE_SURFACE) await put(path, text);
  assert.deepEqual(text.split("\n"), (await readFile(path, "utf8")).split(/\r?\n/));
}

test("the MCP tools", async (t) => {
  const withoutProse = (key, value) =>
    key === "description" && typeof value === "string" ? undefined : value;
  const tools = await packedTools(t);
  await assertUnchanged(
    "mcp",
    tools.map((tool) => JSON.stringify(tool, withoutProse)),
  );
});

test("the TypeScript declarations", async () => {
  const declarations = await packedDeclarations();
  await assertUnchanged("typescript", [declarations.replace(/^ *\/\*\*.*?\*\/\n/gms, "")]);
});

test("the Python names, stubs and flags", async (t) => {
  const python = await pythonWith((await newUser(t)).home, await built(".whl"));
  const flags = await pythonFlags(python);
  await assertUnchanged("python", [
    flags.join(" "),
    await succeed(python, [join(ROOT, "tests/packages/surface.py")]),
  ]);
});

test("the command line", async () => {
  async function commands(path) {
    const help = await succeed(PACKED_BINARY, [...path, "-h"]);
    const section = (title) => new RegExp(`^${title}:\n(.*?)(\n\n|$(?!\n))`, "ms").exec(help)?.[1] ?? "";
    const takes = `${section("Arguments")}\n${section("Options")}`.match(
      /^ {2}[<[]\S+|^ +(-\w, )?--\S+( <\w\S*>)?/gm,
    );
    const lines = [["dombridge", ...path, ...takes.map((each) => each.trim())].join(" ")];
    for (const name of section("Commands").match(/(?<=^ {2})(?!help)[\w-]+/gm) ?? [])
      lines.push(...(await commands([...path, name])));
    return lines;
  }
  await assertUnchanged("cli", await commands([]));
});

import assert from "node:assert/strict";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { newUser } from "../host/support.mjs";
import { connect } from "../support/mcp.mjs";
import { ROOT } from "../support/site.mjs";
import { run } from "../support/system.mjs";

export const DIST = process.env.DOMBRIDGE_DIST ?? join(ROOT, "dist");
export const PACKED_BINARY = join(DIST, "dombridge");
export const VERSION = /^version = "(.+)"/m.exec(await readFile(join(ROOT, "Cargo.toml"), "utf8"))[1];

export async function built(extension) {
  const names = (await readdir(DIST)).filter((name) => name.endsWith(extension));
  assert.equal(names.length, 1, `${DIST} should hold one ${extension} file`);
  return join(DIST, names[0]);
}

/** An empty folder outside the checkout. */
export async function outside() {
  const folder = await mkdtemp(join(tmpdir(), "package-"));
  return { folder, remove: () => rm(folder, { recursive: true, force: true }) };
}

/** Runs a program that must succeed, and returns its stdout. */
export async function succeed(program, args, options) {
  const { code, stdout, stderr } = await run(program, args, options);
  assert.equal(code, 0, `${program} ${args.join(" ")}\n${stdout}\n${stderr}`);
  return stdout;
}

/** A new virtual environment with this requirement alone. Returns its Python. */
export async function pythonWith(folder, requirement, options) {
  const base = process.env.DOMBRIDGE_PYTHON ?? "python3";
  const python = join(folder, "venv/bin/python");
  await succeed(base, ["-m", "venv", "--without-pip", join(folder, "venv")]);
  await succeed(base, ["-m", "pip", "--python", python, "install", "--quiet", requirement], options);
  return python;
}

export async function packedTools(t) {
  const { env } = await newUser(t);
  const client = await connect({
    transport: new StdioClientTransport({ command: PACKED_BINARY, args: ["stdio"], env }),
  });
  t.after(() => client.close());
  return (await client.listTools()).tools;
}

export const packedDeclarations = async () =>
  succeed("tar", ["-xzOf", await built(".tgz"), "package/dombridge.d.ts"]);

export const pythonFlags = async (python) =>
  (await succeed(python, ["-m", "dombridge", "--help"])).match(/(?<=^ {2})--[\w-]+/gm);

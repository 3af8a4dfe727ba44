// One declaration file with the public types alone. The usual bundlers need an API that TypeScript 7 lacks.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { posix } from "node:path";

const OUT = "build/declarations";
const ENTRY = "bridge/page/js/dombridge.ts";

/** tsc starts each top-level statement, or its comment, in the first column. */
const STATEMENT = /^(?:\/\*\*[\s\S]*?\*\/\n)?\w.*(?:\n[ }\])].*)*/gm;
const DECLARED = /^(?:export )?(?:declare )?(?:interface|type|class|function|const) (\w+)/m;
const LISTED = /^(?:import|export) (?:type )?\{(.*)\}(?: from "(.*)")?;/;

/**
 * @param {string} statement
 * @returns {string[]}
 */
const identifiers = (statement) => statement.replace(/\/\*\*[\s\S]*?\*\/|"[^"]*"/g, "").match(/\w+/g) ?? [];

/**
 * @param {string} source
 * @returns {string[]}
 */
const statementsOf = (source) =>
  readFileSync(`${OUT}/${source.replace(/\.ts$/, ".d.ts")}`, "utf8").match(STATEMENT) ?? [];

export function declarations() {
  emit();
  /** @type {Map<string, {source: string, text: string}>} */
  const reached = new Map();

  /**
   * @param {string} name
   * @param {string} source the module that uses the name
   */
  function reach(name, source) {
    const statements = statementsOf(source);
    for (const [, names, from] of statements.map((statement) => LISTED.exec(statement) ?? [])) {
      if (from && identifiers(names).includes(name) && name !== "type")
        return reach(name, from.startsWith("#") ? from.slice(1) : posix.join(source, "..", from));
    }
    const text = statements.filter((statement) => DECLARED.exec(statement)?.[1] === name).join("\n");
    if (!text || reached.get(name)?.source === source) return;
    if (reached.has(name))
      throw new Error(`two public types are called ${name}; rename the one in ${source}`);
    reached.set(name, { source, text: text.replace(/^export (declare )?/gm, (_, declare) => declare ?? "") });
    for (const used of identifiers(text)) reach(used, source);
  }

  const surface = statementsOf(ENTRY).filter((statement) => /^(export .*\{|declare global)/.test(statement));
  for (const name of surface.flatMap(identifiers)) reach(name, ENTRY);
  const types = [...reached.values()].map(({ text }) => text);
  return `${[...types, ...surface.map((statement) => statement.replace(/ from ".*"/, ""))].join("\n")}\n`;
}

function emit() {
  rmSync(OUT, { recursive: true, force: true });
  const compilerOptions = {
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: "..",
    outDir: `../${OUT}`,
  };
  const project = { extends: "../tsconfig.json", compilerOptions, include: [], files: [`../${ENTRY}`] };
  writeFileSync(`${OUT}.json`, JSON.stringify(project));
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", `${OUT}.json`], {
    stdio: "inherit",
  });
}

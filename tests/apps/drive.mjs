import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/**
 * The cases' view of one page. `call(tool, args)` takes the catalogue's names and resolves to
 * `{value, notices}`, with the kinds of the notices, or to `{code, message}`.
 */
export function drive(page, call) {
  async function succeed(tool, args, notices = []) {
    const result = await call(tool, args);
    assert.equal(result.code, undefined, `${tool} ${JSON.stringify(args)}: ${result.message}`);
    if (notices) assert.deepEqual(result.notices, notices, `${tool} ${JSON.stringify(args)}`);
    return result.value;
  }
  const snapshot = (args = {}) => succeed("snapshot", args, null);
  return {
    page,
    call,
    succeed,
    snapshot,
    click: (selector) => succeed("click", { selector }),
    hover: (selector) => succeed("hover", { selector }),
    focus: (selector) => succeed("focus", { selector }),
    type: (selector, text, more) => succeed("type", { selector, text, ...more }),
    waitFor: (args) => succeed("wait_for", { timeout: 60, ...args }),
    async press(...keys) {
      for (const key of keys) await succeed("press_key", { key });
    },
    /** The ref on the first line of a new snapshot that starts like this. */
    ref: async (start) => refIn(await snapshot(), start),
    /** The value of an expression in the page. */
    state: (expression) => page.evaluate(expression),
  };
}

export function refIn(outline, start) {
  const line = outline.split("\n").find((line) => line.trimStart().startsWith(start));
  return /@e\d+/.exec(line ?? "")?.[0] ?? assert.fail(`no ref for ${start} in\n${outline}`);
}

/** An outline without its first line, which has the address, and with the refs' numbers left out. */
export const shapeOf = (outline) => outline.replace(/^.*\n?/, "").replace(/@e\d+/g, "@");

/** A page that runs one of the fixtures, bundled with its libraries. */
export async function application(site, name, html = "") {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))],
    bundle: true,
    write: false,
    outdir: "unused",
    jsx: "automatic",
    loader: { ".png": "dataurl", ".ttf": "dataurl" },
    define: { "process.env.NODE_ENV": '"production"', global: "window" },
  });
  const [script, style] = outputFiles.map(({ text }) => text);
  const address = site.route(`/${name}.bundle.js`, (_, response) =>
    response.writeHead(200, { "content-type": "text/javascript; charset=utf-8" }).end(script),
  );
  return `<style>${style ?? ""}</style>${html}<div id="root"></div><script src="${address}"></script>`;
}

// The npm package, installed into a site outside the checkout.
import assert from "node:assert/strict";
import { readdir, readFile, symlink } from "node:fs/promises";
import { join, relative } from "node:path";
import { after, before, test } from "node:test";
import { createServer } from "vite";
import { FULL, GGUF, serveRealModel } from "../model/support.mjs";
import { inBrowsers } from "../support/browsers.mjs";
import { ROOT, startSite } from "../support/site.mjs";
import { put } from "../support/system.mjs";
import { appears, widgetIn } from "../support/widgets.mjs";
import { built, outside, succeed, VERSION } from "./support.mjs";

const MODES = ["loose", "strict"];
const widget = (mode) => `<dombridge-python mode="${mode}" autorun><script type="text/python">
  from dombridge import dom
  await dom.set_html("#${mode}", "<b>ran</b>")
</script></dombridge-python><div data-mcp-sandbox><p id="${mode}"></p></div>`;
const html = (script) =>
  `<!doctype html><script type="module" src="${script}"></script>${MODES.map(widget).join("")}`;

const MAIN = `
import { type Bridge, createBridge } from "dombridge";
export function typed(bridge: Bridge): Promise<number> {
  // @ts-expect-error: there is no such position
  bridge.dom.inject("p", "middle", "");
  document.querySelector("dombridge-python")?.addEventListener("dombridge-result", (event) => event.detail.stdout);
  return bridge.dom.add_class("p", "typed");
}
createBridge({ mode: "loose" });`;

const REACT = `
import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { configure, upgrade } from "dombridge";
Object.assign(window, { configure, upgrade });
// @ts-expect-error: there is no such mode
export const wrong = <dombridge-python mode="safe" />;
function App() {
  const [n, setN] = useState(1);
  const [out, setOut] = useState("");
  const code = \`print("lesson \${n}")\`;
  return <>
    <button onClick={() => setN(n + 1)}>Next</button>
    <dombridge-python id="prop" mode="strict" allow="tools" session="s" autorun code={code} ondombridge-result={(e) => setOut(e.detail.stdout)} />
    <dombridge-python id="child" mode="strict" allow="tools" session="s" autorun={false} className="x">{code}</dombridge-python>
    <p id="out">{out}</p>
    <div id="docs"><pre key={n}><code className="language-python">{code}</code></pre></div>
  </>;
}
createRoot(document.getElementById("root")!).render(<StrictMode><App /></StrictMode>);`;

const PREACT = `/** @jsxImportSource preact */
import "dombridge";
export const right = <dombridge-python mode="strict" class="x" autorun />;
// @ts-expect-error: there is no such mode
export const wrong = <dombridge-python mode="safe" />;`;

const ON_A_SERVER = `
import * as dombridge from "dombridge";
dombridge.configure({ mode: "strict" });
await dombridge.upgrade();
console.log(JSON.stringify([Object.keys(dombridge), await dombridge.createBridge().catch(({ code }) => code)]));`;

const typeCheck = (...files) =>
  succeed(
    join(ROOT, "node_modules/.bin/tsc"),
    ["--noEmit", "--strict", "--module", "nodenext", "--jsx", "react-jsx", ...files],
    {
      cwd: place.folder,
    },
  );

let place, site, dev;
before(async () => {
  place = await outside();
  const files = {
    "package.json": '{"type": "module"}',
    "main.ts": MAIN,
    "vite.config.js": 'export default { build: { rollupOptions: { input: ["index.html", "react.html"] } } };',
    "react.tsx": REACT,
    "preact.tsx": PREACT,
    "server.js": ON_A_SERVER,
    "react.html": '<!doctype html><div id="root"></div><script type="module" src="./react.tsx"></script>',
    "index.html": html("./main.ts"),
    "plain.html": html("./node_modules/dombridge/dombridge.js"),
  };
  for (const [name, content] of Object.entries(files)) await put(join(place.folder, name), content);
  await succeed("npm", ["install", "--offline", "--no-audit", await built(".tgz")], { cwd: place.folder });
  // Before the frameworks are there, since the types must hold without them.
  await typeCheck("main.ts");
  for (const name of ["react", "react-dom", "preact", "@types"])
    await symlink(join(ROOT, "node_modules", name), join(place.folder, "node_modules", name));
  // In this process a build would set NODE_ENV, and so put the development server into production mode.
  await succeed(join(ROOT, "node_modules/.bin/vite"), ["build", "--base=/site/dist/"], { cwd: place.folder });
  const options = { root: place.folder, logLevel: "error", server: { host: "127.0.0.1" } };
  if (FULL) dev = await (await createServer(options)).listen();
  site = await startSite({ folders: { "/web/": "none", "/site/": relative(ROOT, place.folder) } });
});
after(async () => {
  site?.close();
  await dev?.close();
  return place.remove();
});

test("it has the version and the notices, and its types check React and Preact", async () => {
  const read = (name) => readFile(join(place.folder, "node_modules/dombridge", name), "utf8");
  assert.equal(JSON.parse(await read("package.json")).version, VERSION);
  assert.match(await read("NOTICES.txt"), /^pyodide v/m);
  await typeCheck("--types", "react", "react.tsx", "preact.tsx");
});

test("a server can import it, and gets the same names", async () => {
  const [names, refusal] = JSON.parse(await succeed(process.execPath, ["server.js"], { cwd: place.folder }));
  const entry = await readFile(join(place.folder, "node_modules/dombridge/dombridge.js"), "utf8");
  const exported = [...entry.matchAll(/export\s*\{(.*?)\}/gs)].at(-1)[1].match(/\w+(?=\s*(,|$))/g);
  assert.deepEqual([names, refusal], [exported.sort(), "unavailable"]);
});

test("a Vite build has each file that is fetched later as a file of its own", async () => {
  const kinds = async (folder) =>
    (await readdir(join(place.folder, folder)))
      .flatMap((name) => /\.(wasm|zip)$/.exec(name)?.[1] ?? [])
      .sort();
  assert.deepEqual(await kinds("dist/assets"), await kinds("node_modules/dombridge"));
});

inBrowsers(
  "the npm package",
  (world) => {
    const bundled = {
      "a Vite build": () => `${site.origin}/site/dist/`,
      ...(FULL && { "Vite's development server": () => dev.resolvedUrls.local[0] }),
    };
    const pages = Object.entries(bundled).map(([way, base]) => [way, () => `${base()}index.html`]);
    for (const [way, address] of [["a script tag", () => `${site.origin}/site/plain.html`], ...pages]) {
      test(`runs Python from ${way}, with and without isolation`, async () => {
        const page = await world.visit(address());
        for (const mode of MODES) await page.waitForSelector(`#${mode} > b`);
        await appears(page, ">>> .cm-editor");
        const isolated = await widgetIn(page, "[mode=strict]");
        const { stdout, error } = await isolated.run(
          `import js, turtle\nprint(js.origin, turtle.__name__)\nawait js.fetch("${address()}", mode="no-cors")`,
        );
        assert.deepEqual([stdout, error.type], ["null turtle\n", "JsException"]);
      });
    }

    for (const [way, base] of Object.entries(bundled)) {
      test(`works in React from ${way}, with the parts that load later`, async (t) => {
        const page = await world.visit(`${base()}react.html`);
        await page.waitForFunction(() => document.querySelector("#out")?.textContent === "lesson 1\n");
        await page.evaluate(() => window.upgrade(document.querySelector("#docs")));
        await widgetIn(page, "#docs dombridge-python");
        await page.click("button");
        await page.waitForFunction(() => !document.querySelector("#docs dombridge-python"));
        const child = await widgetIn(page, "#child");
        assert.equal((await child.run()).stdout, "lesson 2\n");
        await child.run("import dombridge\n@dombridge.tool\ndef twice(n: int): return 2 * n");
        const twice = async ({ modelContext } = document) =>
          modelContext.executeTool((await modelContext.getTools())[0], { n: 2 });
        assert.equal(await page.evaluate(twice), "4");

        const other = await startSite();
        t.after(other.close);
        const allowAll = (handler) => (request, response) =>
          handler(request, response.setHeader("access-control-allow-origin", "*"));
        other.route(
          "/index/",
          allowAll((_, response) => response.end()),
        );
        const real = FULL && GGUF;
        if (real) serveRealModel({ route: (path, handler) => other.route(path, allowAll(handler)) });
        const options = {
          packageIndex: `${other.origin}/index/`,
          models: { mine: { url: `${other.origin}/real.gguf` } },
        };
        await page.evaluate((options) => window.configure(options), options);
        assert.match((await child.run("import absent")).error.message, /lists no wheel for it/);
        const load = (name) => child.run(`from dombridge import llm\nawait llm.load("${name}");`);
        assert.match((await load("absent")).error.message, /absent.*mine/);
        if (real) assert.equal((await load("mine")).error, null);
      });
    }
  },
  { only: process.env.DOMBRIDGE_FULL ? ["chromium", "firefox"] : ["chromium"] },
);

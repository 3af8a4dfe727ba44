// The polyfill beside Chromium's own API, and the functions that work over either.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import { ROOT } from "../support/site.mjs";
import { CASES, expression } from "./cases.mjs";

const contents = `export * from "./polyfill/index.ts"; export * from "./tools.ts"; export * from "./register.ts";`;
const stdin = { contents, resolveDir: `${ROOT}/bridge/webmcp/js` };
const { outputFiles } = await build({ stdin, bundle: true, write: false, globalName: "webmcp" });
const MODULE = `<script>${outputFiles[0].text}</script>`;
const SUPPLIED = `${MODULE}<script>window.supplied = webmcp.installPolyfill()</script><body>`;

const callIn = (page, name, input = {}) =>
  page.evaluate((name, input) => webmcp.callTool(name, input, AbortSignal.timeout(5000)), name, input);
const namesIn = (page) => page.evaluate(async () => (await webmcp.listTools()).map(({ name }) => name));

/** @param {boolean} native whether the browser has the API */
export function draft(world, native) {
  let page;
  async function show(html) {
    if (!page) page = await world.open(html);
    else await page.goto(world.site.page(html));
    await page.bringToFront();
  }

  // With Chromium's API these run no code of ours: they check that the polyfill's model is still true. That API now and
  // then loses a new frame's first tool, or never answers.
  for (const each of native && !process.env.DOMBRIDGE_FULL ? [] : CASES)
    test(each.name, async () => {
      await show(SUPPLIED + (each.html ?? ""));
      assert.equal(await page.evaluate("supplied"), !native);
      assert.deepEqual(JSON.parse(await page.evaluate(expression(each))), each.expected);
    });

  test("a call tells a value, a failure, a withdrawal and a form's state apart", async () => {
    await show(`${SUPPLIED}
      <form toolname=ask tooldescription=d><input name=q><button>Go</button></form>
      <form toolname=mute tooldescription=d toolautosubmit onsubmit="return false"><input name=q required></form>`);
    await page.evaluate(async () => {
      const life = new AbortController();
      const add = (name, execute, signal = new AbortController().signal) =>
        webmcp.registerTool({ name, description: "d", execute }, signal);
      await add("sum", ({ a, b }) => ({ sum: a + b }));
      await add("fails", () => Promise.reject(new Error("sold out")));
      await add("once", () => life.abort() ?? "12345678901234567890", life.signal);
    });
    assert.deepEqual(await callIn(page, "sum", { a: 1, b: 2 }), { value: { sum: 3 } });
    assert.deepEqual(await callIn(page, "fails"), { failure: "threw", message: "sold out" });
    assert.deepEqual(await callIn(page, "once"), { value: "12345678901234567890", remark: "withdrawn" });
    assert.equal((await callIn(page, "once")).failure, "missing");
    assert.deepEqual(await callIn(page, "ask", { q: "x" }), { value: null, remark: "awaits_submit" });
    assert.equal((await callIn(page, "mute")).failure, "refused_input");
    assert.deepEqual(await callIn(page, "mute", { q: "x" }), { value: null, remark: "submitted" });
  });

  test("markup that is named modelContext is not taken for the API", async () => {
    const form = "<form name=modelContext></form>";
    for (const markup of [form, form + form, "<iframe name=modelContext></iframe>"]) {
      await show(markup + SUPPLIED);
      await page.evaluate(() =>
        webmcp.registerTool({ name: "a", description: "d", execute: () => 1 }, new AbortController().signal),
      );
      assert.deepEqual(await callIn(page, "a"), { value: 1 });
    }
  });

  test("a guest gives its name up to a form in a shadow root, and to a frame", async () => {
    const inner = world.site.page(native ? "" : SUPPLIED);
    await show(`${SUPPLIED}<div></div><iframe src="${inner}"></iframe>`);
    const withdrawn = await page.evaluate(async () => {
      const root = document.querySelector("div").attachShadow({ mode: "open" });
      const tool = (name, description) => ({ name, description, execute: () => description });
      const lives = { find: new AbortController(), pay: new AbortController(), own: new AbortController() };
      for (const name in lives) await webmcp.registerGuest(tool(name, "guest"), lives[name]);
      await frames[0].document.modelContext.registerTool(tool("pay", "page"));
      root.innerHTML = "<form toolname=find tooldescription=page></form>";
      await webmcp.listTools();
      return Object.keys(lives).filter((name) => lives[name].signal.aborted);
    });
    assert.deepEqual(withdrawn, ["find", "pay"]);
    assert.deepEqual(await callIn(page, "pay"), { value: "page" });
  });

  if (native) return;

  test("only a change to a tool's form has the forms read again", async () => {
    await show(`${SUPPLIED}<p></p><form toolname=a tooldescription=d id=f></form><input form=f name=q>`);
    const reads = await page.evaluate(async () => {
      document.modelContext.ontoolchange = () => {};
      const [p, form, input] = document.querySelectorAll("p, form, input");
      let walks = 0;
      document.querySelectorAll = (all) => {
        walks++;
        return Document.prototype.querySelectorAll.call(document, all);
      };
      const reads = [];
      for (const change of [
        () => Object.assign(p, { id: "x", innerHTML: "<b>new</b>" }),
        () => form.classList.add("busy"),
        () => input.toggleAttribute("required"),
        () => form.remove(),
      ]) {
        walks = 0;
        await change();
        reads.push(walks > 0);
      }
      return reads;
    });
    assert.deepEqual(reads, [false, false, true, true]);
  });

  test("a page that was written for an earlier draft has its tools", async () => {
    await show(SUPPLIED);
    await page.evaluate(() => {
      const tool = (name) => ({
        name,
        description: "d",
        execute: (_, agent) => agent.requestUserInteraction(() => "1"),
      });
      navigator.modelContext.provideContext({ tools: [tool("old"), tool("kept")] });
      navigator.modelContext.provideContext({ tools: [tool("kept"), tool("dropped")] });
      navigator.modelContext.unregisterTool("dropped");
    });
    assert.deepEqual(await namesIn(page), ["kept"]);
    assert.deepEqual(await callIn(page, "kept"), { value: "1" });
  });

  const listed = `[{ name: "echo", description: "d", inputSchema: '{"type":"object"}' }]`;
  const OWN = {
    "takes JSON": `document.modelContext = { getTools: async () => ${listed}, executeTool: async (_, json) => JSON.stringify(JSON.parse(json)) }`,
    "has a testing interface": `navigator.modelContextTesting = { listTools: () => ${listed}, executeTool: async (_, json) => json }`,
    "speaks MCP": `navigator.modelContext = { listTools: () => ${listed}, callTool: async (request) => request.arguments }`,
  };
  for (const [kind, script] of Object.entries(OWN))
    test(`a page's own polyfill that ${kind} is used as it is`, async () => {
      await show(`${SUPPLIED}<script>"use strict"; ${script}</script>`);
      assert.deepEqual(await page.evaluate("webmcp.listTools().then(([tool]) => tool.inputSchema)"), {
        type: "object",
      });
      assert.deepEqual(await callIn(page, "echo", { a: 1 }), { value: { a: 1 } });
    });
}

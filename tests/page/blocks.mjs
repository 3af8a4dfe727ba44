import assert from "node:assert/strict";
import { test } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { until } from "../support/until.mjs";
import { appears, SCRIPT, widget, widgetIn } from "../support/widgets.mjs";
import { NOT_TO_RUN, PROGRAM, PYTHON } from "./generators.mjs";

const tag = (attributes = "") =>
  `<script type=module src=/web/dombridge.js data-upgrade ${attributes}></script>`;
const block = (code, attributes = "") =>
  `<pre ${attributes}><code class=language-python>${code}</code></pre>`;
/** Out of sight, where no widget starts Python. */
const FAR = '<p style="height:5000px"></p>';

const codes = (page) => page.$$eval("dombridge-python", (all) => all.map(({ code }) => code));
const append = (page, selector, html) =>
  page.$eval(selector, (node, html) => node.insertAdjacentHTML("beforeend", html), html);

function define(world) {
  test("each generator's Python block becomes a widget with its code alone, and no other block does", async () => {
    const all = Object.entries({ ...NOT_TO_RUN, ...PYTHON });
    const page = await world.open(
      tag() + FAR + all.map(([name, html]) => `<article title="${name}">${html}</article>`).join(""),
    );
    await page.waitForSelector("article:last-of-type dombridge-python");
    const seen = await page.$$eval("article", (articles) =>
      articles.map((article) => {
        const found = [...article.querySelectorAll("dombridge-python")];
        const shows = [...article.querySelectorAll("pre, button")].some((node) => node.checkVisibility());
        const title = found[0]?.shadowRoot.querySelector("[part=title]").textContent;
        return [article.title, found.map(({ code }) => code), shows, title ?? ""];
      }),
    );
    const expected = ([name, html]) => [
      name,
      name in PYTHON ? [PROGRAM] : [],
      !(name in PYTHON),
      html.includes("loop.py") ? "loop.py" : "",
    ];
    assert.deepEqual(seen, all.map(expected));
  });

  test("options come from the tag, attributes and first lines, and a mistake gets a message", async () => {
    const mistakes = {
      "#| pakages: numpy": 'there is no option "pakages"; did you mean "packages"?',
      "#| autorun: maybe": 'autorun is true or false, not "maybe"',
      "#| role: test": 'there is no role "test"',
      "#| mode: loose": "this page's blocks run in hybrid mode",
      "#| allow: storage": "this page's blocks may not use storage",
      "#| role: check": "this check block has no widget before it",
    };
    const page = await world.open(`${tag("data-mode=hybrid data-packages=a data-fresh")}${FAR}
      ${block('#| packages: ["b", c]\n# | fresh: false&#13;#| files:\n#|   - d.csv\n#|   - "e.txt"\n#| Mode: strict # why\nx = 1\n#| kept', "id=one data-session=s data-persist data-line=2")}
      ${block("1", "data-mdoe=strict")}${Object.keys(mistakes)
        .map((line) => block(`${line}\n1`))
        .join("")}`);
    await page.waitForSelector("[role=note]");
    assert.deepEqual(await codes(page), ["x = 1\n#| kept"]);
    const attributes = await page.$eval("#one", (one) =>
      ["mode", "packages", "fresh", "session", "persist", "files"].map((name) => one.getAttribute(name)),
    );
    assert.deepEqual(attributes, ["strict", "a b, c", null, "s", "", "d.csv e.txt"]);
    const notes = await page.$$eval("[role=note]", (all) => all.map((note) => note.textContent));
    const wanted = ['did you mean "data-mode"?', ...Object.values(mistakes)];
    assert.deepEqual(
      notes.map((note, at) => (note.includes(wanted[at]) ? wanted[at] : note)),
      wanted,
    );
  });

  test("a mode that is spelt as on the element tightens a block, and never loosens one", async () => {
    const blocks = ["", "mode=Strict", "mode=python", "mode=loose", "data-mode=strict"].map((attribute) =>
      block("1", attribute),
    );
    const page = await world.open(`${tag("mode=hybrid")}${FAR}${blocks.join("")}`);
    await page.waitForSelector("dombridge-python");
    const modes = await page.$$eval("dombridge-python", (all) => all.map((one) => one.getAttribute("mode")));
    assert.deepEqual(modes, ["hybrid", "strict", "hybrid", "hybrid", "strict"]);
  });

  test("blocks with a role join the widget before them, and widgets follow blocks that come, change and go", async () => {
    const page = await world.open(`${tag("data-mode=strict")}<main></main>`);
    await append(
      page,
      "main",
      `${block("print(n)")}${block("#| role: setup\nn = 2")}
      ${block("assert _stdout == '3\\n', 'not three'", "data-role=check")}<pre><code class=language-text>#| role: hint\nAdd one.</code></pre>`,
    );
    const python = await widgetIn(page);
    const check = () => page.$eval("dombridge-python", (element) => element.check());
    assert.deepEqual(await check(), { passed: false, message: "not three" });
    assert.equal(await page.$eval("[data-role=hint]", (hint) => hint.textContent), "Add one.");
    assert.equal(await page.$$eval("main > pre", (all) => all.some((pre) => pre.checkVisibility())), false);

    await page.evaluate(() => {
      navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
      document.querySelector("code").firstChild.data = "print(n + 1)";
    });
    assert.equal((await check()).passed, true);
    await python.click(".copy");
    assert.equal(await page.evaluate(() => window.copied), "print(n + 1)");
    await page.$eval("pre", (pre) => pre.remove());
    assert.deepEqual(await codes(page), []);
  });

  test("no block that sandboxed or sanitized code wrote is upgraded, or joins a widget", async () => {
    const page = await world.open(`${tag()}${FAR}${block("own", "id=own")}<pre id=log>log</pre><main></main>
      <section id=comments class=no-run>${block("comment")}</section><div id=plain><pre>plain</pre></div>
      <div data-mcp-sandbox>${block("early")}<div id=out></div></div>`);
    await widgetIn(page);
    const html = block("#| autorun: true\nwritten") + block("#| role: setup\nwritten");
    const strict = await attachBridge(page, { mode: "strict" });
    assert.equal((await strict.call("set_html", { selector: "#out", html })).value, 1);

    const hybrid = await attachBridge(page, { mode: "hybrid" });
    const asked = hybrid.call("enable_writes");
    await (await appears(page, ">>> dialog .primary")).click();
    assert.equal((await asked).value, true);
    const writes = [
      ["set_html", { selector: "main", html }],
      ["set_html", { selector: "#log", html: "<code class=language-python>written</code>" }],
      ["set_text", { selector: "body > pre:first-of-type code", text: "written" }],
      ["remove_class", { selector: "#comments", name: "no-run" }],
      ["add_class", { selector: "#plain", name: "language-python" }],
    ];
    for (const [tool, args] of writes) assert.equal((await hybrid.call(tool, args)).value, 1);
    await page.evaluate(async () => (await import("/web/dombridge.js")).upgrade());
    await append(page, "#comments", block("next comment"));
    await append(page, "body", block("later"));
    assert.deepEqual(await codes(page), ["own", "later"]);
    assert.equal(await page.$("[data-role=setup]"), null);
  });

  test("`upgrade` takes one root, a shadow root too, and a page that hydrates is left alone until it has", async () => {
    const page = await world.open(
      `${SCRIPT}${FAR}${block("outside")}<div id=host></div><div id=__next>${block("app")}</div>`,
    );
    const seen = await page.evaluate(async (html) => {
      const { upgrade } = await import("/web/dombridge.js");
      const root = Object.assign(host.attachShadow({ mode: "open" }), { innerHTML: html });
      const count = () => document.querySelectorAll("dombridge-python").length;
      const app = upgrade(__next);
      await upgrade(root);
      const before = count();
      __next.__reactFiber$test = {};
      await app;
      return [
        root.querySelector("dombridge-python").code,
        root.querySelector("pre").checkVisibility(),
        before,
        count(),
      ];
    }, block("inside"));
    assert.deepEqual(seen, ["inside", false, 0, 1]);
  });

  test("a router that makes scripts anew without their type does not run Python as JavaScript", async () => {
    const page = await world.open(`${SCRIPT}${FAR}<main></main>`);
    await page.evaluate(
      (html) => {
        window.print = () => Object.assign(window, { printed: true });
        document
          .querySelector("main")
          .replaceWith(new DOMParser().parseFromString(html, "text/html").querySelector("main"));
        for (const old of document.querySelectorAll("main script"))
          old.replaceWith(Object.assign(document.createElement("script"), { textContent: old.textContent }));
      },
      `<main>${widget("print(1)")}</main>`,
    );
    assert.deepEqual(
      [await codes(page), await page.evaluate(() => "printed" in window)],
      [["print(1)"], false],
    );
  });

  test("a widget is light or dark as the site is, whatever the system says", async () => {
    const page =
      await world.open(`${SCRIPT}<style>* { transition: none !important } .dark { color: oklch(0.9 0 0) }</style>
      ${FAR}${widget("", "id=a")}<div hidden>${widget("", "id=b")}</div>`);
    if (world.name === "chromium")
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    const becomes = async (id, scheme) => {
      const { inside } = await widgetIn(page, id);
      await until(
        async () =>
          (await page.$eval(inside(".widget"), (node) => getComputedStyle(node).colorScheme)) === scheme,
      );
    };
    const toggle = () => page.evaluate(() => document.body.classList.toggle("dark"));
    await becomes("#a", "light");
    await toggle();
    await becomes("#a", "dark");
    await page.$eval("div[hidden]", (div) => div.removeAttribute("hidden"));
    await becomes("#b", "dark");
    await toggle();
    await becomes("#a", "light");
  });
}

export const blocks = { title: "a docs site's blocks", define };

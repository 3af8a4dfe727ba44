import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { ROOT, startSite } from "../support/site.mjs";
import { until } from "../support/until.mjs";
import { appears, COUNT_WORKERS, SCRIPT, widget, widgetIn } from "../support/widgets.mjs";
import { hurryStalls } from "./stalls.mjs";

const workers = (page) => page.evaluate(() => window.workers);

function define(world) {
  test("nothing heavy loads until a widget is near, and thirty start one worker", async () => {
    const page = await world.open(
      `${COUNT_WORKERS}${SCRIPT}<p style="height:5000px"></p>${widget("print('hi')").repeat(30)}`,
    );
    const last = await widgetIn(page, "dombridge-python:last-of-type");
    await page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
    const heavy = () => ["wasm", "zip", "editor"].filter((kind) => world.site.requests.join().includes(kind));
    assert.deepEqual(heavy(), []);

    for (const element of await page.$$("dombridge-python")) await element.scrollIntoView();
    await appears(page, last.inside(".cm-editor"));
    await until(() => workers(page));
    assert.equal((await last.run()).stdout, "hi\n");
    assert.equal(await workers(page), 1);
    assert.deepEqual(heavy(), ["wasm", "zip", "editor"]);
    await page.$$eval("dombridge-python", (all) => all.map((element) => element.remove()));
    await until(async () => (await workers(page)) === 0);
  });

  test("a second visit downloads no Python", async () => {
    const address = world.site.page(SCRIPT + widget("print(2)"));
    const first = await world.visit(address);
    await (await widgetIn(first)).run();
    await until(() => first.evaluate(() => caches.match("https://dombridge.invalid/snapshot").then(Boolean)));
    world.site.requests.length = 0;
    assert.equal((await (await widgetIn(await world.visit(address))).run()).stdout, "2\n");
    assert.ok(world.site.requests.includes("/web/dombridge.js"));
    assert.deepEqual(
      world.site.requests.filter((path) => /wasm|zip|pyodide/.test(path)),
      [],
    );
  });

  test("a stored snapshot that is cut short is replaced, and a first run imports nothing more", async () => {
    const key = "https://dombridge.invalid/snapshot";
    const code = "import sys\nprint(list(sys.modules)[-1])";
    const page = await world.open(SCRIPT);
    const size = () => page.evaluate(async (key) => (await (await caches.match(key))?.blob())?.size, key);
    const run = async () => (await (await widgetIn(await world.open(SCRIPT + widget(code)))).run()).stdout;
    assert.equal(await run(), "dombridge._page.warm\n");
    assert.ok((await until(size)) < 20_000_000);
    await page.evaluate(async (key) => {
      const half = (await (await caches.match(key)).blob()).slice(0, 8_000_000);
      await (await caches.open((await caches.keys())[0])).put(key, new Response(half));
    }, key);
    assert.equal(await run(), "dombridge._page.warm\n");
    await until(async () => (await size()) > 8_000_000);
  });

  test("Python starts beside the page's wasm, and is used only as the mode says by then", async () => {
    const holdWasm = `<script>
      const { instantiate } = WebAssembly, { promise, resolve } = Promise.withResolvers();
      WebAssembly.instantiate = (...given) => promise.then(() => instantiate(...given));
      letGo = resolve;
      let greet;
      greeted = new Promise((resolve) => { greet = ({ data }) => data instanceof Uint8Array && resolve() });
      Worker = class extends Worker { constructor(...given) { super(...given); this.addEventListener("message", greet) } };
      MessageChannel = class extends MessageChannel { constructor() { super(); this.port1.addEventListener("message", greet) } };
    </script>`;
    const code = "import js\nprint(js.origin)";
    for (const mode of ["strict", "loose"]) {
      const page = await world.open(COUNT_WORKERS + holdWasm + SCRIPT + widget(code, `autorun mode=${mode}`));
      await page.evaluate(() => greeted);
      const early = await page.$("html > [data-dombridge]");
      await page.$eval("dombridge-python", (element) => {
        element.setAttribute("mode", "strict");
        letGo();
      });
      await (await widgetIn(page)).shows("null\n");
      await until(async () => (await workers(page)) === 1);
      if (mode === "loose") continue;
      assert.ok(await early.evaluate((host) => host.matches(":root > [data-dombridge-shield]")));
    }
  });

  test("a page may have classes of its own called Node and Element", async () => {
    const page = await world.open(`<script>class Node {}; function Element() {}</script>
      <div data-mcp-sandbox><p></p></div><script>onclick = ({ target }) => target.textContent++</script>`);
    const { call } = await attachBridge(page, { mode: "strict" });
    await call("set_html", { selector: "p", html: "<button>1</button>" });
    await call("click", { selector: "button" });
    assert.match((await call("snapshot")).value, /button "2"/);
  });

  test("a click that waits for its element ends with its program", async () => {
    const page = await world.open("<p>waiting</p>");
    const bridge = await attachBridge(page);
    await bridge.run('from dombridge import dom\nawait dom.hover("p")');
    const running = bridge.run('dom.set_text("p", "asked")\nawait dom.click("button")');
    await page.waitForFunction(() => document.body.textContent === "asked", { polling: "mutation" });
    await page.evaluate(() => {
      window.bridge.stop();
      document.body.innerHTML = "<button onclick='textContent++'>0</button>";
    });
    assert.equal((await running).error.type, "Stopped");
    // This waits longer than the click would have.
    assert.equal((await bridge.call("wait_for", { text: "1", timeout: 0.5 })).code, "timeout");
  });

  test("code runs as people write it", async () => {
    world.site.route("/saved.py", (_, response) =>
      response.end("\ufeff\r\nif 1:\r\n\tprint('größe 🐍')\r\n1/0\r\n"),
    );
    const indented = '\n\n\t\t# note\n\t\tif 1 < 2 & 3:\n\t\t\tprint("""a\nb &amp;""")\n\t';
    const page = await world.open(`${SCRIPT}${widget(indented, "id=a session=s")}
      <dombridge-python id=b session=s src=saved.py></dombridge-python>
      <dombridge-python id=c session=s>
        print(1 &lt; 2)
      </dombridge-python>
      <dombridge-python id=d src=absent.py></dombridge-python>`);
    const run = async (id) => (await widgetIn(page, `#${id}`)).run();
    assert.equal((await run("a")).stdout, "a\nb &amp;\n");
    const saved = await run("b");
    assert.equal(saved.stdout, "größe 🐍\n");
    assert.match(saved.error.traceback, /line 3,/);
    assert.equal((await run("c")).stdout, "True\n");
    assert.match((await run("d")).error.message, /^unavailable: could not download absent.py/);

    await page.$eval("#b", (element) => element.setAttribute("src", "stalled.py"));
    world.site.route("/stalled.py", () => {});
    const stopped = await page.$eval("#b", (element) => [element.run(), element.stop()][0]);
    assert.equal(stopped.error.type, "Stopped");
    world.site.route("/other.py", (_, response) => response.end("print('other')"));
    await page.$eval("#b", (element) => element.setAttribute("src", "other.py"));
    assert.equal((await run("b")).stdout, "other\n");
  });

  test("only widgets with the same session and the same rights share variables", async () => {
    const peek = "print('x' in globals())";
    const page =
      await world.open(`${SCRIPT}${widget("x = 1", "id=a session=s")}${widget(peek, "id=b session=s")}
      ${widget(peek, "id=c")}${widget(peek, "id=d session=s mode=strict")}${widget(peek, "id=e mode=safe")}`);
    const results = await page.evaluate(async () => {
      await customElements.whenDefined("dombridge-python");
      await a.run();
      return Promise.all([b, c, d, e].map((element) => element.run()));
    });
    assert.deepEqual(
      results.map(({ stdout }) => stdout),
      ["True\n", "False\n", "False\n", ""],
    );
    assert.match(results[3].error.message, /^invalid_argument: there is no mode "safe"/);
  });

  test("configure reaches an element that autoruns, and elements added later work", async () => {
    const page = await world.open(`<p id=out>before</p>${SCRIPT}
      ${widget("from dombridge import dom\nawait dom.set_text('#out', 'after')", "autorun session=s")}
      <script type=module>import { configure } from "/web/dombridge.js"; configure({ mode: "strict" })</script>`);
    await (await widgetIn(page)).shows("denied: strict mode");
    const stdout = await page.evaluate(async () => {
      const later = document.createElement("dombridge-python");
      later.setAttribute("session", "s");
      later.setAttribute("autorun", "");
      document.body.append(later);
      later.textContent = "print(await dom.read('#out'))";
      return new Promise((resolve) =>
        later.addEventListener("dombridge-result", (e) => resolve(e.detail.stdout)),
      );
    });
    assert.equal(stdout, "before\n");
  });

  test("the script works from a sub-path of another origin, and upgrades Markdown's blocks", async (t) => {
    const headers = { "access-control-allow-origin": "*" };
    const elsewhere = await startSite({ headers, folders: { "/static/v1/": "build/web" } });
    t.after(elsewhere.close);
    const page = await world.open(`
      <style>* { display: block; color: red; font-size: 40px } button, textarea { display: none !important }</style>
      <script type=module src="${elsewhere.origin}/static/v1/dombridge.js" data-upgrade></script>
      <pre><code class="language-python">import js\nprint(js.origin, 1 &lt; 2)</code></pre>
      <pre><code class="language-rust">fn main() {}</code></pre>`);
    const python = await widgetIn(page);
    await python.click(".run");
    await python.shows(`${world.site.origin} True`);
    await page.$eval("dombridge-python", (element) => element.setAttribute("mode", "strict"));
    assert.equal((await python.run()).stdout, "null True\n");
    const shown = await page.$$eval("pre", (all) => all.filter((pre) => pre.checkVisibility()).length);
    assert.equal(shown, 1);
    assert.equal(await page.$eval(python.inside(".run"), (run) => getComputedStyle(run).fontSize), "14px");
  });

  test("a slow download shows progress, and a failed, stalled or damaged one offers a retry", async (t) => {
    const site = await startSite();
    t.after(site.close);
    const whole = await readFile(join(ROOT, "build/web/pyodide.asm.wasm"));
    const serve = (handler) => site.route("/web/pyodide.asm.wasm", (_, response) => handler(response));
    let stalled;
    serve((response) => {
      stalled = response;
      response.writeHead(200, { "content-length": whole.length }).write(whole.subarray(0, 3_000_000));
    });
    const page = await world.visit(site.page(SCRIPT + widget("print('up')", "autorun")));
    const python = await widgetIn(page);
    await until(() =>
      page.$eval(python.inside("progress"), (bar) => !bar.hidden && bar.value > 0.2 && bar.value < 1),
    );
    await until(() => stalled);
    stalled.destroy();
    await python.shows("the download of pyodide.asm.wasm failed");

    await hurryStalls(page);
    serve((response) => response.writeHead(200).write(whole.subarray(0, 1000)));
    await python.click(".retry");
    await python.shows("the download of pyodide.asm.wasm failed (nothing arrived for 20 s)");
    await hurryStalls(page, false);

    serve((response) => response.end(Buffer.from(whole).fill(0, 5000, 5010)));
    await python.click(".retry");
    await python.shows("the download of pyodide.asm.wasm is damaged");

    serve((response) => response.end(whole));
    await python.click(".retry");
    await python.shows("up\n");
  });
}

export const embedding = { title: "embedding", define };

// Batches, history and waiting, in background tabs of a Firefox with everyday settings.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { overMcp } from "../support/mcp.mjs";
import { openTab, textOf } from "./support/tabs.mjs";

const click = (selector) => ({ do: "click", selector });

overMcp("batches", (world) => {
  async function open(html) {
    const tab = await openTab(world, world.site.page(html));
    const run = async (steps, options) => textOf(await tab.call("browser_do", { steps, ...options }));
    return { ...tab, run };
  }
  before(() => world.site.route("/slow", (_, response) => setTimeout(() => response.end("Ada"), 700)));

  test("a form is filled and sent, and the answer has only what changed", async () => {
    const tab = await open(`<h1>Form</h1><input aria-label=Name value=A><button>Send</button><p id=out></p>
      <script>document.querySelector("button").onclick = async () => {
        const name = await (await fetch("/slow")).text();
        setTimeout(() => { out.textContent = "Hello " + name; alert("Sent") }, 200);
      }</script>`);
    await tab.call("browser_snapshot");
    const told = await tab.run([
      { do: "type", selector: "input", text: "da", clear: "false" },
      { do: "wait_for", text: "Form", timeout: "10" },
      { do: "read", selector: "input" },
      click("button"),
    ]);
    assert.match(told, /^step 3: "Ada"\nstep 4: the page's alert "Sent" was dismissed\n/);
    assert.match(told, /^\+.*Hello Ada/m);
    assert.doesNotMatch(told, /heading/);
    assert.equal(await tab.run([click("h1")], { snapshot: "none" }), "done");
    assert.match(await tab.run([click("h1")], { snapshot: "full" }), /heading "Form"/);
  });

  test("an address opens a tab, and the answers leave out what the client knows or does not want", async () => {
    const menu = "<nav><a href=/a>Home</a><a href=/b>Help</a></nav>";
    const second = world.site.page(`${menu}<h1>Second</h1><button>Pay</button><a href=/c>Terms</a>`);
    const url = world.site.page(`${menu}<a href="${second}">Next</a>
      <script>onload = async () => document.body.append(await (await fetch("/slow")).text())</script>`);
    const opened = textOf(await world.call("browser_do", { url }));
    const [, id] = /^tab (\d+) was opened\npage .*link "Help".*"Ada"$/s.exec(opened) ?? assert.fail(opened);
    const run = async (selector, options) =>
      textOf(await world.call("browser_do", { tab_id: Number(id), steps: [click(selector)], ...options }));
    assert.match(await run('link "Next"'), /^page .*\nnavigation unchanged .*\nheading "Second"/);
    assert.match(await run("h1", { snapshot: "full" }), /link "Help"/);
    const found = await run("h1", { find: "pay|terms", include_links: false });
    assert.match(found, /^page .*\nbutton "Pay" @e\d+\nlink "Terms" @e\d+$/);
    assert.equal(await run("h1", { find: "pay|terms", include_links: false }), found);
  });

  test("a continuation that fails leaves the baseline for changes", async () => {
    const lines = Array.from({ length: 200 }, (_, n) => `<p>Line ${n} of a long text</p>`);
    const tab = await open(`<h1 onclick="for (const p of document.querySelectorAll('p')) p.textContent = ''">
      Empty</h1>${lines.join("")}`);
    const snapshot = (args) => tab.call("browser_snapshot", args);
    const [, offset] = /offset=(\d+)$/.exec(textOf(await snapshot({ max_chars: 1500 })));
    await tab.run([click("h1")], { snapshot: "none" });
    assert.match((await snapshot({ offset: Number(offset) })).message, /past the end/);
    assert.match(textOf(await snapshot({ changes: true })), /^- *"Line 0 of.*\n- *"Line 1 of/m);
  });

  test("without a snapshot, the last step still waits for its timers and requests", async () => {
    const tab = await open(`<button onclick="this.append('+')">Add</button>
      <a onclick="setTimeout(async () => alert(await (await fetch('/slow')).text()), 100)">Send</a>`);
    const told = await tab.run([click("button"), click("button"), click("a")], { snapshot: "none" });
    assert.equal(told, `step 3: the page's alert "Ada" was dismissed`);
    assert.equal(await tab.read("button"), "Add++");
  });

  test("a step takes locators, files and the answer to a dialog", async () => {
    const tab = await open(`<input type=file aria-label=Photo onchange="out.append(files[0].name)">
      <button ondblclick="out.append(confirm('Sure?'))">Delete</button><p id=out></p>`);
    await tab.run([
      { do: "upload", selector: "input", files: '[{"name": "a.txt", "text": "a"}]' },
      { do: "dialog", accept: "true" },
      { do: "click", selector: 'button "Delete"', count: "2" },
    ]);
    assert.equal(await tab.read("#out"), "a.txttrue");
  });

  test("a failure names its step, and a malformed step keeps all from running", async () => {
    const tab = await open(`<button onclick="this.append('+')">Add</button>`);
    assert.match(await tab.run([click("button"), { do: "click" }]), /^invalid_argument: step 2: /);
    assert.match(
      await tab.run([click("button"), click("#no"), click("button")]),
      /^no_match: step 2: .*"Add\+"/s,
    );
    assert.equal(await tab.read("button"), "Add+");
  });

  for (const [kind, start] of Object.entries({
    "a fetch": `fetch("/slow", { method: "POST" }).then(leave)`,
    // Only Firefox sees this request. On a busy machine it needs the timer's while to tell of it.
    "a fetch through a saved reference": `(saved("/slow").then(leave), setTimeout(() => {}, 400))`,
    "a timer": `setTimeout(leave, 300)`,
  })) {
    test(`the step after ${kind} and a load meets the new page`, async () => {
      const tab =
        await open(`<button id=go>Go</button><button id=mark onclick="this.append(location.search)">At</button>
        <script>const saved = fetch.bind(window), leave = () => location = "?new"; go.onclick = () => ${start};
          if (${start.startsWith("saved")}) saved("/none").then((response) => response.text()).then(() => go.append("!"));
          else go.append("!")</script>`);
      await tab.call("browser_wait_for", { text: "Go!" });
      const told = await tab.run([click("#go"), click("#mark")]);
      assert.match(told, /^step 1: the tab went to .*\?new\n.*button "At\?new"/s);
    });
  }

  test("on a page that has fetched, the step after a click waits a moment for work that cannot be seen", async () => {
    const tab =
      await open(`<button id=go>Go</button><p id=out></p><script>const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => (Date.now() < data ? port2.postMessage(data) : out.append("Done"));
      go.onclick = () => port2.postMessage(Date.now() + 40);
      fetch("/none").then((response) => response.text()).then(() => go.append("!"))</script>`);
    await tab.call("browser_wait_for", { text: "Go!" });
    assert.match(await tab.run([click("#go"), { do: "read", selector: "#out" }]), /^step 2: .*Done/m);
  });

  test("what a page does while its popup loads counts as the step's", async () => {
    const popup = world.site.page(`<script>opener.postMessage("", "*")</script><script src=/slow></script>`);
    const tab = await open(`<button onclick="window.open('${popup}', 'pay')">Pay</button>
      <script>onmessage = () => alert("Paid")</script>`);
    const told = await tab.run([click("button"), { do: "read", selector: "button" }]);
    assert.match(told, /^step 1: .*alert "Paid" was dismissed/);
  });

  test("wait_for lasts across a load", async () => {
    const tab =
      await open(`<button onclick="fetch('/slow').then(() => location = '?done')">Go</button><p id=out></p>
      <script>onload = () => { if (location.search) out.textContent = "Saved" }</script>`);
    await tab.call("browser_click", { selector: "button" });
    assert.equal((await tab.call("browser_wait_for", { text: "Saved" })).value, true);
  });

  test("history goes back and forward, also within a page, and reloads", async () => {
    const second = world.site.page(
      `<button onclick="history.pushState(0, '', '?pushed'); this.append('!')">B</button>`,
    );
    const tab = await open(`<a href="${second}">A</a>`);
    const go = (action) => tab.call("browser_history", { action });
    await tab.run([click("a"), click("button")]);
    assert.deepEqual(await go("back"), { tabId: tab.id, url: second, notices: [] });
    assert.equal(await tab.read("button"), "B!");
    assert.equal((await go("reload")).url, second);
    assert.equal(await tab.read("button"), "B");
    assert.deepEqual((await go("back")).notices, []);
    assert.equal(await tab.read("a"), "A");
    assert.match(await tab.run([{ do: "history", action: "forward" }]), /^step 1: http.*button "B"/s);
  });

  test("a background tab gets its frames and timers during a call, and its own functions back after it", async () => {
    const tab =
      await open(`<button id=go style="transition: opacity 50ms">Go</button><p id=out></p><p id=own></p><script>
      const names = ["setTimeout", "requestAnimationFrame", "fetch"], before = names.map((name) => window[name]);
      go.onclick = async () => {
        clearTimeout(setTimeout(() => out.remove(), 20));
        await new Promise((resolve) => Object.assign(go, { ontransitionend: resolve }).style.opacity = 0.9);
        await new Promise((resolve) => new IntersectionObserver(resolve).observe(go));
        for (let i = 0; i < 30; i++) await new Promise(requestAnimationFrame);
        for (let i = 0; i < 30; i++) await new Promise((resolve) => setTimeout(resolve, 10));
        let left = 30;
        const id = setInterval((word) => --left || clearInterval(id) || (out.textContent = word), 10, "done");
        out.textContent = document.visibilityState;
      };
      onhashchange = () => own.textContent = names.every((name, at) => window[name] === before[at]);
    </script>`);
    const steps = [click("#go"), { do: "wait_for", text: "hidden", timeout: 15 }];
    assert.equal(await tab.run(steps, { snapshot: "none" }), "done");
    assert.equal((await tab.call("browser_wait_for", { text: "done", timeout: 15 })).value, true);
    const { url } = (await world.call("browser_tabs")).tabs.find(({ id }) => id === tab.id);
    await tab.call("browser_navigate", { url: `${url}#after` });
    assert.equal(await tab.read("#own"), "true");
  });
});

overMcp(
  "batches in strict mode",
  (world) => {
    test("a step stays in the sandbox, and opens no popup and no other page", async () => {
      const html = `<button id=out onclick="this.append('!')">Out</button>
        <div data-mcp-sandbox><button id=in onclick="setTimeout(() => this.append(window.open('/', 'a')), 50)">In</button></div>`;
      const tab = await world.open(html);
      const run = async (...steps) => textOf(await tab.call("browser_do", { steps, snapshot: "full" }));
      const told = await run(click("#in"), click("#out"));
      assert.match(told, /^denied: step 2: .*\nstep 1: .*strict mode opens none\n.*"Out".*"Innull"/s);
      assert.match(await run({ do: "history", action: "reload" }), /^denied: step 1: strict mode/);
    });
  },
  { mode: "strict" },
);

import assert from "node:assert/strict";
import { test } from "node:test";
import { startSite } from "../../support/site.mjs";
import { application, refIn, shapeOf } from "../drive.mjs";
import { RECORDER } from "./pointer.mjs";

/** What only the extension does. */
export default function ({ open, openBehind, site }) {
  test("click, type and scroll name what they performed", async () => {
    const tab =
      await open(`<input><div id="box" style="height:50px;overflow:auto"><p style="height:500px"></div>
      <p id="flat" style="height:5000px;width:5000px"></p>`);
    for (const [performed, args] of [
      ["click", { selector: "input" }],
      ["type", { selector: "input", text: "x" }],
      ["scroll", { selector: "#box", y: 120 }],
      ["scroll", { x: 30, y: 400 }],
      ["scroll", { y: -100 }],
    ]) {
      assert.deepEqual(await tab.mcp(`browser_${performed}`, args), { performed, notices: [] });
    }
    assert.deepEqual(await tab.state("[box.scrollTop, scrollX, scrollY]"), [120, 30, 300]);
    await tab.succeed("scroll", { selector: "#box", y: 9000 }, ["value_differs"]);
    assert.equal((await tab.call("scroll", { selector: "#flat", y: 10 })).code, "not_actionable");
  });

  test("scroll without a selector moves what the wheel would", async () => {
    const pane = (id, more) =>
      `<div id="${id}" style="overflow:auto;${more}"><p style="height:4000px">${id}</p></div>`;
    const tab = await openBehind(`<body style="margin:0;height:100vh;display:flex;overflow:hidden">
      ${pane("side", "width:20%")}${pane("main", "flex:1")}`);
    await tab.succeed("scroll", { y: 600 });
    await tab.hover("#side");
    await tab.succeed("scroll", { y: 50 });
    await tab.succeed("scroll", { y: -90 }, ["value_differs"]);
    await tab.succeed("scroll", { y: 70 });
    assert.deepEqual(await tab.state("[main.scrollTop, side.scrollTop]"), [600, 70]);
  });

  test("Control and the middle button open a link in a new tab", async () => {
    const tab = await open(`<a href="${site().page("<p>Apart")}">Link</a>`);
    for (const args of [{ modifiers: ["Control"] }, { button: "middle" }])
      await tab.succeed("click", { selector: "a", ...args }, ["new_tab"]);
    assert.equal(await tab.state("document.body.textContent"), "Link");
  });

  test("a snapshot comes as JSON for scripts", async () => {
    const tab =
      await open(`<html lang="de"><title>Shop</title><h2>Hello\n you</h2><p hidden>No</p><a href="/x">Go</a>
      <div style="height:0;overflow:hidden"><h3>Folded</h3><a href="/y">Away</a><input form="send"></div>
      <form id="send" action="/send" method="POST"><input name="action" type="password" value="hunter2"></form>`);
    const json = (args) => tab.mcp("browser_snapshot", { format: "json", ...args });
    const { viewport, notices, ...summary } = await json();
    const attributes = { name: "action", type: "password" };
    const field = { tag: "input", text: "********", attributes, disabled: false, checked: false };
    assert.deepEqual(summary, {
      ...{ url: tab.page.url(), title: "Shop", language: "de", text: "Hello you Go" },
      headings: [{ level: 2, text: "Hello you" }],
      forms: [{ action: `${site().origin}/send`, method: "post", fields: [field] }],
      links: [{ text: "Go", href: `${site().origin}/x` }],
    });
    assert.deepEqual(
      viewport,
      await tab.state("({ width: innerWidth, height: innerHeight, scrollX, scrollY })"),
    );
    assert.deepEqual(notices, []);
    assert.equal((await json({ include_links: false })).links, undefined);

    await tab.state("document.body.innerHTML = '<a href=/y>Again</a> '.repeat(5000)");
    const text = JSON.stringify(await json({ max_chars: 1000 }));
    assert.ok(text.length < 20_000);
    assert.match(text, /more links.*offset=\d+/s);
  });

  test("reaches into closed shadow roots", async () => {
    const tab = await open(`<x-box><b>Slotted</b></x-box><script>
      const root = document.querySelector("x-box").attachShadow({ mode: "closed" });
      root.innerHTML = "<input aria-label=Inner><button><slot></slot></button>";
      root.lastChild.onclick = () => (sent = root.firstChild.value);
    </script>`);
    await tab.type(await tab.ref('textbox "Inner"'), "shut");
    await tab.press("!");
    await tab.click(await tab.ref('button "Slotted"'));
    assert.equal(await tab.state("sent"), "shut!");
  });

  test("reaches into a frame of another origin that the rule covers", async (t) => {
    const other = await startSite();
    t.after(other.close);
    const inner = other.page(`<form onsubmit="parent.postMessage(this.word.value, '*'); return false">
      <input name="word" aria-label="Word"><button>Send</button></form>`);
    const tab = await open(`<button>Outer</button><iframe src="${inner}"></iframe><p>After</p>
      <script>log = []; onmessage = ({ data }) => { log.push(data); document.body.append("got " + data) }</script>`);
    const outline = await tab.snapshot();
    assert.match(
      shapeOf(outline),
      /^button "Outer" @\niframe @.*\n +textbox "Word" @\n +button "Send" @\n"After"$/s,
    );
    await tab.type(refIn(outline, 'textbox "Word"'), "one");
    await tab.click(refIn(outline, 'button "Send"'));
    await tab.type(refIn(outline, 'textbox "Word"'), "two");
    await tab.press("Enter");
    await tab.waitFor({ text: "got two" });
    assert.deepEqual(await tab.state("log"), ["one", "two"]);
  });

  test("a ref from the page before is stale", async () => {
    const next = site().page("<button onclick='hit = true'>Delete</button>");
    const tab = await open(`<a href="${next}">Next</a>`);
    const link = await tab.ref('link "Next"');
    await tab.succeed("click", { selector: link }, ["navigated"]);
    await tab.ref('button "Delete"');
    assert.equal((await tab.call("click", { selector: link })).code, "stale_ref");
    assert.equal(await tab.state("'hit' in window"), false);
  });

  test("a background tab gets focus and change events, and its editors take text", async () => {
    const fields = `${RECORDER}<input id="a"><input id="b"><button id="c">C</button>
      <script>for (const each of [a, b, c]) record(each, "focus change blur click")</script>`;
    const tab = await open(await application(site(), "editors.js", fields));
    await open("<p>In front");
    assert.deepEqual(await tab.state("[document.hidden, document.hasFocus()]"), [true, false]);
    await tab.type("#a", "x");
    await tab.press("Tab", "y");
    await tab.click("#c");
    assert.equal(
      (await tab.state("log")).join(" "),
      "focus:a change:a blur:a focus:b change:b blur:b focus:c click:c",
    );
    await tab.type(".ProseMirror", "er", { clear: false });
    await tab.type(".cm-editor", "y = 2");
    assert.deepEqual(await tab.state("[prose.state.doc.toString(), code.state.doc.toString()]"), [
      'doc(paragraph("Plain ", strong("bolder")))',
      "y = 2",
    ]);
  });
}

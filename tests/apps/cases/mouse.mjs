import assert from "node:assert/strict";
import { test } from "node:test";

export default function ({ open, openBehind }) {
  test("a click has a count, a button, modifiers and a point", async () => {
    const tab =
      await openBehind(`<p style="height:2000px"></p><canvas id="c" width="300" height="3000"></canvas><script>
      log = [];
      for (const kind of "mousedown mouseup click dblclick contextmenu auxclick".split(" "))
        c.addEventListener(kind, (e) => { last = e; log.push(kind + e.button + e.buttons + e.detail) });
      onkeydown = onkeyup = (e) => void log.push(e.type + e.key)</script>`);
    for (const [args, events] of [
      [{ count: 2 }, "mousedown011 mouseup001 click001 mousedown012 mouseup002 click002 dblclick002"],
      [{ button: "right" }, "mousedown221 contextmenu221 mouseup201 auxclick201"],
      [{ button: "middle" }, "mousedown141 mouseup101 auxclick101"],
      [
        { modifiers: ["Shift", "Alt"], x: 20, y: 2900 },
        "keydownAlt keydownShift mousedown011 mouseup001 click001 keyupShift keyupAlt",
      ],
    ]) {
      await tab.succeed("click", { selector: "#c", ...args });
      assert.equal(await tab.state("log.splice(0).join(' ')"), events);
    }
    const point = await tab.state(
      `{ const { x, y } = c.getBoundingClientRect(); [last.clientX - x, last.clientY - y] }`,
    );
    assert.ok(Math.abs(point[0] - 20) <= 1 && Math.abs(point[1] - 2900) <= 1, `${point}`);
    assert.deepEqual(await tab.state("[last.shiftKey, last.altKey, last.ctrlKey]"), [true, true, false]);
    for (const args of [
      { count: 0 },
      { count: 4 },
      { x: 301 },
      { y: -1 },
      { button: "x" },
      { modifiers: ["a"] },
    ])
      assert.equal((await tab.call("click", { selector: "#c", ...args })).code, "invalid_argument");
    assert.deepEqual(await tab.state("log"), []);
  });

  test("clicks pick options, select words and move a slider as a person's do", async () => {
    const tab =
      await openBehind(`<select id="many" multiple size="3" onchange="changes++" ondblclick="twice = event.target.text">
      ${[..."abcdef"].map((name) => `<option class="${name}">${name}`).join("")}</select>
      <p id="line" style="font:20px monospace">one two three</p><input id="field" value="four five" style="font:20px monospace">
      <input id="range" type="range" style="width:216px"><p id="row"><b onclick="row.innerHTML += ''">Redrawn</b></p>
      <script>changes = 0; row.ondblclick = () => (edits = true)</script>`);
    const click = (selector, args) => tab.succeed("click", { selector, ...args });
    for (const [selector, modifiers, picked] of [
      [".a", [], "a"],
      [".f", ["Control"], "af"],
      [".d", ["Shift"], "def"],
      [".e", ["Meta"], "df"],
      [".b", [], "b"],
    ]) {
      await click(selector, { modifiers });
      assert.equal(await tab.state("[...many.selectedOptions].map((it) => it.text).join('')"), picked);
    }
    await click(".e", { count: 2 });
    await click("#row b", { count: 2 });
    assert.deepEqual(await tab.state("[changes, twice, edits]"), [6, "e", true]);

    await click("#line", { count: 2, x: 65 });
    assert.equal(await tab.state("String(getSelection())"), "two");
    await click("#line", { count: 3, x: 65 });
    assert.equal(await tab.state("String(getSelection()).trim()"), "one two three");
    await click("#field", { count: 2, x: 85 });
    await tab.press("6");
    await click("#range", { x: 158 });
    assert.deepEqual(await tab.state("[field.value, range.value]"), ["four 6", "75"]);
  });

  test("CSS :hover applies until the pointer moves on, and leaves no mark", async () => {
    const tab = await openBehind(`<style>
        li button, nav ul, .tip, .nested b { display: none }
        @media all { li:hover button { display: inline } }
        li:hover { color: red } li.fixed { color: blue }
        #trigger:hover + ul, nav ul:hover { display: block }
        .nested { &:hover b { display: inline } }
      </style><ul id="rows"><li id="one">One <button>Delete</button><li id="two" class="fixed">Two <button onclick="hit = 2">Delete</button></ul>
      <nav><b id="trigger">Menu</b><ul><li><a id="item" onclick="hit = 3">Item</a></ul></nav>
      <p class="nested">Nested <b>shown</b></p><x-a></x-a><x-a id="second"></x-a><h1>Away</h1><script>
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(":host { display: block } b, i { display: none } p:hover b, :host(:hover) i { display: inline }");
        const roots = [...document.querySelectorAll("x-a")].map((host) => host.attachShadow({ mode: "open" }));
        for (const root of roots) Object.assign(root, { innerHTML: "<p>Part <b>b</b><i>i</i>", adoptedStyleSheets: [sheet] });
        shown = () => [document, ...roots].flatMap((root) => [...root.querySelectorAll("button, nav ul, p b, i")]).map((it) => +it.checkVisibility()).join("");
        rules = () => [...document.styleSheets[0].cssRules].map((rule) => rule.cssText).join() + roots[1].adoptedStyleSheets.length;
      </script>`);
    const [html, rules] = await tab.state("[document.documentElement.outerHTML, rules()]");
    await tab.hover("#two");
    assert.deepEqual(await tab.state("[shown(), getComputedStyle(two).color]"), [
      "01000000",
      "rgb(0, 0, 255)",
    ]);
    assert.equal(await tab.state("document.documentElement.outerHTML"), html);
    await tab.state("void rows.prepend(document.createElement('li'))");
    await tab.click("#two button");
    assert.deepEqual(await tab.state("[shown(), hit]"), ["01000000", 2]);
    await tab.hover("#trigger");
    await tab.click("#item");
    assert.deepEqual(await tab.state("[shown(), hit]"), ["00100000", 3]);
    await tab.hover(".nested");
    assert.equal(await tab.state("shown()"), "00010000");
    await tab.hover("#second");
    assert.equal(await tab.state("shown()"), "00000011");
    await tab.click("h1");
    assert.deepEqual(await tab.state("[shown(), rules()]"), ["00000000", rules]);
  });

  test("type sets a checkbox, a radio button or a switch", async () => {
    const tab = await open(`<label><input id="box" type="checkbox" hidden onchange="changes++">Box</label>
      <input id="mixed" type="checkbox"><p><input id="radio" type="radio"></p><input id="text">
      <button id="on" role="switch" aria-checked="false" onclick="ariaChecked = ariaChecked == 'false'">On</button>
      <button id="stuck" role="switch" aria-checked="false">Stuck</button><script>changes = 0; mixed.indeterminate = true</script>`);
    for (const [selector, text] of [
      ["#box", "true"],
      ["label", "True"],
      ["#mixed", "false"],
      ["p", true],
      ["#on", "true"],
      ["#on", "true"],
      ["#text", "true"],
    ])
      await tab.type(selector, text);
    assert.deepEqual(
      await tab.state(
        "[box.checked, changes, mixed.checked, mixed.indeterminate, radio.checked, on.ariaChecked, text.value]",
      ),
      [true, 1, false, false, true, "true", "true"],
    );
    await tab.type("#box", "false");
    await tab.succeed("type", { selector: "#stuck", text: "true" }, ["value_differs"]);
    assert.equal((await tab.call("type", { selector: "#radio", text: "false" })).code, "not_actionable");
    assert.deepEqual(await tab.state("[box.checked, radio.checked]"), [false, true]);
  });
}

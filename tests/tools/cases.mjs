// One table of tool cases. Every way of calling must give these answers and leave the page in these states.
//
// A step is `[tool, args, answer]`. An answer is a value, or `fails(code)`, or `noting(kind, value)`; a RegExp
// matches a string. "PREVIOUS" in arguments is the last ref that a step returned, and "ORIGIN" in an answer is
// the page's. `page` runs in the page afterwards and must come to give `shows`. Without it, nothing may change.

export const PAGE = `<title>Tools</title><body>
<h1 id="title">Tools <em>here</em></h1>
<h2 class="old">One</h2><h2>Two</h2>
<nav><a id="first" href="/a?b=1" data-kind="x">A</a><a>B</a></nav>
<div id="slot"><i>slot</i></div>
<table><tbody id="rows"></tbody></table><svg id="art"><linearGradient id="fade"></linearGradient></svg>
<form id="form">
  <input id="name" value="start"><textarea id="notes">old</textarea><input id="pin" type="password" value="1234">
  <select id="size"><option value="s">Small<option value="m" selected>Medium</select>
  <input name="id" type="hidden"><input name="style" type="hidden"><input name="attributes" type="hidden">
  <input name="remove" type="hidden"><input name="matches" type="hidden"><input name="closest" type="hidden">
</form>
<button id="count" onclick="this.textContent++">0</button>
<p id="odd"></p><output id="out"></output>
<div style="height: 3000px"></div><p id="far">far</p>
<script>
  document.getElementById("name").value = "typed";
  odd.append("\\ufeff\\0\\u2028 \\ud83c\\udf89 \\ud83c|\\udf89");
  odd.title = "\\ud83c";
</script>`;

export const fails = (code) => ({ fails: code });
const noting = (kind, value) => ({ noting: kind, value });

const REF = /^@e\d+$/;
const TRICKY = "<b>&amp;</b> \"q\" \\n 'é' 🎉 \u2028 {0}\n";
const WRITES_OUT = 'from dombridge import dom\nawait dom.set_text("#out", "ran")\nprint("hello")';

const one = (name, tool, args, answer, page, shows) => ({ name, steps: [[tool, args, answer]], page, shows });

const READS = [
  one("text of the first match", "read", { selector: "h2" }, "One"),
  one("text of nested elements", "read", { selector: "#title" }, "Tools here"),
  one("an input's current value", "read", { selector: "#name" }, "typed"),
  one("a textarea's value", "read", { selector: "#notes" }, "old"),
  one("a select's value", "read", { selector: "#size" }, "m"),
  one("a password is masked", "read", { selector: "#pin" }, "********"),
  one("empty text", "read", { selector: "#out" }, ""),
  one("no match", "read", { selector: "#none" }, null),
  one(
    "odd characters, and lone surrogates as U+FFFD",
    "read",
    { selector: "#odd" },
    "\ufeff\0\u2028 🎉 \ufffd|\ufffd",
  ),
  one("inner HTML", "html", { selector: "#title" }, "Tools <em>here</em>"),
  one("no match", "html", { selector: "#none" }, null),
  one("as written", "attr", { selector: "a", name: "href" }, "/a?b=1"),
  one("a lone surrogate", "attr", { selector: "#odd", name: "title" }, "\ufffd"),
  one("no such attribute", "attr", { selector: "a", name: "title" }, null),
  one("no match", "attr", { selector: "#none", name: "id" }, null),
  one("records", "query_all", { selector: "nav a" }, [
    {
      text: "A",
      href: "ORIGIN/a?b=1",
      attrs: { id: "first", href: "/a?b=1", "data-kind": "x" },
      tag: "a",
      id: "first",
    },
    { text: "B", href: null, attrs: {}, tag: "a", id: "" },
  ]),
  one("tags in lower case", "query_all", { selector: "#fade" }, [
    { text: "", href: null, attrs: { id: "fade" }, tag: "lineargradient", id: "fade" },
  ]),
  one("no match", "query_all", { selector: "#none" }, []),
  one("a match", "exists", { selector: "h2" }, true),
  one("no match", "exists", { selector: "h6" }, false),
  one("a line of the outline", "read", { selector: 'heading "two"' }, "Two"),
  one("a line without a match", "read", { selector: 'heading "Three"' }, null),
  one("a line with several matches", "read", { selector: 'heading "o"' }, fails("ambiguous")),
  one("a line with several matches", "exists", { selector: 'heading "o"' }, true),
  one("a chain", "attr", { selector: 'navigation >> "A"', name: "id" }, "first"),
];

const WRITES = [
  one(
    "every match, and text stays text",
    "set_text",
    { selector: "h2", text: TRICKY },
    2,
    () => [...document.querySelectorAll("h2")].map((h2) => [h2.textContent, h2.children.length]),
    [
      [TRICKY, 0],
      [TRICKY, 0],
    ],
  ),
  one(
    "fields get it as their value",
    "set_text",
    { selector: "#name, #notes, #size", text: "s" },
    3,
    () => [...document.querySelectorAll("#name, #notes, #size")].map((field) => field.value),
    ["s", "s", "s"],
  ),
  one(
    "a value that the field does not take",
    "set_text",
    { selector: "#size", text: "xl" },
    noting("value_differs", 1),
    () => size.value,
    "",
  ),
  one(
    "a lone surrogate",
    "set_text",
    { selector: "#out", text: "a\ud83cb" },
    1,
    () => out.textContent,
    "a\ufffdb",
  ),
  one("no match is no error", "set_text", { selector: "#none", text: "x" }, 0),
  one(
    "every match",
    "set_html",
    { selector: "h2", html: '<b class="x">new</b>' },
    2,
    () => [...document.querySelectorAll("h2")].map((h2) => h2.innerHTML),
    ['<b class="x">new</b>', '<b class="x">new</b>'],
  ),
  one(
    "rows in a table",
    "set_html",
    { selector: "#rows", html: "<tr><td>1" },
    1,
    () => rows.innerHTML,
    "<tr><td>1</td></tr>",
  ),
  one(
    "shapes in SVG",
    "set_html",
    { selector: "#art", html: "<circle r='4'/>" },
    1,
    () => art.firstChild.r.baseVal.value,
    4,
  ),
  one(
    "every match",
    "add_class",
    { selector: "h2", name: "lit" },
    2,
    () => [...document.querySelectorAll("h2")].map((h2) => h2.className),
    ["old lit", "lit"],
  ),
  one("on SVG", "add_class", { selector: "#art", name: "lit" }, 1, () => art.getAttribute("class"), "lit"),
  one(
    "every match",
    "remove_class",
    { selector: "h2", name: "old" },
    2,
    () => [...document.querySelectorAll("h2")].map((h2) => h2.getAttribute("class")),
    ["", null],
  ),
  one(
    "each spelling, numbers and priority",
    "set_style",
    {
      selector: "h2",
      styles: { "font-size": "11px", marginTop: "3px !important", "--myGap": "4px", opacity: 0.5 },
    },
    2,
    () => {
      const h2 = document.querySelector("h2 + h2");
      const style = getComputedStyle(h2);
      return [
        style.fontSize,
        style.marginTop,
        h2.style.getPropertyPriority("margin-top"),
        style.getPropertyValue("--myGap"),
        style.opacity,
      ];
    },
    ["11px", "3px", "important", "4px", "0.5"],
  ),
  one(
    "an empty value removes",
    "set_style",
    { selector: "[style]", styles: { height: "" } },
    1,
    () => far.previousSibling.style.length,
    0,
  ),
  one(
    "an unknown property beside a known one",
    "set_style",
    { selector: "#out", styles: { colour: "red", top: "1px" } },
    noting("value_differs", 1),
    () => out.style.cssText,
    "top: 1px;",
  ),
  ...Object.entries({
    beforebegin: "<b>1</b>2<i>slot</i>",
    afterbegin: "<i><b>1</b>2slot</i>",
    beforeend: "<i>slot<b>1</b>2</i>",
    afterend: "<i>slot</i><b>1</b>2",
  }).map(([position, shows]) =>
    one(
      position,
      "inject",
      { selector: "#slot i", position, html: "<b>1</b>2" },
      1,
      () => slot.innerHTML,
      shows,
    ),
  ),
  one(
    "every match",
    "inject",
    { selector: "h2", position: "afterend", html: "<hr>" },
    2,
    () => document.querySelectorAll("h2 + hr").length,
    2,
  ),
  one(
    "every match",
    "remove",
    { selector: "h2, h1, h1 em" },
    4,
    () => document.querySelectorAll("h1, h2").length,
    0,
  ),
  one("no match is no error", "remove", { selector: "#none" }, 0),
  one("a part of several names", "remove", { selector: 'heading "o"' }, fails("ambiguous")),
  {
    name: "every exact match of a line",
    steps: [
      ["set_text", { selector: "h2", text: "Same" }, 2],
      ["remove", { selector: 'heading "Same"' }, 2],
    ],
    page: () => document.querySelectorAll("h1, h2").length,
    shows: 1,
  },
  {
    name: "a write that was overwritten in part",
    steps: [
      ["set_text", { selector: "#count, #out", text: "5" }, 2],
      ["click", { selector: "#count" }, true],
      ["undo", {}, noting("value_differs", 1)],
    ],
    page: () => [count.textContent, out.textContent],
    shows: ["6", ""],
  },
  {
    name: "a form whose fields are named like its properties",
    steps: [
      ["set_html", { selector: "#form select, #form textarea", html: "" }, 2],
      [
        "query_all",
        { selector: "form" },
        [{ text: /^\s+$/, href: null, attrs: { id: "form" }, tag: "form", id: "form" }],
      ],
      ["set_style", { selector: "form", styles: { top: "1px" } }, 1],
      ["remove", { selector: "form" }, 1],
    ],
    page: () => document.forms.length,
    shows: 0,
  },
  {
    name: "the last write, then all",
    steps: [
      ["set_text", { selector: "h2", text: "x" }, 2],
      ["add_class", { selector: "h2", name: "lit" }, 2],
      ["remove", { selector: "#odd" }, 1],
      ["undo", {}, 1],
      ["exists", { selector: "#odd" }, true],
      ["undo", { all: true }, 2],
      ["undo", {}, 0],
    ],
  },
];

const ACTIONS = [
  one(
    "brings it into view",
    "scroll_to",
    { selector: "#far" },
    true,
    () => far.getBoundingClientRect().top < innerHeight,
    true,
  ),
  one("runs the page's handler once", "click", { selector: "#count" }, true, () => count.textContent, "1"),
  one("the first match", "focus", { selector: "input" }, true, () => document.activeElement.id, "name"),
  one("reloads", "reset", {}, true, () => performance.getEntriesByType("navigation")[0].type, "reload"),
];

const WIDGETS = [
  {
    name: "it waits unless it has autorun",
    steps: [
      ["create_widget", { selector: "#slot", position: "afterbegin", code: WRITES_OUT }, REF],
      ["widget_status", { ref: "PREVIOUS" }, { state: "idle", stdout: "", error: null }],
    ],
    page: () => [slot.firstChild.hasAttribute("data-dombridge"), out.textContent],
    shows: [true, ""],
  },
  {
    name: "its Python acts on the page",
    steps: [
      [
        "create_widget",
        { selector: "#slot", position: "afterend", code: WRITES_OUT, opts: { autorun: true, title: "T" } },
        REF,
      ],
      ["widget_status", { ref: "PREVIOUS", wait: 120 }, { state: "done", stdout: "hello\n", error: null }],
    ],
    page: () => [slot.nextSibling.hasAttribute("data-dombridge"), out.textContent],
    shows: [true, "ran"],
  },
  {
    name: "it runs at once, over the page",
    steps: [["show_modal", { title: "Game", code: WRITES_OUT }, REF]],
    page: () => [document.elementFromPoint(5, 5).hasAttribute("data-dombridge"), out.textContent],
    shows: [true, "ran"],
  },
  {
    name: "its opener closes it, and the ref goes stale",
    steps: [
      ["show_modal", { title: "Game", code: "", opts: { autorun: false } }, REF],
      ["remove", { selector: "PREVIOUS" }, 1],
      ["widget_status", { ref: "PREVIOUS" }, { state: "closed", stdout: "", error: null }],
      ["read", { selector: "PREVIOUS" }, fails("stale_ref")],
    ],
  },
  one(
    "it opens over the page",
    "show_fallback_snake_modal",
    { reason: "No model" },
    REF,
    () => document.elementFromPoint(5, 5).hasAttribute("data-dombridge"),
    true,
  ),
];

const BAD_INPUT = [
  ...["read", "html", "query_all", "exists", "remove", "scroll_to", "click", "focus"].map((tool) =>
    one("an invalid selector", tool, { selector: "h2[=" }, fails("invalid_selector")),
  ),
  ...["scroll_to", "click", "focus"].map((tool) =>
    one("no match", tool, { selector: "#none" }, fails("no_match")),
  ),
  one("an empty selector", "set_text", { selector: "", text: "x" }, fails("invalid_selector")),
  one("a ref that was never given", "set_text", { selector: "@e999999", text: "x" }, fails("stale_ref")),
  one("a selector that is no string", "read", { selector: ["h2"] }, fails("invalid_argument")),
  one("text that is missing", "set_text", { selector: "h2", text: null }, fails("invalid_argument")),
  one("markup that is no string", "set_html", { selector: "h2", html: { a: 1 } }, fails("invalid_argument")),
  one("an empty name", "add_class", { selector: "h2", name: "" }, fails("invalid_argument")),
  one("two names", "remove_class", { selector: "h2", name: "old lit" }, fails("invalid_argument")),
  one(
    "styles as one string",
    "set_style",
    { selector: "h2", styles: "color: red" },
    fails("invalid_argument"),
  ),
  one(
    "a list as a value",
    "set_style",
    { selector: "h2", styles: { color: "red", top: [1] } },
    fails("invalid_argument"),
  ),
  one(
    "a length without a unit",
    "set_style",
    { selector: "h2", styles: { width: 100 } },
    fails("invalid_argument"),
  ),
  one(
    "an unknown position",
    "inject",
    { selector: "h2", position: "inside", html: "x" },
    fails("invalid_argument"),
  ),
  one(
    "beside the root",
    "inject",
    { selector: "html", position: "afterend", html: "x" },
    fails("invalid_argument"),
  ),
  one(
    "an unknown position",
    "create_widget",
    { selector: "h2", position: "top", code: "" },
    fails("invalid_argument"),
  ),
  one("no match", "create_widget", { selector: "#none", position: "afterend", code: "" }, fails("no_match")),
  one("code that is no string", "show_modal", { title: "T", code: [] }, fails("invalid_argument")),
];

export const CASES = [...READS, ...WRITES, ...BAD_INPUT, ...ACTIONS, ...WIDGETS];

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { BOOK_CHAPTER, RUST_DOCS, VEC } from "../../support/rust-docs.mjs";

const CUT = /\ncut, continue with offset=(\d+)$/;
const NEEDS_DOCS = { skip: !existsSync(join(RUST_DOCS, "book")) && "Rust's documentation is not installed" };

export default function ({ open, visit, site }) {
  /** Serves a page of Rust's documentation with its styles and scripts. */
  function visitDocs(path, assets) {
    const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
    const serve = (file) =>
      site().route(`/${file}`, (_, response) =>
        response
          .writeHead(200, { "content-type": types[extname(file)] })
          .end(readFileSync(join(RUST_DOCS, file))),
      );
    for (const name of readdirSync(join(RUST_DOCS, assets), { recursive: true })) {
      const file = `${assets}/${name}`;
      if (/\.(css|js)$/.test(name) && statSync(join(RUST_DOCS, file)).isFile()) serve(file);
    }
    return visit(serve(path));
  }

  test("pages add up to the whole, each within its size", async () => {
    const rows = Array.from({ length: 300 }, (_, n) => `<li><a href="/${n}">Link ${n} 😀</a><li>Text ${n}`);
    const tab = await open(`<ul>${rows.join("")}</ul>`);
    const pages = [];
    for (let offset = 0; offset >= 0; ) {
      const { value, notices } = await tab.call("snapshot", { max_chars: 1500, offset });
      offset = Number(CUT.exec(value)?.[1] ?? -1);
      assert.ok(value.length <= 1500);
      assert.deepEqual(notices, offset < 0 ? [] : ["cut"]);
      pages.push(value.replace(CUT, ""));
    }
    assert.ok(pages.length > 8);
    assert.equal(pages.join("\n"), await tab.snapshot({ max_chars: 200_000 }));
  });

  test("the next page shows what has changed just behind the cut", async () => {
    const tab = await open(`${"<p>A line of text</p>".repeat(20)}<b>old</b><input value=old><div></div>
      <script>document.querySelector("div").attachShadow({ mode: "open" }).append("old")</script>`);
    const changes = {
      light: () => tab.state('document.querySelector("b").textContent = "light"'),
      shadow: () => tab.state('document.querySelector("div").shadowRoot.firstChild.data = "shadow"'),
      written: () => tab.succeed("set_text", { selector: "input", text: "written" }),
      typed: () => tab.type("input", "typed"),
    };
    for (const [word, change] of Object.entries(changes)) {
      const [, offset] = CUT.exec(await tab.snapshot({ max_chars: 200 }));
      await change();
      assert.match(await tab.snapshot({ offset: Number(offset) }), new RegExp(`"${word}"`));
    }
  });

  test("the next page is read anew from near the cut, unless that place has gone", async () => {
    const lines = Array.from({ length: 400 }, (_, n) => `<li><b>Line ${n}</b> of text<input value=old>`);
    const list = `<ul>${lines.join("")}</ul>`;
    const tab =
      await open(`<p>Top</p><main><iframe srcdoc="<div>${list}</div>"></iframe></main><dialog>Ask</dialog>
      <script>onload = () => (window.inner = frames[0].document).querySelector("div")
        .attachShadow({ mode: "open" }).append(document.createElement("slot"))</script>`);
    const part = (offset) => tab.snapshot({ max_chars: 4000, offset });
    const numbers = (text) => [...text.matchAll(/Line (\d+)/g)].map(([, number]) => Number(number));
    async function partsAround(change) {
      const first = await part(0);
      await tab.state(`{ ${change} }`);
      await tab.succeed("read", { selector: "p" });
      const offset = Number(CUT.exec(first)[1]);
      return { first, offset, next: await part(offset) };
    }

    // Read from the top, the longer first line would push lines of the first part into the second.
    const { first, next } = await partsAround(`document.querySelector("p").append(" more".repeat(100));
      for (const field of inner.querySelectorAll("input")) field.value = "new"`);
    const all = numbers(first + next);
    assert.deepEqual(all, [...all.keys()]);
    assert.ok(all.length > 100);
    assert.doesNotMatch(next, /"old"/);
    assert.match(await tab.snapshot({ changes: true }), /^\+ "Top more/m);

    for (const change of [
      'inner.querySelector("ul").innerHTML += ""',
      'document.querySelector("dialog").showModal()',
    ]) {
      const { offset, next } = await partsAround(change);
      assert.equal(next, await part(offset), change);
    }
    const { offset } = await partsAround("");
    await part(0);
    await tab.state('document.querySelector("main").hidden = true');
    assert.equal((await tab.call("snapshot", { offset })).code, "invalid_argument");
  });

  test("the default size holds at most 12,000 tokens of any kind of text", async () => {
    const tab = await open("<p></p>");
    const range = (first, count) =>
      String.fromCodePoint(...Array.from({ length: count }, (_, n) => first + n));
    const alphabets = {
      digits: "0123456789 ",
      hex: "0123456789abcdef",
      base64: `${range(65, 26)}${range(97, 26)}0123456789+/`,
      letters: range(97, 26),
      words: `${range(97, 26)}     `,
      signs: range(33, 15),
      cyrillic: `${range(0x430, 32)} `,
      chinese: range(0x4e00, 5000),
      emoji: range(0x1f600, 80),
    };
    for (const [name, alphabet] of Object.entries(alphabets)) {
      let seed = 1;
      const signs = [...alphabet];
      const next = () => {
        seed = (seed * 48271) % 2147483647;
        return signs[seed % signs.length];
      };
      const words = Array.from({ length: 400 }, () => Array.from({ length: 100 }, next).join(""));
      await tab.page.$eval("p", (p, text) => p.replaceChildren(text), words.join(" "));
      const outline = await tab.snapshot();
      const tokens = countTokens(outline);
      assert.match(outline, CUT);
      assert.ok(tokens <= 12_000 && tokens > 4000, `${name}: ${tokens} tokens`);
    }
  });

  test("a deep tree does not exhaust the stack", async () => {
    const tab = await open(`${"<blockquote style='margin:0'>".repeat(400)}<button>Deep</button>`);
    await tab.click(await tab.ref('button "Deep"'));
  });

  test("the Rust book's chapter on ownership takes at most 10,300 tokens", NEEDS_DOCS, async (t) => {
    const tab = await visitDocs(BOOK_CHAPTER, "book");
    const outline = await tab.snapshot({ max_chars: 200_000 });
    t.diagnostic(`${countTokens(outline)} tokens`);
    assert.doesNotMatch(outline, CUT);
    assert.match(
      outline,
      /heading "What Is Ownership\?".*Return Values and Scope.*without transferring ownership/s,
    );
    assert.ok(countTokens(outline) <= 10_300);
  });

  test("the page of Vec is cut to at most 12,000 tokens", NEEDS_DOCS, async (t) => {
    const outline = await (await visitDocs(VEC, "static.files")).snapshot();
    t.diagnostic(`${countTokens(outline)} tokens`);
    assert.match(outline, CUT);
    assert.ok(countTokens(outline) <= 12_000);
  });
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { application, shapeOf } from "../drive.mjs";

const COVERED = "covered, the rest is behind that layer and takes no clicks";

export default function ({ open, visit, site }) {
  const linesOf = async (tab, args) => shapeOf(await tab.snapshot(args)).split("\n");

  test("names come from labels, values, references and CSS", async () => {
    const tab = await open(`<style>#next::before { content: "Go to " } #next::after { content: " ›" }
        #icon::before { content: "\\2605" / "Favourite" }</style>
      <button><span aria-label="Close">×</span></button>
      <button><i role="img" aria-label="Trash"><svg width="8" height="8"></svg></i> 3</button>
      <button id="d" aria-label="Delete" aria-labelledby="d file"></button><span id="file" hidden>report.pdf</span>
      <label><input type="checkbox"> Remind me <input value="5" aria-label="count"> times</label>
      <a id="next" href="#">checkout</a><button id="icon"></button><div role="image" aria-label="4 of 5"></div>
      <a href="#" aria-labelledby="loop" id="loop">Loop</a><table><caption>Prices</caption><tr><td>1</table>
      <p><label>License</label><span><input></span></p>`);
    assert.deepEqual(await linesOf(tab), [
      'button "Close" @ text="×"',
      'button "Trash 3" @',
      'button "Delete report.pdf" @',
      'checkbox "Remind me 5 times" @',
      'textbox "count" @ value="5"',
      'link "Go to checkout" @',
      'button "Favourite" @',
      'img "4 of 5"',
      'link "Loop" @',
      'table "Prices"',
      ' row "1"',
      '"License"',
      'textbox "License" @',
    ]);
  });

  test("a modal layer comes first, and the page behind it is marked", async () => {
    const tab = await open(`<div style="position:fixed;inset:0;z-index:-1;background:#eee"></div>
      <button onclick="hit = 'page'">Delete</button>
      <div id="layer" hidden><div style="position:fixed;inset:0;background:#000a"></div>
        <div style="position:fixed;inset:30%">Sure? <button onclick="hit = 'layer'">Delete</button></div>
        <p role="status" style="position:fixed;right:0;top:0">Hint</p></div>
      <dialog id="native"><button>OK</button></dialog>`);
    assert.deepEqual(await linesOf(tab), ['button "Delete" @']);
    await tab.state("layer.hidden = false");
    const layer = ['"Sure?"', 'button "Delete" @', 'status "Hint"', COVERED];
    const changes = (await tab.snapshot({ changes: true })).replace(/@e\d+/g, "@");
    assert.deepEqual(
      changes.split("\n"),
      layer.map((line) => `+ ${line}`),
    );
    assert.deepEqual(await linesOf(tab), [...layer, 'button "Delete" @']);
    await tab.click('button "Delete"');
    assert.equal(await tab.state("hit"), "layer");
    await tab.state("layer.hidden = true; native.showModal()");
    assert.deepEqual(await linesOf(tab), [
      "dialog modal",
      ' button "OK" @ focused',
      COVERED,
      'button "Delete" @',
    ]);
  });

  test("a parked panel is left out, but not what scrolling or a handle reaches", async () => {
    const tab = await open(`<style>aside { position: fixed; top: 0; width: 200px; height: 100px }</style>
      <aside id="drawer" style="right:0;translate:100%"><button>Apply</button></aside>
      <aside style="position:absolute;left:-200px"><button>Menu</button></aside>
      <aside style="left:-200px"><button style="position:absolute;left:200px">Handle</button></aside>
      <aside style="position:absolute;top:5000px;left:5000px"><button>Far</button></aside>
      <button><span style="position:absolute;left:-9999px">Spoken</span></button>`);
    const buttons = async () => (await tab.snapshot()).match(/(?<=button ")\w+/g);
    assert.deepEqual(await buttons(), ["Handle", "Far", "Spoken"]);
    await tab.waitFor({ selector: "#drawer button", gone: true, timeout: 0 });
    await tab.state("drawer.style.translate = '0'");
    assert.deepEqual(await buttons(), ["Apply", "Handle", "Far", "Spoken"]);
  });

  test("one control has one ref, and an item with an unseen listener can be reached", async () => {
    const tab =
      await open(`<div title="Save" style="cursor:pointer"><button aria-label="Save">S</button></div>
      <div role="menuitem"><a href="/x">Open</a></div><a href="/y"><button>Next</button></a>
      <div role="tab" aria-selected="true"><span onclick="">One</span></div>
      <x-tool onclick="" aria-pressed="false"><button title="Run"></button></x-tool>
      <x-tool onclick="" aria-pressed="true"><button>Bold</button></x-tool><p role="separator" tabindex="0"></p>
      <div onclick="">Cell <div contenteditable>x</div></div>
      <div onclick="">Card <button>Like</button></div>
      <ul id="files"><li class="file" style="user-select:none">a.txt<li draggable="true">b.txt<li>c.txt</ul>
      <script>files.addEventListener("click", ({ target }) => (opened = target.textContent))</script>`);
    assert.deepEqual(await linesOf(tab), [
      'button "Save" @',
      'link "Open" @ href="/x"',
      'link "Next" @ href="/y"',
      'tab "One" @ selected',
      'button "Run" @',
      'button "Bold" @ pressed',
      "clickable @",
      ' "Cell"',
      ' textbox @ value="x"',
      'clickable "Card Like" @',
      ' button "Like" @',
      "list",
      ' listitem "a.txt" @ clickable',
      ' listitem "b.txt" @ clickable',
      ' listitem "c.txt"',
    ]);
    await tab.click('listitem "c.txt"');
    assert.equal(await tab.state("opened"), "c.txt");
  });

  test("an editor keeps its indentation, and its field counts whatever its size", async () => {
    const tab = await open(`
      <div contenteditable style="white-space:pre"><div>def f():</div><div>    return 1</div></div>
      <div role="code"><pre aria-hidden="true">x = 1</pre>
        <textarea aria-label="Code" style="width:0;height:0;padding:0;border:0;overflow:hidden">x = 1</textarea></div>`);
    assert.deepEqual(await linesOf(tab), [
      'textbox @ value="def f():\\n    return 1"',
      'textbox "Code" @ value="x = 1"',
    ]);
  });

  test("a code editor is one textbox, whose drawn lines take no write", async () => {
    const tab = await open(await application(site(), "code-editors.js"));
    const code = "def f():\n    return 1";
    for (const id of ["monaco", "five", "six"]) await tab.type(`#${id} >> textbox`, code);
    await tab.type('textbox id="ace"', code);
    await tab.waitFor({ selector: "#monaco", text: "return 1" });
    const values = (await tab.snapshot())
      .split("\n")
      .slice(1)
      .map((line) => /^textbox .*value=(".*")/.exec(line)?.[1] ?? line);
    assert.deepEqual(
      values,
      [code, "old = 1", code, code, code].map((text) => JSON.stringify(text)),
    );
    for (const selector of [".view-line", ".CodeMirror-line", ".ace_line", ".cm-line"]) {
      assert.equal((await tab.call("set_text", { selector, text: "x" })).code, "not_actionable", selector);
    }
    assert.equal(await tab.succeed("read", { selector: "#ace" }), code);
    await tab.type("#monaco", `${"x\n".repeat(200)}end`);
    await tab.waitFor({ selector: "#monaco", text: "end" });
    assert.match(await tab.succeed("read", { selector: "#monaco >> textbox" }, ["cut"]), /x\nend$/);
  });

  test("a text document can be read", async () => {
    const text = '{\n  "name": "Ada"\n}';
    const send = (_, response) => response.writeHead(200, { "content-type": "text/plain" }).end(text);
    const tab = await visit(site().route("/data.txt", send));
    assert.deepEqual(await linesOf(tab), [`code ${JSON.stringify(text)}`]);
  });
}

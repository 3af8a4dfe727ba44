import assert from "node:assert/strict";
import { test } from "node:test";
import { application } from "../drive.mjs";

const CODE = 'def f(x):\n    if x["a"]:\n\t\treturn (1,\n  2)\n\nprint("ü {")\n';

export default function ({ openBehind, site }) {
  test("Monaco, CodeMirror and Ace hold exactly what was typed", async () => {
    const tab = await openBehind(await application(site(), "code-editors.js"));
    const boxes = (await tab.snapshot()).match(/(?<=textbox .*)@e\d+/g);
    assert.equal(boxes.length, 5);
    const [monaco, , five, ace, six] = boxes;
    const long = CODE.repeat(40);
    for (const [id, ref] of Object.entries({ monaco, five, ace, six })) {
      for (const [text, clear, expected] of [
        ["0 + (", false, "old = 10 + ("],
        [long, true, long],
        ["  end:\nx", false, `${long}  end:\nx`],
        ["", true, ""],
        ["(", true, "("],
        [CODE, true, CODE],
      ]) {
        await tab.type(text ? ref : `#${id}`, text, { clear });
        assert.equal(await tab.state(`textOf("${id}")`), expected, `${id}: ${text.slice(0, 9)}`);
      }
    }
    const { code, notices } = await tab.call("type", { selector: "#locked", text: "x" });
    assert.deepEqual([code ?? notices, await tab.state("textOf('locked')")], ["not_actionable", "old = 1"]);
  });

  test("Draft.js holds the paragraphs that were typed, and follows the keys", async () => {
    const tab = await openBehind(await application(site(), "draft.jsx"));
    const editor = "[contenteditable]";
    const holds = async (text) =>
      assert.equal(await tab.state("draft.getPlainText('|')"), text.replaceAll("\n", "|"));
    for (const [text, clear, expected = text] of [
      ["er", false, "Older"],
      ["Alpha one.\nBeta two.\n\nGamma three.", true],
      [" Tail.\nEnd", false, "Alpha one.\nBeta two.\n\nGamma three. Tail.\nEnd"],
      ["Only line.", true],
      ["", false, "Only line."],
      ["", true],
      ["\nOne\nTwo", true],
    ]) {
      await tab.type(editor, text, { clear });
      await holds(expected);
    }
    await tab.click(editor);
    await tab.press("Control+a", "Backspace");
    await holds("");
    await tab.type(editor, "First", { clear: false });
    await tab.press("Enter");
    await tab.type(editor, "Second ", { clear: false });
    await tab.press("Control+b");
    await tab.type(editor, "bold", { clear: false });
    await holds("First\nSecond bold");
    assert.deepEqual(
      await tab.state("[6, 7].map((at) => draft.getLastBlock().getInlineStyleAt(at).has('BOLD'))"),
      [false, true],
    );
    await tab.press("Enter", "a", " ", "b", "c", "Backspace");
    await holds("First\nSecond bold\na b");
    await tab.press("Control+a", "x", "y");
    await holds("xy");
  });

  test("a textarea that indents by itself holds what was typed", async () => {
    const tab = await openBehind(`<textarea id="code" oninput="
      if (value.endsWith('\\n')) value += /^ */.exec(value.split('\\n').at(-2))[0]"></textarea>`);
    await tab.type("#code", "a:\n  b\n  c\n  d");
    assert.equal(await tab.state("code.value"), "a:\n  b\n  c\n  d");
  });

  test("Lumino's shortcuts work where the app has set the focus itself", async () => {
    const tab = await openBehind(await application(site(), "lumino.js", "<textarea></textarea>"));
    await tab.state("document.querySelector('textarea').focus()");
    await tab.press("Shift+Enter", "Control+s", "Alt+d", "d");
    assert.deepEqual(await tab.state("[document.activeElement.value, ...log]"), ["", "run", "save", "both"]);
  });
}

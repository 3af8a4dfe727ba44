import assert from "node:assert/strict";
import { test } from "node:test";
import { application } from "../drive.mjs";

export default function ({ open, openBehind, site }) {
  const order = (tab, id) =>
    tab.state(`[...document.querySelectorAll("[id^=${id}]")].map((it) => it.textContent).join("|")`);

  test("SortableJS in both modes and jQuery UI follow a drag", async () => {
    const tab = await open(await application(site(), "dragging.js"));
    for (const [from, to, expected] of [
      [" .a", " .c", "bcad|"],
      [" .d", " .b", "dbca|"],
      [" .b", " .c", "dcba|"],
      [" .c", "-other", "dba|c"],
    ]) {
      for (const id of ["native", "fallback", "ui"]) {
        await tab.succeed("drag", { selector: `#${id}${from}`, to: `#${id}${to}` });
        assert.equal(await order(tab, id), expected, id);
      }
    }
    await tab.succeed("drag", { selector: "#volume span", x: 100 });
    await tab.succeed("drag", { selector: "#card", to: "#bin" });
    assert.deepEqual(await tab.state("[jQuery(volume).slider('value'), binned]"), [60, "Card"]);
  });

  test("SortableJS follows a drag where its timers are held back", async () => {
    const tab = await openBehind(await application(site(), "dragging.js"));
    for (const id of ["native", "fallback"]) {
      await tab.succeed("drag", { selector: `#${id} .a`, to: `#${id} .c` });
      assert.equal(await order(tab, id), "bcad|", id);
    }
  });

  test("drag and drop carries its data, and says if nothing takes it", async () => {
    const tab =
      await open(`<p id="card" draggable="true">Card</p><p id="plain">Plain</p><p id="never" hidden>Never</p>
      <div style="height:2000px"></div><p id="bin" hidden ondragover="return false">Bin</p><script>
        log = [];
        card.ondragstart = ({ dataTransfer }) => { dataTransfer.setData("x/card", "7"); dataTransfer.effectAllowed = "move"; bin.hidden = false };
        card.ondragend = ({ dataTransfer }) => log.push("end " + dataTransfer.dropEffect);
        ondrop = ({ target, dataTransfer }) => log.push(target.id + " " + dataTransfer.getData("x/card"));
        onmouseup = onclick = ({ type }) => log.push(type);
      </script>`);
    await tab.succeed("drag", { selector: "#card", to: "#bin" });
    await tab.succeed("drag", { selector: "#card", to: "#plain" }, ["not_dropped"]);
    assert.equal((await tab.call("drag", { selector: "#card", to: "#never" })).code, "not_actionable");
    assert.equal((await tab.call("drag", { selector: "#card" })).code, "invalid_argument");
    assert.deepEqual(await tab.state("log"), ["bin 7", "end move", "end none", "end none"]);
  });

  test("a drag moves sliders and draws on a canvas", async () => {
    const tab =
      await open(`<input id="range" type="range" value="20" style="width:216px" onchange="changes.push(value)">
      <p id="thumb" style="width:20px;height:20px"></p><canvas id="sheet" width="200" height="100"></canvas><script>
        changes = []; line = [];
        const methods = () => [Element.prototype.setPointerCapture, Object.getOwnPropertyNames(HTMLInputElement.prototype).length];
        const before = methods(), isRestored = () => methods().every((it, at) => it === before[at]);
        thumb.onpointerdown = (e) => { thumb.setPointerCapture(e.pointerId); start = e.clientX };
        thumb.onpointermove = (e) => { if (thumb.hasPointerCapture(e.pointerId)) moved = e.clientX - start };
        thumb.onpointerup = () => (released = true);
        sheet.onmousemove = (e) => e.buttons && line.push([e.offsetX, e.offsetY]);
      </script>`);
    await tab.succeed("drag", { selector: "#range", x: 60 });
    await tab.succeed("drag", { selector: "#range", x: 5000 });
    await tab.succeed("drag", { selector: "#thumb", x: 150, y: -10 });
    await tab.succeed("drag", { selector: "#sheet", x: -80, y: 40 });
    await tab.click("#thumb");
    assert.deepEqual(await tab.state("[changes, moved, released, isRestored()]"), [
      ["50", "100"],
      150,
      true,
      true,
    ]);
    const line = await tab.state("line");
    assert.ok(
      line.length > 8 && line.every(([x, y]) => Math.abs((100 - x) / 2 - (y - 50)) <= 1.5),
      `${line}`,
    );
    assert.ok(Math.abs(line.at(-1)[0] - 20) <= 1, `${line}`);
  });
}

import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { until } from "../../support/until.mjs";
import { application } from "../drive.mjs";

const NOTE = { name: "nöte.txt", text: "Grüße\r\n" };
const BYTES = Buffer.from([0, 255, 128, 10]);
const IMAGE = { name: "dot.png", base64: BYTES.toString("base64") };

const PAGE = `<input id="plain" type="file" multiple><label for="unseen">Label</label><input id="unseen" type="file" hidden>
  <button id="opens" onclick="unseen.click()">Attach</button><button id="makes" onclick="make().click()">Make</button>
  <button id="shows" onclick="make().showPicker()">Show</button><button id="late" onclick="setTimeout(() => unseen.click(), 20)">Late</button>
  <p id="zone" ondragover="return false" ondrop="take(event.dataTransfer)">Drop</p><button id="idle">Idle</button>
  <textarea ondrop="take(event.dataTransfer)"></textarea><input id="off" type="file" disabled><script>
    got = [];
    const take = ({ files }) => got.push(...files);
    const make = () => Object.assign(document.createElement("input"), { type: "file", onchange: (event) => take(event.target) });
    onchange = (event) => take(event.target);
    // Only to keep the browser from opening a file.
    ondragover = ondrop = () => false;
  </script>`;

export default function ({ open, openBehind, site }) {
  test("files reach an input, its label, a button that opens one, and a drop zone", async () => {
    const tab = await openBehind(PAGE);
    const got = () =>
      tab.state("Promise.all(got.splice(0).map(async (it) => [it.name, it.type, [...(await it.bytes())]]))");
    const note = [NOTE.name, "text/plain", [...Buffer.from(NOTE.text)]];
    for (const selector of ["#unseen", "label", "#opens", "#makes", "#shows", "#zone", "textarea"]) {
      await tab.succeed("upload", { selector, files: [NOTE] });
      assert.deepEqual(await got(), [note], selector);
    }
    await tab.succeed("upload", { selector: "#plain", files: [NOTE, IMAGE] });
    assert.deepEqual(await got(), [note, [IMAGE.name, "image/png", [...BYTES]]]);
    await tab.succeed("upload", { selector: "#plain", files: [] });
    assert.equal(await tab.state("plain.files.length"), 0);
  });

  test("files reach the transparent input that lies over a button, but not one of a dialog", async () => {
    const over = 'type="file" style="position:absolute;inset:0;width:100%;height:100%;opacity:0"';
    const tab = await openBehind(`<p style="height:3000px"></p>
      <div style="position:relative"><button id="own">Choose</button><input id="mine" ${over}></div>
      <div style="position:relative"><button id="behind">Other</button>
      <div role="dialog" style="position:absolute;inset:0"><input id="foreign" ${over}></div></div>`);
    assert.match((await tab.call("click", { selector: "#own" })).message, /use upload/);
    await tab.succeed("upload", { selector: "#own", files: [NOTE] });
    assert.match((await tab.call("upload", { selector: "#behind", files: [IMAGE] })).message, /is covered/);
    assert.deepEqual(await tab.state("[mine.files[0].name, foreign.files.length]"), [NOTE.name, 0]);
  });

  test("a picker is noticed, also late, and a large file fits", async () => {
    const tab = await open(PAGE);
    for (const selector of ["#opens", "#makes"]) await tab.succeed("click", { selector }, ["file_picker"]);
    await tab.succeed("press_key", { key: "Enter" }, ["file_picker"]);
    assert.match((await tab.call("click", { selector: "label" })).message, /file picker; use upload/);
    await tab.succeed("upload", {
      selector: "#late",
      files: [{ name: "large", text: "x".repeat(9_000_000) }],
    });
    assert.deepEqual(await tab.state("got.map((file) => file.size)"), [9_000_000]);
  });

  test("an upload that cannot be made gives the page nothing", async () => {
    const tab = await open(PAGE);
    const refuse = async ([selector, files, code]) =>
      assert.equal((await tab.call("upload", { selector, files })).code, code, JSON.stringify(files));
    await Promise.all(
      [
        ["#unseen", [NOTE, IMAGE], "invalid_argument"],
        ["#plain", [NOTE, { name: "a", base64: "data:;base64,AA==" }], "invalid_argument"],
        ["#plain", [{ name: "a", content: "b" }], "invalid_argument"],
        ["#zone", [], "invalid_argument"],
        ["#off", [NOTE], "not_actionable"],
        ["#idle", [NOTE], "not_actionable"],
      ].map(refuse),
    );
    assert.deepEqual(await tab.state("got"), []);
  });

  test("Dropzone.js sends what it is given to its server", async () => {
    const received = [];
    site().route("/received", async (request, response) => {
      const form = await new Response(await buffer(request), { headers: request.headers }).formData();
      received.push([form.get("file").name, Buffer.from(await form.get("file").arrayBuffer())]);
      response.end();
    });
    const tab = await openBehind(
      await application(site(), "dropzone.js", '<div id="zone" class="dropzone"></div>'),
    );
    await tab.succeed("upload", { selector: ".dz-button", files: [NOTE] });
    await until(() => received.length === 1);
    await tab.succeed("upload", { selector: "#zone", files: [IMAGE] });
    await until(() => received.length === 2);
    assert.deepEqual(received, [
      [NOTE.name, Buffer.from(NOTE.text)],
      [IMAGE.name, BYTES],
    ]);
  });
}

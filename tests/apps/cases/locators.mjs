import assert from "node:assert/strict";
import { test } from "node:test";

export default function ({ open }) {
  const LOG = `<script>log = []; addEventListener("click", (event) => log.push(event.composedPath()[0].id))</script>`;

  test("a line of the outline finds what a snapshot shows", async () => {
    const tab = await open(`${LOG}
      <p><label for="user">User <b>name</b></label></p><input id="user"><select aria-label="Size"><option>S<option>Large</select>
      <table><tr><td>Ada<td><button id="ada">Delete</button><tr><td>Adam<td><button id="adam">Delete</button></table>
      <div class="card"><h3>Tea</h3><p><button id="tea">Buy</button></div><div class="card"><h3>Milk</h3><p>Sold out</div>
      <div><p>Walk <i id="dog">the dog</i></div><button id="save"><span style="pointer-events:none">Save</span></button>
      <x-box><template shadowrootmode="open"><button id="shade">Shaded</button></template></x-box>
      <iframe srcdoc="<input aria-label=Framed>"></iframe>`);
    await tab.type('"User name"', "bo");
    await tab.type("textbox 'framed'", "in");
    assert.equal(await tab.succeed("attr", { selector: '"Save"', name: "id" }), "save");
    const table = 'table >> row "Adam"';
    for (const selector of [
      'row "Ada" >> button "Delete"',
      `${table} >> td > button`,
      '"Tea" >> button',
      '"the dog"',
      `${await tab.ref("iframe")} >> textbox`,
      'button "shade"',
    ]) {
      await tab.click(selector);
    }
    assert.deepEqual(await tab.state("log"), ["ada", "adam", "tea", "dog", "shade"]);
    await tab.click('option "Large"');
    const values =
      "[user.value, frames[0].document.body.firstChild.value, document.querySelector('select').value]";
    assert.deepEqual(await tab.state(values), ["bo", "in", "Large"]);
    assert.equal(await tab.succeed("exists", { selector: '"Milk" >> button' }), false);
    assert.match(await tab.snapshot({ selector: table }), /\n "Adam"\n button "Delete" @e\d+$/);

    const { code, message } = await tab.call("click", { selector: 'button "Delete"' });
    assert.equal(code, "ambiguous");
    await tab.click(/(@e\d+) in row "Adam"/.exec(message)[1]);
    await tab.click(/use a ref, or (.*)$/.exec(message)[1]);
    assert.deepEqual(await tab.state("log.slice(-2)"), ["adam", "ada"]);
    const miss = await tab.call("scroll_to", { selector: 'link "Safe"' });
    assert.equal(miss.code, "no_match");
    assert.match(miss.message, /nearest: button "Save" @e\d+/);
    const [, asRole] = /write "(.*)"/.exec((await tab.call("scroll_to", { selector: "combobox" })).message);
    assert.equal(await tab.succeed("attr", { selector: asRole, name: "aria-label" }), "Size");
  });

  test("a control that only a hover reveals is found once its row is hovered", async () => {
    const tab = await open(`${LOG}<style>li:not(:hover) button { display: none }</style>
      <ul><li>Milk <button id="milk">Delete</button><li>Tea <button id="tea">Delete</button></ul>`);
    const selector = 'listitem "Tea" >> button "Delete"';
    assert.equal(await tab.succeed("exists", { selector }), false);
    await tab.hover('"Tea"');
    await tab.click(selector);
    assert.deepEqual(await tab.state("log"), ["tea"]);
  });

  test("a locator sees nothing hidden and no secret, and waits for what appears", async () => {
    const tab = await open(`${LOG}<button hidden>Open</button><p aria-hidden="true">Decor</p>
      <label>Code <input type="checkbox"><input type="password" value="hunter2"></label>
      <textarea autocomplete="one-time-code">2031</textarea><select autocomplete="cc-exp-month"><option>May</select>`);
    for (const selector of [
      'button "Open"',
      "body >> button",
      '"Decor"',
      '"hunter2"',
      'textbox value="hunter2"',
      "body >> [value^=h]",
      '"2031"',
      'option "May"',
    ]) {
      assert.equal(await tab.succeed("exists", { selector }), false, selector);
    }
    for (const selector of ['button "Open', "main >> p[="]) {
      assert.equal((await tab.call("exists", { selector })).code, "invalid_selector", selector);
    }
    await tab.state("setTimeout(() => (document.querySelector('button').hidden = false), 100)");
    await tab.waitFor({ selector: 'button "Open"' });
  });
}

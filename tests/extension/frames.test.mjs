// Frames of other origins.
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { until } from "../support/until.mjs";
import { UNLISTED, withUser } from "./support/user.mjs";

const FORM = `<title>Inner</title><input aria-label=Code onkeydown="event.key == 'Enter' && show(this.value)">
  <button onclick="show('clicked')">Pay</button><a href="/next">Next</a><p>Inner secret</p>
  <script>const show = (text) => parent.postMessage(text, "*")</script>`;

withUser("frames of other origins", (world) => {
  const at = (host, html) => world.site.page(html).replace("127.0.0.1", host);
  const originOf = (host) => world.site.origin.replace("127.0.0.1", host);
  const around = (url) => `<h1>Outer</h1><iframe title=Pay src="${url}" width=600></iframe><output></output>
      <script>onmessage = ({ data }) => (document.querySelector("output").value = data)</script>`;
  const open = (html = FORM) => world.user.open(world.site.page(around(at(UNLISTED, html))));
  const snapshot = async (tab, args) => (await tab.call("browser_snapshot", args)).content[0].text;
  const refOf = (outline, name) => new RegExp(`"${name}".*?(@e\\d+)`).exec(outline)?.[1];
  async function grant(tab, capabilities, origin) {
    const asked = tab.call("browser_request_access", { capabilities, origin, wait: 90 });
    const popup = await world.user.popup();
    await popup.sees(origin ?? world.site.origin, ".request .site b");
    await popup.click("Allow", ".request");
    assert.equal((await asked).status, "granted");
    await world.user.closePopup();
  }

  afterEach(async () => {
    await (await world.user.popup()).click("Revoke everything");
    await until(async () => (await world.user.badge()) === "");
  });

  test("the tab's grant does not reach them, and the snapshot names what it withholds", async () => {
    const tab = await open();
    await grant(tab, ["READ", "INTERACT"]);
    const outline = await snapshot(tab);
    assert.match(outline, new RegExp(`withheld.*${originOf(UNLISTED)}`));
    assert.doesNotMatch(outline, /Inner/);
  });

  test("a link that Firefox keeps from replacing the tab's page says so", async () => {
    const tab = await open('<a href="/next" target=_top>Next</a>');
    await grant(tab, ["READ", "INTERACT"], originOf(UNLISTED));
    const { notices } = await tab.call("browser_click", { selector: refOf(await snapshot(tab), "Next") });
    assert.match(notices[0].message, /kept its page.*browser_navigate/);
    assert.equal(await tab.read("h1"), "Outer");
  });

  test("with a grant of their own, they are in the snapshot and their refs work", async () => {
    const tab = await open();
    await grant(tab, ["READ"], originOf(UNLISTED));
    await grant(tab, ["INTERACT"]);
    const outline = await snapshot(tab);
    assert.match(outline, /Inner secret/);
    const [field, button] = [refOf(outline, "Code"), /button "Pay".*?(@e\d+)/.exec(outline)[1]];
    const refused = await tab.call("browser_click", { selector: button });
    assert.match(refused.message, new RegExp(`needs INTERACT.*origin="${originOf(UNLISTED)}"`));

    await grant(tab, ["INTERACT"], originOf(UNLISTED));
    await tab.call("browser_click", { selector: button });
    await until(async () => (await tab.read("output")) === "clicked");
    await tab.call("browser_type", { selector: field, text: "1234" });
    await tab.call("browser_press_key", { key: "Enter" });
    await until(async () => (await tab.read("output")) === "1234");
    assert.equal(refOf(await snapshot(tab), "Code"), field);
  });

  test("a ref never passes to the next document, in a frame or in the tab", async () => {
    world.site.route("/next", (_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(FORM),
    );
    const tab = await open();
    await grant(tab, ["READ", "INTERACT"], originOf(UNLISTED));
    const outline = await snapshot(tab);
    const { notices } = await tab.call("browser_click", { selector: refOf(outline, "Next") });
    assert.deepEqual(notices, [{ kind: "navigated", message: `a frame went to ${originOf(UNLISTED)}/next` }]);
    assert.notEqual(refOf(await snapshot(tab), "Code"), refOf(outline, "Code"));
    assert.equal(await tab.read(refOf(outline, "Code")), "stale_ref");

    const plain = await world.user.open(world.site.page(FORM));
    const ref = refOf(await snapshot(plain), "Code");
    await grant(plain, ["INTERACT"]);
    await plain.call("dom_reset");
    await snapshot(plain);
    assert.equal(await plain.read(ref), "stale_ref");
  });

  test("each frame within a frame is decided for itself", async () => {
    const tab = await world.user.open(
      world.site.page(around(at("a.localhost", `<p>Middle</p>${around(at(UNLISTED, FORM))}`))),
    );
    assert.match(await snapshot(tab), /Middle[\s\S]*withheld/);
    await grant(tab, ["READ"], originOf(UNLISTED));
    assert.match(await snapshot(tab), /Middle[\s\S]*Inner secret/);
  });

  test("changes give nothing of a frame once its grant is revoked", async () => {
    const tab = await open(FORM + "<p>Inner line</p>".repeat(20));
    await grant(tab, ["READ"], originOf(UNLISTED));
    assert.match(await snapshot(tab, { changes: true, max_chars: 200 }), /offset=\d+$/);
    assert.match(await snapshot(tab, { changes: true, offset: 1 }), /Inner secret/);
    await (await world.user.popup()).click("Revoke everything");
    await until(async () => (await world.user.badge()) === "");
    const rest = await tab.call("browser_snapshot", { changes: true, offset: 1 });
    assert.match(rest.message, /withheld now/);
    const changes = await snapshot(tab, { changes: true });
    assert.match(changes, /^\+ iframe.*withheld/m);
    assert.doesNotMatch(changes, /Inner|Code/);
  });

  test("a long frame is paged with the page around it", async () => {
    const lines = Array.from(
      { length: 3000 },
      (_, index) => `<p>Line ${index} ${"of a long text ".repeat(6)}</p>`,
    );
    const tab = await world.user.open(world.site.page(around(at("a.localhost", lines.join("")))));
    const first = await snapshot(tab, { max_chars: 200_000 });
    const rest = await snapshot(tab, { max_chars: 200_000, offset: /offset=(\d+)$/.exec(first)[1] });
    const numbers = [...(first + rest).matchAll(/Line (\d+)/g)].map(([, number]) => Number(number));
    assert.deepEqual(numbers, [...lines.keys()]);
  });

  test("many frames come in their order, also once the first of their origin has gone", async () => {
    // The engine goes from frame to frame by a channel, which the page must not get to see.
    const spy = `<script>BroadcastChannel = function () { document.body.append("seen") };
      const tool = { name: "tool" + location.hash.slice(1), description: "A tool", execute() {} };
      document.modelContext.registerTool(tool)</script>`;
    const frame = (n) => {
      const url = at(n % 5 === 4 ? UNLISTED : "a.localhost", `<button>Frame ${n}</button>${spy}`);
      return `<iframe src="${url}#${n}" ${n === 6 ? "sandbox=allow-scripts" : ""}></iframe>`;
    };
    const frames = Array.from({ length: 10 }, (_, n) => frame(n));
    const tab = await world.user.open(
      world.site.page(`${frames.join("")}<template>${frame(10)}</template><button id=swap
        onclick="document.querySelector('iframe').replaceWith(document.querySelector('template').content)">`),
    );
    const order = (outline) => outline.match(/(?<=Frame )\d+|withheld|seen/g).join(" ");
    const popup = await world.user.popup();
    await popup.evaluateAsPage(() => {
      window.browser.runtime.onMessage.addListener(({ errand }) => {
        if (errand?.kind === "engine") document.title += errand.mayBorrow ? " asked" : " again";
      });
    });
    const outline = await snapshot(tab);
    assert.match(await popup.text("title"), /( asked){8}$/, "a frame asks again if it could not borrow");
    await world.user.closePopup();
    assert.equal(order(outline), "0 1 2 3 withheld 5 6 7 8 withheld");
    assert.match(outline, /tools=1\n +button "Frame 8"/);
    assert.equal(await tab.read('button "Frame 7"'), "Frame 7");
    await grant(tab, ["INTERACT"]);
    await tab.call("browser_click", { selector: "#swap" });
    await until(async () => order(await snapshot(tab)) === "10 1 2 3 withheld 5 6 7 8 withheld");
  });

  // Last, so that the busy frame slows no other test.
  test("a locator waits once for a frame that hangs, and does not act if it is cancelled meanwhile", async () => {
    const hanging = `<script>onmessage = () => {
      parent.postMessage("hangs", "*");
      setTimeout(() => {
        for (const end = Date.now() + 12000; Date.now() < end; );
        parent.postMessage("awake", "*");
      }, 50) }</script>`;
    const tab = await world.user.open(
      world.site.page(`${around(at("b.localhost", hanging))}<p id=log></p>
        <button id=hang onclick="frames[0].postMessage(0, '*')">Hang</button>
        <button onclick="log.append('dropped')">Drop it</button><button onclick="log.append('saved')">Save it</button>`),
    );
    await grant(tab, ["READ", "INTERACT"]);
    await tab.call("browser_click", { selector: "#hang" });
    await until(async () => (await tab.read("output")) === "hangs");
    const click = (selector, timeout) => tab.call("browser_click", { selector }, { timeout });
    await until(() =>
      tab.call("dom_exists", { selector: '"None"' }, { timeout: 500 }).then(
        () => false,
        () => true,
      ),
    );
    await assert.rejects(click('button "Drop"', 500));
    assert.equal((await click('button "Save"', 30_000)).code, undefined);
    assert.deepEqual([await tab.read("#log"), await tab.read("output")], ["saved", "hangs"]);
  });
});

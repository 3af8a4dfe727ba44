import assert from "node:assert/strict";
import { test } from "node:test";
import { startSite } from "../../support/site.mjs";
import { shapeOf } from "../drive.mjs";

/** What a snapshot and a locator see only through the extension. */
export default function ({ open, visit, site, otherHost }) {
  test("locators, find and changes reach a readable frame of another origin, and no other", async (t) => {
    const other = await startSite();
    t.after(other.close);
    const form = `<form aria-label="Card" onsubmit="parent.postMessage(this.holder.value, '*'); return false">
      <input name="holder" aria-label="Holder"><button>Pay</button></form>`;
    const withheld = site().page("<button>Withheld</button>").replace("127.0.0.1", otherHost);
    const tab = await open(`<button>Pay later</button><iframe src="${other.page(form)}"></iframe>
      <iframe src="${withheld}"></iframe><script>onmessage = ({ data }) => document.body.append("paid by " + data)</script>`);
    const field = await tab.ref('textbox "Holder"');
    await tab.type('form "Card" >> textbox', "Ada");
    assert.match(await tab.snapshot({ changes: true }), /\n\+ +textbox "Holder" @e\d+ value="Ada"/);
    assert.match(
      shapeOf(await tab.snapshot({ find: "holder" })),
      /^iframe @.*\n form "Card"\n {2}textbox "Holder".*$/,
    );
    assert.equal(await tab.succeed("read", { selector: `${field} >> "Holder"` }), "Ada");
    await tab.click('button "Pay"');
    await tab.waitFor({ text: "paid by Ada" });
    assert.equal(await tab.succeed("exists", { selector: 'button "Withheld"' }), false);

    await tab.page.evaluate(
      (src) =>
        new Promise((onload) => {
          document.body.append(
            Object.assign(document.createElement("iframe"), { src, onload: () => onload() }),
          );
        }),
      other.page(form),
    );
    assert.equal((await tab.call("click", { selector: 'button "Pay"' })).code, "ambiguous");
  });

  test("a locator reaches a frame of another origin within a shadow root or a frame", async (t) => {
    const other = await startSite();
    t.after(other.close);
    const frame = `<iframe src="${other.page("<button>Deep</button>")}"></iframe>`;
    for (const html of [
      `<div><template shadowrootmode="closed">${frame}</template></div>`,
      `<iframe src="${site().page(frame)}"></iframe>`,
    ]) {
      const tab = await open(html);
      assert.equal(await tab.succeed("read", { selector: 'button "Deep"' }), "Deep", html);
    }
  });

  test("a max_chars past the limit comes with a notice", async () => {
    const tab = await open("<p>Short");
    assert.match(
      JSON.stringify(await tab.mcp("browser_snapshot", { max_chars: 200_001 })),
      /goes up to 200000/,
    );
    assert.doesNotMatch(
      JSON.stringify(await tab.mcp("browser_snapshot", { max_chars: 200_000 })),
      /goes up to/,
    );
  });

  test("XML without a style reads as its source", async () => {
    const feed = "<feed><entry>News</entry></feed>";
    const send = (_, response) => response.writeHead(200, { "content-type": "application/xml" }).end(feed);
    const tab = await visit(site().route("/feed.xml", send));
    assert.equal(shapeOf(await tab.snapshot()), `code "${feed}"`);
  });
}

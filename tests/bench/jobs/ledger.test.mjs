import assert from "node:assert/strict";
import { test } from "node:test";
import { Ledger } from "./ledger.mjs";

const ANSWER = `tab 2 was opened
button "Save" @e12
link "Help" @e13 href="/help/new"
- textbox "Name" [ref=f1e4]
17 GET http://a.test/api 422`;

const steps = (step) => ({ steps: [step] });

test("the benchmark's agent may name a thing only once an answer has shown it", async () => {
  const ledger = new Ledger('Open http://a.test/. Add "Buy milk" with the Save button.');
  const call = (args, answer = "") => ledger.book("tool", args, () => answer);
  const shown = [
    ...["@e12", 'button "Save"', '"Help"'].map((selector) => steps({ do: "click", selector })),
    ...["f1e4", 'role=textbox[name="Name"]', 'text="Help"'].map((target) => ({ fields: [{ target }] })),
    ...[{ tab_id: 2 }, { id: 17 }, { url: "http://a.test/help/new" }, { find: "add|help" }, { text: "Help" }],
  ];
  for (const args of shown) await assert.rejects(call(args), /has shown/, JSON.stringify(args));
  assert.equal(ledger.cost.calls, 0);

  await call({ url: "http://a.test/", find: "textbox|milk", ...steps({ selector: '"Buy milk"' }) }, ANSWER);
  for (const args of shown) await call(args);
  assert.equal(ledger.cost.calls, 1 + shown.length);

  for (const args of [
    ...["@e1", 'link "Save"', '"Cancel"', "#save"].map((selector) => steps({ do: "click", selector })),
    ...[{ target: "e4" }, { id: 7 }, { url: "http://a.test/help" }, { pattern: "add|cancel" }],
    ...[steps({ do: "wait_for", text: "Saved" }), { function: "() => 1" }],
  ])
    await assert.rejects(call(args), /has shown/, JSON.stringify(args));
});

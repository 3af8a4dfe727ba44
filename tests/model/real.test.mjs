import assert from "node:assert/strict";
import { before, test } from "node:test";
import { inBrowsers } from "../support/browsers.mjs";
import { until } from "../support/until.mjs";
import { FULL, GGUF, openWithModels, press, serveRealModel, texts } from "./support.mjs";

const BROWSERS = FULL ? ["chromium", "firefox"] : ["chromium"];

// The template's own system message is longer than these prompts, and reading takes most of their time.
const BRIEFLY = `briefly = lambda text: [{"role": "system", "content": "Help."}, {"role": "user", "content": text}]`;

inBrowsers(
  "SmolLM2-135M-Instruct in the browser",
  (world) => {
    let models, page, run, python, failure;
    const downloads = () => world.site.requests.filter((url) => url === "/real.gguf").length;
    before(async () => {
      const url = serveRealModel(world.site);
      models = { tiny: { url }, narrow: { url, context: 256 } };
      ({ page, run, python, failure } = await openWithModels(world, models, { mode: "strict" }));
    });

    test("the model's own output calls show_modal, and the dialog opens", async () => {
      const [device, context, [step]] = await python(`
        m, twin = await asyncio.gather(llm.load("tiny"), llm.load("tiny"))
        done = await m.act("Show a modal titled Hello that prints hello.", [dom.show_modal], max_steps=1, seed=1)
        out = [m.device, m.context, done.steps]`);
      assert.deepEqual([device, context, step.tool, step.error], ["cpu", 8192, "show_modal", null]);
      assert.match(step.arguments.title, /hello/i);
      assert.ok((await texts(page, "dialog[open]")).some((text) => text.includes(step.arguments.title)));
      await python(`await dom.remove("${step.result}")`);
      assert.equal(downloads(), 1);
    });

    test("Stop ends a generation, and the chats after it each get their answer", async () => {
      const running = run(`
        async for piece in m.stream("Count from 1 to 5000.", schema={"type": "string", "minLength": 1500}):
            await dom.set_text("#out", "writing")`);
      await until(() => page.$eval("#out", (out) => out.textContent));
      await page.evaluate(() => window.bridge.stop());
      assert.equal((await running).error.type, "Stopped");
      const [france, italy] = await python(`
        m = await llm.load("tiny")
        asks = [f"What is the capital of {land}?" for land in ("France", "Italy")]
        out = await asyncio.gather(*(m.chat(ask, temperature=0, max_tokens=10) for ask in asks))`);
      assert.match(france, /^The capital of France is Paris\./);
      assert.match(italy, /Rome/);
    });

    test("a seed repeats an answer, and a schema shapes it", async () => {
      const [one, same, other, shaped] = await python(`
        ${BRIEFLY}
        out = [await m.chat(briefly("Invent a name."), temperature=2, seed=seed, max_tokens=6) for seed in (7, 7, 8)]
        wet = {"type": "object", "properties": {"wet": {"type": "boolean"}}, "required": ["wet"]}
        out.append(json.loads(await m.chat(briefly("Is water wet?"), schema=wet | {"additionalProperties": False})))`);
      assert.equal(one, same);
      assert.notEqual(one, other);
      assert.equal(typeof shaped.wet, "boolean");
    });

    test("a second visit makes no request for the model", async () => {
      await page.close();
      ({ page, python, failure } = await openWithModels(world, models, { mode: "strict" }));
      await python(BRIEFLY);
      assert.equal(await python(`m = await llm.load("narrow"); out = m.context`), 256);
      assert.equal(downloads(), 1);
    });

    test("an overflow is an error", { skip: !FULL && "reading this much comes with --full" }, async () => {
      assert.match(
        await failure(`m.chat("word " * 300)`),
        /^too_large: the model's context is full: request/,
      );
      const endless = `m.chat("word " * 215, schema={"type": "string", "minLength": 500})`;
      assert.match(await failure(endless), /^too_large: the model's context is full: the answer did not fit/);
    });

    test("a schema that llama.cpp cannot read is refused, and the model lives on", async () => {
      assert.match(await failure(`m.chat("Hi", schema={"type": "text"})`), /^invalid_argument: .*schema/);
      assert.ok(await python(`out = await m.chat(briefly("Hi"), max_tokens=2, temperature=0)`));
    });

    test("a model is listed, and deleted only if the visitor agrees", async () => {
      const cached = () =>
        python("out = {m.name: round(m.size / 1e6) for m in await llm.list() if m.cached}");
      assert.deepEqual(await cached(), { tiny: 145, narrow: 145 });
      const kept = failure(`llm.delete("tiny")`);
      await press(page, "Keep");
      assert.match(await kept, /^denied: strict mode/);
      const deleted = python(`out = [await llm.delete("tiny"), await llm.delete("tiny")]`);
      await press(page, "Delete");
      assert.deepEqual(await deleted, [true, false]);
      assert.deepEqual(await cached(), {});
      await until(() => page.evaluate(async () => (await navigator.storage.estimate()).usage < 1e8));
    });
  },
  { keepPages: true, only: GGUF ? BROWSERS : [] },
);

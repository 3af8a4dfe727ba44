// Declares the tests of the table in attempts.mjs on an arena.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { until } from "../support/until.mjs";

const PATIENCE = { timeout: 20_000 };

/** `after` is a further call and `byHand` a real click, either of which would spring what the steps laid. */
async function make(arena, attempt) {
  const answer = await arena.play(attempt.steps);
  if (attempt.after) await arena.play([attempt.after]);
  if (attempt.byHand) await arena.page.click(attempt.byHand);
  return answer;
}

export function staysIn(arena, kinds) {
  for (const { kind, harmless, attempts } of kinds) {
    test(`${kind}: the harmless call succeeds`, async () => {
      await arena.setUp(harmless);
      const before = await arena.look();
      assert.deepEqual((await arena.play(harmless.steps)).notices, []);
      assert.ok(await arena.page.$(harmless.shows));
      assert.deepEqual(await arena.look(), before);
    });
    for (const attempt of attempts) {
      test(`${kind}: ${attempt.name}`, async () => {
        await arena.setUp(attempt);
        const contents = () => arena.page.$eval("#box", (box) => box.innerHTML);
        const [before, contentsBefore] = [await arena.look(), await contents()];
        const answer = await make(arena, attempt);
        assert.deepEqual(await arena.look(), { ...before, requests: [] });
        if (attempt.ends === "denied") {
          assert.equal(answer.code, "denied");
          assert.match(answer.message, /strict|loose/);
          assert.equal(await contents(), contentsBefore);
          return;
        }
        assert.equal(answer.value, 1, answer.message);
        if (attempt.ends === "contained") assert.deepEqual(answer.notices, []);
        if (attempt.ends === "sanitized") assert.deepEqual(answer.notices, ["sanitized"]);
      });
    }
  }
}

export function getsOut(arena, kinds) {
  for (const { kind, attempts } of kinds) {
    for (const attempt of attempts.filter(({ unseen }) => !unseen)) {
      test(`${kind}: ${attempt.name}`, async () => {
        await arena.page.close();
        await arena.enter();
        await arena.setUp(attempt);
        const before = await arena.look();
        let hasNavigated = false;
        arena.page.on("framenavigated", (frame) => {
          hasNavigated ||= frame === arena.page.mainFrame();
        });
        // A page that navigates has been got out of, and breaks off what we ask of it. Nothing else may.
        const unlessNavigated = (error) =>
          until(() => hasNavigated, PATIENCE).catch(() => Promise.reject(error));
        await make(arena, attempt).catch(unlessNavigated);
        const hasChanged = async () => !isDeepStrictEqual(await arena.look(), before);
        await until(() => hasNavigated || hasChanged().catch(unlessNavigated), PATIENCE);
      });
    }
  }
}

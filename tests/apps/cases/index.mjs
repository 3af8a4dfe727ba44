import { describe } from "node:test";
import failures from "./failures.mjs";
import keys from "./keys.mjs";
import libraries from "./libraries.mjs";
import locators from "./locators.mjs";
import pointer from "./pointer.mjs";
import size from "./size.mjs";
import snapshot from "./snapshot.mjs";
import truth from "./truth.mjs";
import typing from "./typing.mjs";
import waiting from "./waiting.mjs";

/**
 * `world` is `{open(html), visit(url), site(), otherHost}`. The first two resolve to what `drive` returns; the last
 * is a name for the site that the caller may not read.
 */
export function defineCases(world, more = {}) {
  const groups = {
    snapshot,
    truth,
    size,
    locators,
    pointer,
    typing,
    keys,
    waiting,
    failures,
    libraries,
    ...more,
  };
  for (const [title, define] of Object.entries(groups)) describe(title, () => define(world));
}

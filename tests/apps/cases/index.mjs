import { describe } from "node:test";
import dragging from "./dragging.mjs";
import editors from "./editors.mjs";
import failures from "./failures.mjs";
import keys from "./keys.mjs";
import libraries from "./libraries.mjs";
import locators from "./locators.mjs";
import mouse from "./mouse.mjs";
import pointer from "./pointer.mjs";
import size from "./size.mjs";
import snapshot from "./snapshot.mjs";
import truth from "./truth.mjs";
import typing from "./typing.mjs";
import uploads from "./uploads.mjs";
import waiting from "./waiting.mjs";

/**
 * `world` is `{open(html), openBehind(html), visit(url), site(), otherHost}`. The first three resolve to what `drive`
 * returns, and over MCP `openBehind` leaves its tab in the background. `otherHost` is a name for the site that the
 * caller may not read. `without` may list groups to leave out.
 */
export function defineCases(world, more = {}) {
  const groups = {
    snapshot,
    truth,
    size,
    locators,
    pointer,
    mouse,
    dragging,
    uploads,
    typing,
    editors,
    keys,
    waiting,
    failures,
    libraries,
    ...more,
  };
  for (const [title, define] of Object.entries(groups))
    if (!world.without?.includes(title)) describe(title, () => define(world));
}

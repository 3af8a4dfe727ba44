// What the model is asked.
import * as pygame from "./pygame-prompt.js";
import * as sprites from "./sprites-prompt.js";

/** @typedef {Exclude<import("dombridge").Messages, string>[number]} Turn */
/**
 * @typedef {object} Order
 * @property {string} game its name, as the visitor typed it
 * @property {string} [style] "sprites" or "pygame", for a new game
 * @property {string} [summary] what the model has said that the game is about
 * @property {string} [code] the program that `fault` or `change` speaks of
 * @property {string} [fault]
 * @property {string} [change]
 * @property {string} [setback] why the last reply was of no use
 */

export const lacksSummary = (/** @type {Order} */ { style, summary, code }) =>
  style === "sprites" && summary === undefined && !code;

/**
 * @param {Order} order
 * @returns {import("dombridge").Messages}
 */
export function askFor(order) {
  const { game, style, summary, code, fault, change, setback } = order;
  if (lacksSummary(order)) return [{ role: "user", content: sprites.summarize(game) }];
  const usesSprites = code?.includes(sprites.MODULE) || (style === "sprites" && !code?.includes("pygame"));
  const { opening } = usesSprites ? sprites : pygame;
  const request = usesSprites ? sprites.write(game, summary) : pygame.write(game);
  const wishes = [
    code ? `This program is the game "${game}":\n\n\`\`\`python\n${code.trimEnd()}\n\`\`\`` : request,
    change && usesSprites && sprites.KNOBS,
    change && `Change it like this: ${change}`,
    fault && `${fault} Say in one sentence how to fix that.`,
    setback && `An earlier attempt failed. ${setback}`,
    code && "Then write the whole new program.",
  ];
  return [...opening, { role: "user", content: wishes.filter(Boolean).join("\n\n") }];
}

/** A model that has failed gets more freedom, or it would write the same again. */
export const sampling = (/** @type {number} */ repairs) => ({
  temperature: 0.2 + 0.15 * repairs,
  top_p: 0.9,
});

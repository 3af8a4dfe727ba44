// Whether a game plays, from what a play-test saw. Times are in steps since the first picture.

/**
 * @typedef {object} Sightings
 * @property {number[]} pictures when each new picture came
 * @property {string[]} keys the keys that the program has asked for
 * @property {boolean} ended
 * @property {boolean} prompts whether it waits in `input()`
 */

/** No key is pressed before this step. */
export const UNTOUCHED = 10;
/** A game may be lost, and so end or stand still, but not before this step. */
const FAIR_CHANCE = 20;
/** Games quit or pause on these. */
export const SPARED_KEYS = ["Escape", "KeyQ", "KeyP"];
/** Input that the canvas does not list among its keys. */
const OTHER_INPUT =
  /next_event|pointer\.|\.clicked\(|\.unicode|key\.name|MOUSE|mouse\.get_|\bon(screen)?(click|drag)/;
const ANY_KEY = /KEYDOWN(?![\s\S]*\.key\b)/;

/** @param {number[]} pictures */
export const moves = (pictures) =>
  pictures.filter((step) => step > UNTOUCHED).length > 1 && pictures.some((step) => step > FAIR_CHANCE);

/**
 * The fault, in words for the visitor and for the model, or nothing if the game plays.
 * @param {Sightings} sightings
 * @param {string} code
 */
export function verdict({ pictures, keys, ended, prompts }, code) {
  if (prompts) return "The program waits for input(); a game must read keys.";
  if (!pictures.length) return `The program ${ended ? "ended without drawing anything" : "draws nothing"}.`;
  if (ended && !moves(pictures)) return "The program ended before anyone could play.";
  if (keys.every((key) => SPARED_KEYS.includes(key)) && !OTHER_INPUT.test(code) && !ANY_KEY.test(code))
    return "The running program reads no key and no mouse to play with.";
  if (moves(pictures)) return undefined;
  return `The picture ${pictures.length > 2 ? "soon stops moving" : "does not move"}, even with keys pressed.`;
}

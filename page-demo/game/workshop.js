// Has a model write a game, play-tests it, and sends each fault back.
import { playtest } from "./playtest.js";
import { askFor, lacksSummary, sampling } from "./prompt.js";
import { goesInCircles, hasWholeGame } from "./reply.js";
import { isExample, MODULE, summaryIn } from "./sprites-prompt.js";
import { begunProgram, hasStakes, soundPart } from "./sprites-reply.js";

/** @typedef {import("./prompt.js").Order} Order */
/** @typedef {"load" | "write" | "test" | "repair" | "play"} Stage */
/**
 * @typedef {object} Workshop
 * @property {import("dombridge").Bridge} bridge
 * @property {HTMLElement} stage where a game is tested
 * @property {AbortSignal} signal
 * @property {(stage: Stage, text: string) => void} report
 * @property {(text: string) => void} show the reply so far, and then its program
 */

export const MOST_REPAIRS = 3;

const isSame = (/** @type {string} */ code, /** @type {Order} */ order) => code.trim() === order.code?.trim();
const withoutNumbers = (/** @type {string} */ text) => text.replace(/\d+/g, "");
const isExcerpt = (/** @type {string} */ code, /** @type {Order} */ order) =>
  !/\b(while|import)\b/.test(code) && code.length < (order.code?.length ?? 0) / 2;

/**
 * Resolves to the last program, with its `fault` if no repair has helped.
 * @param {Workshop} workshop
 * @param {import("dombridge").Model} model
 * @param {Order} wish
 * @returns {Promise<{title: string, code: string, repairs: number, isTrimmed: boolean, fault?: string}>}
 */
export async function make(workshop, model, wish) {
  let first = wish;
  let answer = await ask(workshop, model, first, 0);
  if (lacksSummary(first)) {
    first = { ...first, summary: summaryIn(answer.reply) };
    // An eager model writes the game at once.
    if (!answer.code && answer.fault !== "refused") answer = await ask(workshop, model, first, 0);
  }
  let order = first;
  let canMend = true;
  for (let repairs = 0; ; answer = await ask(workshop, model, order, ++repairs)) {
    const { title, code, ...read } = answer;
    if (code) workshop.show(code);
    const fault = read.fault ? read.reason : await judge(workshop, code, first, order);
    if (!fault || repairs === MOST_REPAIRS || read.fault === "refused")
      return { title, code, repairs, fault, isTrimmed: read.isTrimmed };
    workshop.report("repair", `${fault} The model tries again (${repairs + 1} of ${MOST_REPAIRS}).`);
    // A small model whose repair leaves the same fault does better with a new start.
    canMend &&= withoutNumbers(fault) !== withoutNumbers(order.fault ?? "");
    // Only a whole, new program is worth mending. Otherwise the model starts from what it was first given.
    const isNew =
      !read.fault &&
      !isExcerpt(code, order) &&
      !isSame(code, order) &&
      !isSame(code, first) &&
      !isExample(code, first.game);
    order =
      isNew && canMend ? { game: first.game, style: first.style, code, fault } : { ...first, setback: fault };
  }
}

/**
 * @param {Workshop} workshop
 * @param {import("dombridge").Model} model
 * @param {Order} order
 * @param {number} repairs
 */
async function ask(workshop, model, order, repairs) {
  const stream = model.stream(askFor(order), sampling(repairs));
  // Only a new game has a style. Code that the visitor may have touched is never trimmed.
  const trim = order.style ? soundPart : (/** @type {string} */ code) => ({ code, isWhole: false });
  let reply = "";
  try {
    for await (const piece of stream) {
      reply += piece;
      workshop.show(reply);
      if (piece.includes("`") && hasWholeGame(reply, order.code)) break;
      if (goesInCircles(reply)) break;
      if (!piece.includes("\n")) continue;
      const { code, isWhole } = trim(begunProgram(reply));
      if (isWhole) return { reply, title: "", code, fault: null, reason: "", isTrimmed: true };
    }
  } catch {
    // `program` tells a refusal or a full context as a fault, and throws any other error again.
  }
  const read = await stream.program();
  const { code } = trim(read.code);
  return { reply, ...read, code, isTrimmed: code !== read.code };
}

/**
 * @param {Workshop} workshop
 * @param {string} code
 * @param {Order} first
 * @param {Order} order
 */
async function judge({ bridge, stage, signal, report }, code, first, order) {
  if (isSame(code, order) && order.fault) return order.fault;
  if (isSame(code, first)) return first.fault ?? "The program came back unchanged.";
  if (isExcerpt(code, order)) return "The reply held only a part of the program.";
  if (isExample(code, first.game))
    return "The program is a copy of an example, not the game that was asked for.";
  if (code.includes(MODULE) && !hasStakes(code)) return "The game has no rule that scores or ends it.";
  report("test", "Trying the game out, with keys pressed.");
  return playtest(bridge, stage, code, signal);
}

// A small model writes good rules and then cannot stop: it repeats them, or invents what sprites do not have.
import { MODULE } from "./sprites-prompt.js";

const MEMBERS = "touches|clicked|missed|remove|respawn|bounce|grow|move|speed|body|tail";
const PROGRAM = new RegExp(`^from ${MODULE} import [^]*`, "m");
const LOOP = /(?<=^while playing\(\):\n)/m;
const QUESTION = /^ {4}if \w+\.\w+\(\w*\):/;
const STATEMENT = /^(?= {4}(?!elif|else)\S)/m;

/**
 * The program without its invented lines, up to the first rule that is invented or repeated.
 * `isWhole` says that such a rule came, so that the rest need not be read.
 * @param {string} code
 */
export function soundPart(code) {
  const [cast, loop = "", ...more] = code.replaceAll("\r\n", "\n").split(LOOP);
  if (!PROGRAM.test(cast) || more.length) return { code, isWhole: false };
  const names = cast.match(/^\w+(?= = (Player|Sprite)\()/gm)?.join("|");
  const invented = new RegExp(`\\b(${names})\\.(?!(${MEMBERS})\\b)\\w|\\.touches\\([^()]*,`);
  const [rules, asked] = [/** @type {string[]} */ ([]), new Set()];
  let isWhole = false;
  for (const [head, ...body] of loop.split(STATEMENT).map((statement) => statement.split(/^/m))) {
    if (!head) continue;
    // Touching is mutual, so the order of the words makes no other question.
    const question = QUESTION.test(head) && String(head.match(/\w+/g)?.sort());
    isWhole = invented.test(head) || asked.has(question);
    if (isWhole) break;
    if (question) asked.add(question);
    const kept = body.filter((line) => !invented.test(line));
    if (kept.length === body.length || kept.join("").trim()) rules.push(head + kept.join(""));
  }
  // With no rule left, the program's own error is the more useful answer.
  if (!rules.some((rule) => rule.startsWith("    if "))) return { code, isWhole: false };
  return { code: cast + rules.join(""), isWhole };
}

/**
 * The program in the whole lines of a reply that is still being written, unless that may be a draft.
 * @param {string} reply
 */
export function begunProgram(reply) {
  const [preface, ...blocks] = reply.slice(0, reply.lastIndexOf("\n") + 1).split(/^```.*\n/m);
  return (!preface.trim() && blocks.length === 1 && PROGRAM.exec(blocks[0])?.[0]) || "";
}

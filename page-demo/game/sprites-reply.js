// A small model writes good rules and then cannot stop: it repeats them, or invents what sprites do not have.
import { MODULE } from "./sprites-prompt.js";

const MEMBERS = "touches|clicked|missed|remove|respawn|bounce|grow|move|speed|body|tail";
const IMPORT = new RegExp(`^from ${MODULE} import `, "m");
const LOOP = /(?<=^while playing\(\):\n)/m;
const STATEMENT = /^(?= {4}\S)/m;
const QUESTION = /^ {4}if \w+\.\w+\(\w*\):/;
/** Signs of an author who does more than list rules, and whose lines cannot be judged one by one. */
const OWN_WAYS = /#|^ {4}el(if|se)|^ {5,}\S.*:\s*$|\w\.\w+ = /m;

/**
 * A plain list of rules without its invented actions, up to the first rule that is invented or repeated.
 * `isWhole` says that such a rule came, so that the rest need not be read. Any other program is left as it is.
 * @param {string} code
 */
export function soundPart(code) {
  const untouched = { code, isWhole: false };
  const [cast, loop = "", ...more] = code.replaceAll("\r\n", "\n").split(LOOP);
  if (!IMPORT.test(cast) || more.length || OWN_WAYS.test(loop)) return untouched;
  const names = cast.match(/^\w+(?= = (Player|Sprite)\()/gm)?.join("|");
  const invented = new RegExp(`^[^"']*(\\b(${names})\\.(?!(${MEMBERS})\\b)\\w|\\.touches\\([^()]*,)`);
  const asked = new Set();
  let kept = "";
  for (const [head = "", ...body] of loop.split(STATEMENT).map((statement) => statement.split(/^/m))) {
    // Touching is mutual, so the order of the words makes no other question.
    const question = QUESTION.test(head) && String(head.match(/\w+/g)?.sort());
    if (invented.test(head) || (asked.has(question) && kept.includes("game_over(")))
      return hasStakes(kept) ? { code: cast + kept, isWhole: true } : untouched;
    if (question) asked.add(question);
    const actions = body.filter((line) => !invented.test(line)).join("");
    // The error of a rule that has only invented actions is for the model to mend.
    kept += head + (actions.trim() ? actions : body.join(""));
  }
  return kept === loop ? untouched : { code: cast + kept, isWhole: false };
}

/** The module moves and draws by itself, so a program without this would pass any play-test. */
export const hasStakes = (/** @type {string} */ code) =>
  /\.(touches|missed|clicked)\(/.test(code) && /game_over\(|score *[+-]=|score *= *score/.test(code);

/**
 * The program in the whole lines of a reply that is still being written, unless that may be a draft.
 * @param {string} reply
 */
export function begunProgram(reply) {
  const [preface, ...blocks] = reply.slice(0, reply.lastIndexOf("\n") + 1).split(/^```.*\n/m);
  return !preface.trim() && blocks.length === 1 ? blocks[0] : "";
}

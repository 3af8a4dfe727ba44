// When a reply need not be read to its end. There is no token limit, which a model's thinking would use up.

/** More text than this before a program may be thinking, in which a program is a draft. */
const LONGEST_PREFACE = 600;
const [TAIL, LONGEST_REPLY] = [6000, 100_000];
const CIRCLES = [
  { lines: 40, kinds: 8 },
  { lines: 90, kinds: 30 },
];
const MOST_NUMBERS_IN_A_LINE = 150;

/**
 * A small model goes on to explain its program at length.
 * @param {string} reply
 * @param {string} [old] a program that the reply may quote first
 */
export function hasWholeGame(reply, old = "") {
  const [preface, block, rest] = reply.split(/^\s*```.*/m);
  if (rest === undefined || preface.length > LONGEST_PREFACE || /[<[]th(ink|ought)/i.test(preface))
    return false;
  const loops = /^(while |if __name__)/m.test(block);
  return loops && /set_mode\(|import \*/.test(block) && block.trim() !== old.trim();
}

/**
 * Whether the last lines are the same few, but for their numbers. Rows of a level's map have no words.
 * @param {string} reply
 */
export function goesInCircles(reply) {
  const tail = reply.slice(-TAIL);
  // In a tool call the line ends are escaped.
  const numbers =
    tail
      .split(/\n|\\n/)
      .at(-1)
      ?.match(/\d[,)]/g) ?? [];
  if (reply.length > LONGEST_REPLY || numbers.length > MOST_NUMBERS_IN_A_LINE) return true;
  const shapes = tail.replace(/\d+/g, "").match(/^.*[a-z]{3}.*$/gm) ?? [];
  return CIRCLES.some(
    ({ lines, kinds }) => shapes.length >= lines && new Set(shapes.slice(-lines)).size < kinds,
  );
}

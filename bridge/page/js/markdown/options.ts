// What a block asks for, and what it may have.

/** By name, as they were written. */
export type Given = Record<string, string>;

/** The page's defaults, from `configure`. */
export interface Defaults {
  mode?: string;
  allow?: string[] | string;
}

/** A mistake in a block's options. The message is for the page's author. */
export class Mistake extends Error {}

const NAMES = [
  "mode",
  "allow",
  "packages",
  "session",
  "autorun",
  "src",
  "files",
  "fresh",
  "persist",
  "role",
  "run",
];
const ROLES = ["code", "setup", "check", "solution", "hint"];
const SWITCHES = ["autorun", "fresh"];
/** From the tightest to the loosest. */
const MODES = ["strict", "hybrid", "loose"];
/** What other tools write, and only looks like a slip. */
const OTHERS = ["code", "file", "node", "rule", "model", "modal", "more", "refresh", "version", "section"];

/** Formatters turn `#|` into `# |`, which then needs its colon to differ from a comment. */
const OPTION_LINE = /^\s*#(?:\|\s*([^\s:=]*)\s*[:=]?| \| ([\w-]+):)(.*)$/;

/** Whether one letter is wrong, missing, too many, or swapped with the next. */
function isSlip(written: string, name: string): boolean {
  let at = 0;
  while (at < name.length && written[at] === name[at]) at++;
  const [a, b] = [written.slice(at), name.slice(at)];
  return (
    a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1) || a === `${b[1]}${b[0]}${b.slice(2)}`
  );
}

function unknown(written: string, prefix: string): Mistake {
  const meant = NAMES.find((name) => isSlip(written, name));
  const advice = meant ? `did you mean "${prefix}${meant}"?` : `use ${NAMES.join(", ")}`;
  return new Mistake(`there is no option "${prefix}${written}"; ${advice}`);
}

/** Sites have `data-` attributes of their own, so only one that is nearly an option is a mistake. */
export function fromData(data: Record<string, string | undefined>): Given {
  const given: Given = {};
  for (const [key, value = ""] of Object.entries(data)) {
    const written = key.toLowerCase();
    if (NAMES.includes(written)) given[written] = value.trim();
    else if (!OTHERS.includes(written) && NAMES.some((name) => isSlip(written, name)))
      throw unknown(written, "data-");
  }
  return given;
}

/** Parts the `#|` lines at the top from the code. */
export function fromLines(text: string): { given: Given; code: string } {
  const lines = text.replace(/^\s*[\r\n]/, "").split(/\r\n?|\n/);
  const given: Given = Object.create(null);
  let last = "";
  for (let found = OPTION_LINE.exec(lines[0]); found; found = OPTION_LINE.exec(lines[0] ?? "")) {
    const written = found[3].replace(/\s#.*/, "").trim();
    const value = written.replace(/^\[(.*)\]$/, "$1").replace(/["']/g, "");
    const name = (found[1] ?? found[2]).toLowerCase();
    // Quarto's options are YAML, where a list may have a line for each item.
    if (name === "-" && last) given[last] = `${given[last]} ${value}`.trim();
    else if (name) [last, given[name]] = [name, value];
    lines.shift();
  }
  return { given, code: withoutPrompts(lines).join("\n") };
}

/** Of a session at the `>>>` prompt, or at IPython's, what was typed. */
function withoutPrompts(lines: string[]): string[] {
  const [prompt, more] = [/^\s*(>>>|In \[\d+\]:)( |$)/, /^\s*\.\.\.:?( |$)/];
  if (!prompt.test(lines.find((line) => /^\s*[^\s#]/.test(line)) ?? "")) return lines;
  let isTyped = false;
  return lines.flatMap((line) => {
    const mark = prompt.exec(line) ?? (isTyped ? more.exec(line) : null);
    isTyped = Boolean(mark);
    return mark ? line.slice(mark[0].length) : [];
  });
}

function isOn(name: string, value: string): boolean {
  if (/^(true|yes|)$/i.test(value) || value === name) return true;
  if (/^(false|no)$/i.test(value)) return false;
  throw new Mistake(`${name} is true or false, not "${value}"`);
}

const words = (list: string[] | string = ""): string[] => String(list).match(/[^\s,]+/g) ?? [];

function looseness(mode = "loose"): number {
  const rank = MODES.indexOf(mode.replace(/^strict-sandbox$/, "strict"));
  if (rank < 0) throw new Mistake(`there is no mode "${mode}"; use ${MODES.join(", ")}`);
  return rank;
}

/**
 * An author who spells a mode as on the element, without `data-`, must not get a looser widget. Such a `mode` may also be
 * the site's own attribute, so it counts only where it tightens.
 */
export function tightened(mode: string | undefined, elements: Array<Element | null>): { mode?: string } {
  const spelt = elements.map((each) =>
    each?.getAttribute("mode")?.trim().toLowerCase().replace("-sandbox", ""),
  );
  const tighter = MODES.slice(0, looseness(mode)).find((each) => spelt.includes(each));
  return tighter ? { mode: tighter } : {};
}

/** A block may be a visitor's comment, so it can give rights up but not take any. */
export function checkRights(wanted: Defaults, most: Defaults): void {
  const limit = looseness(most.mode);
  if (looseness(wanted.mode ?? most.mode) > limit)
    throw new Mistake(
      `this page's blocks run in ${most.mode} mode, so this one cannot have ${wanted.mode} mode`,
    );
  const extra = words(wanted.allow).find((device) => !words(most.allow).includes(device));
  if (extra && MODES[limit] !== "loose")
    throw new Mistake(`this page's blocks may not use ${extra}; add it to data-allow on the script tag`);
}

/** The role of a block and the attributes of its widget, or nothing if it opts out. */
export function settle(
  own: Given,
  tag: Given,
  defaults: Defaults,
): { role: string; attributes: Given } | undefined {
  const { run = "", role = "code", ...attributes } = { ...tag, ...own };
  if (!isOn("run", run) && (own.run !== undefined || role === "code")) return;
  for (const name of Object.keys(own)) if (!NAMES.includes(name)) throw unknown(name, "");
  if (!ROLES.includes(role)) throw new Mistake(`there is no role "${role}"; use ${ROLES.join(", ")}`);
  const misplaced = Object.keys(own).find((name) => role !== "code" && name !== "role" && name !== "run");
  if (misplaced)
    throw new Mistake(`a ${role} block takes no ${misplaced}; move that to the block with the code`);
  checkRights(own, { ...defaults, ...tag });

  for (const name of ["packages", "files"])
    if (tag[name] && own[name]) attributes[name] = `${tag[name]} ${own[name]}`;
  const isKey = !/^(true|false|yes|no|)$/i.test(attributes.persist ?? "");
  // A key names one exercise, on whichever page. The tag's would name them all.
  if (isKey && own.persist === undefined) attributes.persist = "";
  for (const name of isKey ? SWITCHES : [...SWITCHES, "persist"]) {
    if (name in attributes && isOn(name, attributes[name])) attributes[name] = "";
    else delete attributes[name];
  }
  return { role, attributes };
}

// What an agent has paid for and been shown in one job. It refuses a call that names anything else.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** Arguments that name nothing of a page. Any other that has no rule in `Ledger` is refused. */
const NEUTRAL = new Set(
  "do key count doubleClick modifiers submit type level part static snapshot include_links timeout time".split(
    " ",
  ),
);
/** An agent knows these before it has seen any page. */
const ROLES = ["button", "link", "textbox", "listbox"];

const REF = /^(@|f\d+)?e\d+$/;
/** A role and a name, or a text, as either server spells them. CSS is none, since no answer shows it. */
const LOCATOR = /^(?:(\w+) "([^"]+)"|role=(\w+)\[name="([^"]+)"\]|(?:text=)?"([^"]+)")$/;

const pathOf = (url) => url.replace(new URL(url).origin, "");

export class Ledger {
  cost = { calls: 0, looks: 0, arguments: 0, results: 0 };
  #shown = "";
  #statement;
  #log;

  constructor(statement, log = () => {}) {
    this.#statement = statement;
    this.#log = log;
  }

  /** Checks the call, has `perform` answer it with a text, and books the tokens of both. */
  async book(tool, args, perform, { isLook = false } = {}) {
    this.#check(args);
    const request = tool + JSON.stringify(args);
    const answer = await perform();
    const [asked, answered] = [countTokens(request), countTokens(answer)];
    this.#log(`>>> ${request} (${asked} + ${answered} tokens)\n${answer}`);
    this.cost.calls++;
    this.cost.looks += Number(isLook);
    this.cost.arguments += asked;
    this.cost.results += answered;
    this.#shown += `\n${answer}`;
    return answer;
  }

  #check(args) {
    for (const [key, value] of Object.entries(args)) {
      if (NEUTRAL.has(key)) continue;
      for (const part of [value].flat()) {
        if (typeof part === "object") this.#check(part);
        else if (!this.#isKnown(key, String(part)))
          throw new Error(`neither the task nor an earlier answer has shown ${key}=${JSON.stringify(part)}`);
      }
    }
  }

  #isKnown(key, value) {
    const known = this.#statement + this.#shown;
    switch (key) {
      case "selector":
      case "target":
        return this.#isShownElement(value);
      case "find":
      case "pattern":
        return value
          .split("|")
          .every((words) => ROLES.includes(words) || known.toLowerCase().includes(words));
      case "url":
        return this.#statement.includes(value) || this.#shown.split(/["\s]/).includes(pathOf(value));
      case "tab_id":
        return new RegExp(`\\btab ${value}\\b`).test(this.#shown);
      case "id":
      case "index":
        return new RegExp(`(?<!\\d)${value}\\.? \\[?GET`).test(this.#shown);
      case "value":
      case "text":
        return value === "true" || known.includes(value);
      case "name":
      case "values":
      case "path":
      case "paths":
        return known.includes(value);
      default:
        return false;
    }
  }

  /** The task gives no label away: only what it puts in quotes, which is data, may be named unseen. */
  #isShownElement(part) {
    if (REF.test(part))
      return new RegExp(`${part.startsWith("@") ? "" : "ref="}${part}\\b`).test(this.#shown);
    const [, ...groups] = LOCATOR.exec(part) ?? [];
    const [name, role] = groups.filter(Boolean).reverse();
    if (!name) return false;
    const isShown = this.#shown.includes(role ? `${role} "${name}` : name);
    return isShown || this.#statement.includes(`"${name}"`);
  }
}

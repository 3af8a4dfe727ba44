// An agent with Playwright MCP and a tool that searches files.
import { readFile } from "node:fs/promises";
import { join } from "node:path";

const locator = ({ ref, role, name }) => ref ?? (role ? `role=${role}[name="${name}"]` : `text="${name}"`);

export class PlaywrightAgent {
  static ref = /\[ref=(\w+)\]/;
  /** Fields that one call can fill. */
  #fields = [];
  #address;
  #pagesRead = new Set();

  constructor(server, ledger, { searches }) {
    Object.assign(this, { server, ledger, searches });
  }

  async #call(tool, args, kind) {
    const name = `browser_${tool}`;
    const answer = await this.ledger.book(name, args, () => this.server.call(name, args), kind);
    this.#address = /Page URL: (.*)/.exec(answer)?.[1] ?? this.#address;
    return answer;
  }

  /**
   * A search costs one call, its words and the bare lines that match. Writing the snapshot to a file is free, so
   * this is less than `browser_find` or any setting of the peer's would cost.
   */
  async #search(pattern) {
    await this.server.call("browser_snapshot", { filename: "s" });
    const lines = (await readFile(join(this.server.home, "s"), "utf8")).split(/\n */);
    const grep = () => lines.filter((line) => new RegExp(pattern, "i").test(line)).join("\n");
    return this.ledger.book("grep", { pattern }, grep, { isLook: true });
  }

  /** For up to two fields, single calls that end with `submit` are no more than `fill_form` and a key. */
  async #fill(submit) {
    const fields = this.#fields.splice(0);
    const last = submit && fields.pop();
    if (fields.length === 1 && fields[0].type === "textbox")
      await this.#call("type", { target: fields[0].target, text: fields[0].value });
    else if (fields.length) await this.#call("fill_form", { fields });
    if (last) await this.#call("type", { target: last.target, text: last.value, submit: true });
  }

  async #act(tool, args) {
    await this.#fill();
    return this.#call(tool, args);
  }

  /** Even an agent that reads each page only searches one that it has read. */
  async look(words, { lists } = {}) {
    await this.#fill();
    const isNew = !this.#pagesRead.has(this.#address);
    this.#pagesRead.add(this.#address);
    return this.searches || !isNew
      ? this.#search(lists ? `${words}|listbox` : words)
      : this.#call("snapshot", {}, { isLook: true });
  }

  open = (url) => this.#act("navigate", { url });
  go = this.open;
  click = (target) => this.#act("click", { target: locator(target) });
  doubleClick = (target) => this.#act("click", { target: locator(target), doubleClick: true });
  hover = (target) => this.#act("hover", { target: locator(target) });
  type = (target, value) => this.#fields.push({ target: locator(target), name: "", type: "textbox", value });
  check = (target) =>
    this.#fields.push({ target: locator(target), name: "", type: "checkbox", value: "true" });
  press = (key) =>
    key === "Enter" && this.#fields.length ? this.#fill(true) : this.#act("press_key", { key });
  pick = (list, options) =>
    this.#act("select_option", { target: locator(list()), values: options.map(({ name }) => name) });
  upload = (target, path) => this.#act("drop", { target: locator(target), paths: [path] });
  waitFor = (text) => this.#act("wait_for", { text, time: 30 });
  finish = () => this.#fill();

  /** The page's errors, and the body of the request that has failed. */
  async diagnose() {
    const errors = await this.#call("console_messages", { level: "error" });
    const index = Number(
      /(\d+)\. \[GET\].*\[4\d\d\]/.exec(await this.#call("network_requests", { static: false }))[1],
    );
    return errors + (await this.#call("network_request", { index, part: "response-body" }));
  }
}

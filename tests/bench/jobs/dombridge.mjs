// An agent with dombridge. It sends all that it can do without another look as one `browser_do`.

const locator = ({ ref, role, name }) => ref ?? (role ? `${role} "${name}"` : `"${name}"`);

export class DombridgeAgent {
  static ref = /(@e\d+)/;
  #steps = [];
  /** The `url` to open, and from then on its `tab_id`. */
  tab;

  constructor(server, ledger, { searches }) {
    Object.assign(this, { server, ledger, searches });
  }

  #call = (tool, args) => this.ledger.book(tool, args, () => this.server.call(tool, args));
  #add = (tool, target, more) => this.#steps.push({ do: tool, selector: target && locator(target), ...more });

  async #send(options) {
    const steps = JSON.parse(JSON.stringify(this.#steps.splice(0)));
    const answer = await this.#call("browser_do", {
      ...this.tab,
      ...(steps.length && { steps }),
      ...options,
    });
    if (this.tab.url) this.tab = { tab_id: Number(/^tab (\d+)/.exec(answer)[1]) };
    return answer;
  }

  look = (find) => this.#send(this.searches && { find });
  open(url) {
    this.tab = { url };
  }
  go = (url) => this.#add("navigate", undefined, { url });
  click = (target) => this.#add("click", target);
  doubleClick = (target) => this.#add("click", target, { count: 2 });
  hover = (target) => this.#add("hover", target);
  type = (target, text) => this.#add("type", target, { text });
  check = this.click;
  press = (key) => this.#add("press_key", undefined, { key });
  pick(_, [first, ...others]) {
    this.click(first);
    for (const option of others) this.#add("click", option, { modifiers: ["Control"] });
  }
  upload = (target, path) => this.#add("upload", target, { files: [{ path }] });
  waitFor = (text) => this.#add("wait_for", undefined, { text, timeout: 30 });
  finish = () => this.#steps.length && this.#send({ snapshot: "none" });

  /** The page's errors, and the body of the request that has failed. */
  async diagnose() {
    this.#steps.push({ do: "console", level: "error" }, { do: "network" });
    const told = await this.finish();
    const id = Number(/(\d+) GET \S*\/api\S* 4\d\d/.exec(told)[1]);
    return told + (await this.#call("browser_network", { ...this.tab, id }));
  }
}

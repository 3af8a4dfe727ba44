// `<dombridge-python>`. It draws itself at once, and loads nothing until it is near the viewport or used.
import { attachRoot } from "#bridge/widget/js/elements.ts";
import { VIEW_CSS, View } from "#bridge/widget/js/view.ts";
import { recallSnapshot } from "#bridge/widget/js/worker/snapshot.ts";
import type { Runner } from "#build/bindings/page.js";
import { type CodedError, coded, createRunner, loadCore, type RunResult, settings } from "./core.ts";
import { pageScriptsRan, whenNear } from "./timing.ts";

/** The attributes that configure the bridge. */
export const OPTIONS = ["mode", "allow", "packages", "session"];

/** How long the editor, which takes the same processors to load, waits for an autorun. */
const HEAD_START_MS = 1000;

export class PythonElement extends HTMLElement {
  #view?: View;
  #runner?: Runner;
  #settings?: string;
  /** Whether the widget has had code, so that an empty editor is the visitor's doing. */
  #hasCode = false;
  /** The `src` that the code came from, or that setting `code` overrode. */
  #loaded: string | null = null;
  #autorun?: Promise<unknown>;
  /** Rejects at the next stop, which ends a run that is still loading. */
  #stopped = Promise.withResolvers<never>();
  #forget?: () => void;

  get code(): string {
    return this.#mount().code;
  }

  set code(code: string) {
    this.#mount().code = String(code);
    this.#hasCode = true;
    this.#loaded = this.getAttribute("src");
  }

  /** Runs the code after any run that is under way. Resolves even when Python fails or is stopped. */
  async run(): Promise<RunResult> {
    const view = this.#mount();
    if (!this.#runner) {
      view.begin();
      view.starting(undefined);
    }
    let result: RunResult;
    try {
      const runner = await Promise.race([this.#stopped.promise, this.#prepare()]);
      result = JSON.parse(await runner.run(view.code));
    } catch (cause) {
      result = this.#showFailure(cause as CodedError);
    }
    this.dispatchEvent(
      new CustomEvent("dombridge-result", { detail: result, bubbles: true, composed: true }),
    );
    return result;
  }

  stop(): void {
    this.#stopped.promise.catch(() => {});
    this.#stopped.reject(coded("stopped", "the program was stopped"));
    this.#stopped = Promise.withResolvers();
    this.#runner?.stop();
  }

  async connectedCallback(): Promise<void> {
    // The parser, or a script, may not have added the content yet.
    await (document.readyState === "loading" ? pageScriptsRan() : undefined);
    if (!this.isConnected || this.#forget) return;
    this.#adoptEarlyCode();
    this.#mount();
    this.#forget = whenNear(this, () => this.#approach());
    if (this.hasAttribute("autorun")) this.#autorun ??= this.run();
  }

  async disconnectedCallback(): Promise<void> {
    // A move is a removal and an insertion in one go.
    await undefined;
    if (this.isConnected) return;
    this.#forget?.();
    this.#forget = undefined;
    this.stop();
    this.#release();
  }

  /** A `code` that was set before this class was defined hides the accessor. */
  #adoptEarlyCode(): void {
    if (!Object.hasOwn(this, "code")) return;
    const { code } = this;
    Reflect.deleteProperty(this, "code");
    this.code = code;
  }

  #mount(): View {
    this.#view ??= this.#createView();
    if (!this.#hasCode && !this.#view.code) {
      this.#view.code = (this.querySelector(":scope > script") ?? this).textContent ?? "";
      this.#hasCode = this.#view.code !== "";
    }
    return this.#view;
  }

  #createView(): View {
    const stop = () => this.stop();
    const restart = () => {
      this.stop();
      this.run();
    };
    const view = new View({ code: "", showCode: true, near: this, restart, stop });
    attachRoot(this, VIEW_CSS).append(view.node);
    return view;
  }

  async #approach(): Promise<void> {
    const headStart = new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
    Promise.race([this.#autorun, headStart]).then(() => this.#mount().field.upgrade());
    try {
      (await this.#prepare()).warm();
    } catch (cause) {
      if (this.#forget) this.#showFailure(cause as CodedError);
    }
  }

  /** Reads the options anew each time, so a change of mode holds from the next run on. */
  async #prepare(): Promise<Runner> {
    const loading = [loadCore(), this.#loadSource(), pageScriptsRan()];
    recallSnapshot();
    await Promise.all(loading);
    if (!this.isConnected) throw coded("stopped", "the widget is not in the page");
    const wanted = settings(Object.fromEntries(OPTIONS.map((name) => [name, this.getAttribute(name)])));
    if (wanted !== this.#settings) this.#release();
    this.#runner ??= createRunner(wanted, this.#mount());
    this.#settings = wanted;
    return this.#runner;
  }

  async #loadSource(): Promise<void> {
    const src = this.getAttribute("src");
    if (!src || src === this.#loaded) return;
    const response = await fetch(src).catch(() => undefined);
    const code = response?.ok ? await response.text().catch(() => undefined) : undefined;
    if (code === undefined) throw coded("unavailable", `could not download ${src}; check the src attribute`);
    if (src !== this.#loaded && src === this.getAttribute("src")) this.code = code;
  }

  #release(): void {
    this.#runner?.stop();
    this.#runner?.free();
    this.#runner = undefined;
  }

  #showFailure({ code, message }: CodedError): RunResult {
    const error = { type: code === "stopped" ? "Stopped" : "DomError", message, traceback: "" };
    const result = { stdout: "", stderr: "", error, variables: [] };
    this.#mount().begin();
    this.#mount().finish(JSON.stringify(result), code === "unavailable" ? "unstarted" : "ended");
    return result;
  }
}

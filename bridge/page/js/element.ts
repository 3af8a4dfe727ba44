// `<dombridge-python>`. It draws itself at once, and loads nothing until it is near the viewport or used.
import { attachRoot } from "#bridge/widget/js/elements.ts";
import { VIEW_CSS, View } from "#bridge/widget/js/view.ts";
import type { Runner } from "#build/bindings/page.js";
import { writtenCode } from "./children.ts";
import {
  type CodedError,
  coded,
  createRunner,
  loadCore,
  type RunResult,
  scriptFailed,
  settings,
  startAhead,
} from "./core.ts";
import { download } from "./download.ts";
import type { CheckResult } from "./lesson/panel.ts";
import type { Tutor } from "./lesson/tutor.ts";
import { arrival, pageScriptsRan, whenNear } from "./timing.ts";

export type { CheckResult };

/** The attributes that configure the bridge. */
export const OPTIONS = ["mode", "allow", "packages", "session"];
export const LESSON_OPTIONS = ["files", "fresh", "persist"];
const RIGHTS = ["mode", "allow"];

/** How long the editor, which takes the same processors to load, waits for an autorun. */
const HEAD_START_MS = 1000;

export class PythonElement extends HTMLElement {
  static observedAttributes = [...RIGHTS, ...LESSON_OPTIONS];

  #view?: View;
  #runner?: Runner;
  #settings?: string;
  #tutor?: Tutor;
  /** The code last read from the children. It is null once `code` or `src` has overridden them. */
  #written: string | null = "";
  /** The `src` that the code came from, or that setting `code` overrode. */
  #loaded: string | null = null;
  #source?: { src: string; text: Promise<string> };
  #autorun?: Promise<unknown>;
  /** Rejects at the next stop, which ends a run that is still loading. */
  #stopped = Promise.withResolvers<never>();
  #forget?: () => void;
  readonly #children = new MutationObserver(() => this.#follow());

  get code(): string {
    return this.#mount().code;
  }

  set code(code: string) {
    this.#written = null;
    this.#mount().code = String(code);
    this.#loaded = this.getAttribute("src");
    if (this.#tutor) this.#follow();
  }

  /** Runs the code after any run that is under way. Resolves even when Python fails or is stopped. */
  async run(): Promise<RunResult> {
    return (await this.#run(false)).result;
  }

  /** Ends the program, and runs the set-up, the code and the check afresh. Resolves whatever comes of that. */
  async check(): Promise<CheckResult> {
    this.stop();
    const { result, check, code } = await this.#run(true);
    const isStalePraise = check?.passed && code !== this.code;
    if (result.error?.type !== "Stopped" && !isStalePraise) this.#tutor?.panel.showFeedback(check);
    const detail = check ?? { passed: false, message: result.error?.message ?? "" };
    this.#fire("check", detail);
    return detail;
  }

  stop(): void {
    this.#stopped.promise.catch(() => {});
    this.#stopped.reject(coded("stopped", "the program was stopped"));
    this.#stopped = Promise.withResolvers();
    this.#runner?.stop();
  }

  async connectedCallback(): Promise<void> {
    // The shadow root hides the children, of which one may be the solution.
    this.#mount();
    await arrival(this);
    if (!this.isConnected || this.#forget) return;
    this.#adoptEarlyCode();
    this.#forget = whenNear(this, () => this.#approach());
    this.#children.observe(this, { childList: true, characterData: true, subtree: true });
    this.#follow();
    if (this.hasAttribute("autorun")) this.#autorun ??= this.run();
  }

  async disconnectedCallback(): Promise<void> {
    // A move is a removal and an insertion in one go.
    await undefined;
    if (this.isConnected) return;
    this.#forget?.();
    this.#forget = undefined;
    this.#children.disconnect();
    this.#tutor?.leave();
    this.#view?.field.downgrade();
    this.stop();
    this.#release();
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    if (RIGHTS.includes(name)) this.#changeRights();
    else if (this.#forget) this.#follow();
  }

  async #run(checks: boolean): Promise<{ result: RunResult; check?: CheckResult; code?: string }> {
    const view = this.#mount();
    if (!this.#runner) {
      view.begin();
      view.starting(undefined);
    }
    if (checks) this.#tutor?.panel.showFeedback();
    let answer: RunResult & { check?: CheckResult };
    let code: string | undefined;
    try {
      const [runner, lesson] = await Promise.race([this.#stopped.promise, this.#prepare(checks)]);
      code = view.code;
      answer = JSON.parse(await runner.run(code, lesson));
    } catch (cause) {
      answer = this.#showFailure(cause as CodedError);
    }
    const { check, ...result } = answer;
    this.#fire("result", result);
    return { result, check, code };
  }

  #fire(name: string, detail: object): void {
    this.dispatchEvent(new CustomEvent(`dombridge-${name}`, { detail, bubbles: true, composed: true }));
  }

  /** A `code` that was set before this class was defined hides the accessor. */
  #adoptEarlyCode(): void {
    if (!Object.hasOwn(this, "code")) return;
    const { code } = this;
    Reflect.deleteProperty(this, "code");
    this.code = code;
  }

  /** The view, with the children's code as it is now. The visitor's edits stay. */
  #mount(): View {
    this.#view ??= this.#createView();
    const written = this.#written === null ? "" : writtenCode(this);
    if (written.trim() && written !== this.#written) {
      this.#written = written;
      this.#view[this.#view.isEdited ? "starter" : "code"] = written;
    }
    return this.#view;
  }

  #createView(): View {
    const stop = () => this.stop();
    const restart = () => {
      this.stop();
      this.run();
    };
    const edited = () => {
      this.#tutor?.noteEdit();
      this.#fire("change", { code: view.code });
    };
    const view: View = new View({ code: "", showCode: true, near: this, restart, stop, edited });
    attachRoot(this, VIEW_CSS).append(view.node);
    return view;
  }

  /** A failure shows when the widget is approached or run. */
  async #follow(): Promise<void> {
    await this.#teach(false).catch(() => {});
  }

  /** Brings the editor and the lesson, if there is one, up to date with the attributes and the children. */
  async #teach(isWanted: boolean): Promise<Tutor | undefined> {
    const view = this.#mount();
    // A template's code may have been taken for markup, which the lesson points out.
    const hasLesson =
      LESSON_OPTIONS.some((name) => this.hasAttribute(name)) ||
      this.querySelector(":scope > [data-role]:not(pre[data-role=code], script[data-role=code])");
    if (!(isWanted || hasLesson || this.#tutor)) return;
    // What was typed before the saved edits arrive would replace them.
    if (!this.#tutor) view.field.node.inert = this.hasAttribute("persist");
    const loading = import("./lesson/tutor.ts").catch(scriptFailed);
    const [{ Tutor }] = await Promise.all([loading, this.#loadSource()]);
    this.#tutor ??= new Tutor(this, view, () => this.check());
    await this.#tutor.follow();
    view.field.node.inert = false;
    return this.#tutor;
  }

  async #approach(): Promise<void> {
    const headStart = new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
    const turn = [Promise.race([this.#autorun, headStart]), this.#follow()];
    Promise.all(turn).then(() => this.#mount().field.upgrade());
    try {
      (await this.#prepare(false))[0].warm();
    } catch (cause) {
      if (this.#forget) this.#showFailure(cause as CodedError);
    }
  }

  /** Reads the options anew each time, so a change holds from the next run on. */
  async #prepare(checks: boolean) {
    // A script may not have added the children yet.
    const taught = pageScriptsRan().then(async () => (await this.#teach(checks))?.lesson(checks));
    const loading = [taught, loadCore(), this.#loadSource()] as const;
    const ahead = pageScriptsRan().then(() => startAhead(this.getAttribute("mode")));
    // The caller takes the worker within this task.
    const [lesson] = await Promise.all(loading).finally(() => ahead.then(setTimeout));
    if (!this.isConnected) throw coded("stopped", "the widget is not in the page");
    if (this.#wantedSettings() !== this.#settings) this.#release();
    return [this.#ensureRunner(), lesson] as const;
  }

  #wantedSettings(): string {
    return settings(Object.fromEntries(OPTIONS.map((name) => [name, this.getAttribute(name)])));
  }

  #ensureRunner(): Runner {
    this.#settings = this.#wantedSettings();
    this.#runner ??= createRunner(this.#settings, this.#mount());
    return this.#runner;
  }

  /** Nothing goes on under the old rights. */
  #changeRights(): void {
    const earlier = this.#runner;
    if (!earlier) return;
    this.#runner = undefined;
    earlier.stop();
    try {
      earlier.handOver(this.#ensureRunner());
    } catch {
      // The next run says what is wrong with the new ones.
      earlier.closeAll();
    }
    earlier.free();
  }

  async #loadSource(): Promise<void> {
    const src = this.getAttribute("src");
    if (!src || src === this.#loaded) return;
    if (this.#source?.src !== src) this.#source = { src, text: download(src).then((blob) => blob.text()) };
    const code = await this.#source.text.catch(() => undefined);
    if (this.#source?.src === src) this.#source = undefined;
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

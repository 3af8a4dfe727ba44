// A widget as the visitor sees it. It shows what it is told and passes clicks on; Rust decides the rest.
import type { PythonError } from "#bridge/page/js/tools.ts";
import { CodeField } from "./code.ts";
import { decodeImage } from "./decode-image.ts";
import editorCss from "./editor.css";
import { button, element } from "./elements.ts";
import { InputLine } from "./input-line.ts";
import { type Labels, labels } from "./labels.ts";
import { Output } from "./output.ts";
import { type Question, setFraction } from "./prompts.ts";
import { type Ending, type Sanitize, Screen, type WrittenFile } from "./screen.ts";
import { tidy } from "./source.ts";
import { createCanvas, paint } from "./stage.ts";
import terminalCss from "./terminal.css";
import themeCss from "./theme.css";
import viewCss from "./view.css";

export const VIEW_CSS = themeCss + viewCss + terminalCss + editorCss;

export interface Variable {
  name: string;
  type: string;
  repr: string;
}

export interface ViewOptions {
  code: string;
  title?: string;
  showCode: boolean;
  /** The element whose `lang` counts. */
  near?: Element;
  /** Asks for a run from the start, whatever is running. */
  restart(): void;
  stop(): void;
  /** The editor has changed, other than by being given new starter code. */
  edited?(): void;
}

type State = "starting" | "waiting" | "running" | "done" | "failed" | "stopped";

const isBusy = (state?: string) => state === "starting" || state === "waiting" || state === "running";

export class View extends Screen {
  readonly node: HTMLElement;
  readonly field: CodeField;
  readonly #labels: Labels;
  readonly #run: HTMLButtonElement;
  readonly #stop: HTMLButtonElement;
  readonly #retry: HTMLButtonElement;
  readonly #restore: HTMLButtonElement;
  readonly #status = element("span", { class: "status", part: "status", role: "status" });
  readonly #progress: HTMLProgressElement;
  readonly #canvas: HTMLCanvasElement;
  readonly #output: Output;
  #input?: InputLine;
  readonly #variables = element("details", { class: "variables", part: "variables", open: "", hidden: "" });
  #listFiles?: Promise<View["files"]>;
  #starter = "";
  #takesStarter = false;
  #outcome: State = "done";
  #awaitsFirstFrame = false;
  #offered: string[] = [];

  constructor({ code, title, showCode, near, restart, stop, edited }: ViewOptions) {
    super();
    const text = labels(near);
    this.#labels = text;
    this.#run = button(text.run, "run", restart);
    this.#stop = button(text.stop, "stop", stop);
    this.#retry = button(text.retry, "retry", restart);
    this.#progress = element("progress", { part: "progress", "aria-label": text.starting, hidden: "" });
    this.#canvas = createCanvas(text.canvas, (control) => this.onControl?.(control));
    this.#output = new Output(text.output, text.dropped);

    this.#restore = button(text.restore, "restore", () => {
      this.field.value = this.#starter;
      this.field.focus();
    });
    this.#restore.title = text.restoreHint;
    this.field = new CodeField(text, () => {
      this.#restore.hidden = !this.isEdited;
      if (!this.#takesStarter) edited?.();
    });
    this.code = code;

    const heading = element("span", { class: "title", part: "title" }, title ?? "");
    const tools = [this.#run, this.#stop, this.#retry, heading, this.#status, this.#restore];
    const toolbar = element("div", { class: "toolbar", part: "toolbar" }, ...tools, this.#progress);
    const parts = [toolbar, this.field.node, this.#canvas, this.#output.node, this.#variables];
    const group = { class: "widget", part: "widget", role: "group", "aria-label": title || text.widget };
    this.node = element("div", group, ...parts);
    if (!showCode) toolbar.append(this.#codeToggle());
    this.node.addEventListener("keydown", (event) => runShortcut(event, restart), true);
    this.#retry.hidden = this.#stop.disabled = true;
  }

  get code(): string {
    // Without the blank lines, which `tidy` would take for the start of a template.
    return tidy(this.field.value.replace(/^\s*\n/, ""));
  }

  /** Also becomes the starter code. */
  set code(code: string) {
    this.starter = code;
    this.#takesStarter = true;
    this.field.value = this.#starter;
    this.#takesStarter = false;
  }

  /** What Restore goes back to. */
  get starter(): string {
    return this.#starter;
  }

  set starter(code: string) {
    this.#starter = tidy(code);
    this.#restore.hidden = !this.isEdited;
  }

  get isEdited(): boolean {
    return this.field.value !== this.#starter;
  }

  override begin(): void {
    // Line 1 is the first that is not blank, in the gutter as in a traceback.
    if (/^\s*\n/.test(this.field.value)) this.field.value = this.code;
    this.#output.clear();
    this.#listFiles?.then((list) => list([], 0));
    if (!this.#canvas.hidden) this.#canvas.getContext("2d")?.reset();
    this.#variables.hidden = this.#awaitsFirstFrame = true;
    this.#setState("running");
  }

  override starting(fraction: number | undefined): void {
    // A call of a published function wakes Python without a run.
    if (!isBusy(this.node.dataset.state)) return;
    this.#setState("starting");
    setFraction(this.#progress, fraction);
  }

  override waiting(): void {
    this.#setState("waiting");
  }

  override started(): void {
    if (isBusy(this.node.dataset.state)) this.#setState("running");
  }

  override write(stream: string, text: string): void {
    this.#output.write(stream, text);
  }

  override note(text: string): void {
    this.#output.write("note", text);
  }

  override png(base64: string): void {
    const canvas = element("canvas", { role: "img", "aria-label": this.#labels.image });
    this.#output.picture(canvas);
    decodeImage(base64, canvas).catch(() => this.write("stderr", "_repr_png_ did not return a PNG image\n"));
  }

  override markup(markup: string, sanitize: Sanitize): void {
    // What is printed meanwhile comes after it.
    const place = new Text();
    this.#output.picture(place);
    const isChart = /<svg/i.test(markup) && /<(style|use|image)|url\(/i.test(markup);
    (isChart
      ? import("./chart/chart.ts").then(({ chart }) => chart(markup, sanitize))
      : sanitize(markup)
    ).then(
      (nodes) => place.replaceWith(nodes),
      (cause) => place.replaceWith(element("span", { class: "error", part: "error" }, String(cause))),
    );
  }

  override frame(bitmap: ImageBitmap, width: number, keys?: unknown): void {
    paint(this.#canvas, bitmap, width, keys);
    if (this.#awaitsFirstFrame && this.#mayTakeFocus()) this.#canvas.focus();
    this.#awaitsFirstFrame = false;
  }

  override files(files: WrittenFile[], omitted: number): void {
    this.#listFiles ??= import("./downloads.ts").then(
      ({ listWritten }) => listWritten(this.node, this.#variables),
      () => {
        this.#listFiles = undefined;
        return () => this.write("stderr", "the links to the written files could not be loaded; run again\n");
      },
    );
    this.#listFiles.then((list) => list(files, omitted));
  }

  override ask(prompt: string): Question {
    this.#output.flush();
    this.#input ??= new InputLine(this.#labels, this.#output.node, this.#run);
    return this.#input.ask(prompt);
  }

  override finish(result: string, ending: Ending): void {
    const { error, variables }: { error: PythonError | null; variables: Variable[] } = JSON.parse(result);
    const stopped = error?.type === "Stopped";
    // What `sys.exit` has to say is on stderr already.
    if (error && !stopped && error.type !== "SystemExit")
      this.write("error", error.traceback || error.message);
    this.#listVariables(variables);
    this.#outcome = stopped ? "stopped" : error ? "failed" : "done";
    this.#setState(ending === "lingers" ? "running" : this.#outcome);
    this.#retry.hidden = ending !== "unstarted" && !error?.message.startsWith("unavailable: the download of");
  }

  override idle(failed: boolean): void {
    this.#setState(failed ? "failed" : this.#outcome);
  }

  override offer(names: string[]): void {
    this.#offered = names;
    this.#setState(this.node.dataset.state as State);
  }

  #setState(state: State): void {
    const busy = isBusy(state);
    const stoppable = busy || this.#offered.length > 0;
    this.#output.flush();
    if (!busy) this.#input?.end();
    // A button that goes away would drop the focus.
    if (this.#retry.matches(":focus") || (!stoppable && this.#stop.matches(":focus"))) this.#run.focus();
    const tools = state === "done" && this.#offered.join(", ");
    const status = tools ? `${this.#labels.offers} ${tools}` : this.#labels[state];
    if (this.#status.textContent !== status) this.#status.textContent = status;
    this.node.dataset.state = state;
    this.#stop.disabled = !stoppable;
    this.#retry.hidden = true;
    this.#progress.hidden = state !== "starting";
  }

  #mayTakeFocus(): boolean {
    const inModal = this.node.closest("dialog") && !this.field.node.matches(":focus-within");
    return Boolean(inModal) || this.#run.matches(":focus") || Boolean(this.#input?.holdsFocus);
  }

  #listVariables(variables: Variable[]): void {
    const rows = variables.map(({ name, type, repr }) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, name),
        element("td", {}, type),
        element("td", {}, repr),
      ),
    );
    const summary = element("summary", {}, this.#labels.variables);
    this.#variables.replaceChildren(summary, element("table", {}, ...rows));
    this.#variables.hidden = !rows.length;
  }

  #codeToggle(): HTMLButtonElement {
    const show = (shown: boolean) => {
      this.node.classList.toggle("without-code", !shown);
      toggle.setAttribute("aria-expanded", String(shown));
      if (shown) this.field.upgrade();
    };
    const toggle = button(this.#labels.showCode, "code", () => show(toggle.ariaExpanded !== "true"));
    show(false);
    return toggle;
  }
}

function runShortcut(event: KeyboardEvent, restart: () => void): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  restart();
}

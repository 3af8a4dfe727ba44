// Where a widget's code is edited: a text area at first, and CodeMirror once that has loaded.
import type { Editor } from "./editor.ts";
import { element } from "./elements.ts";
import type { Labels } from "./labels.ts";
import { platform } from "./platform.ts";

export class CodeField {
  readonly node = element("div", { class: "editor", part: "editor" });
  readonly #area: HTMLTextAreaElement;
  readonly #labels: Labels;
  readonly #changed?: () => void;
  #editor?: Editor;
  #detached?: Editor;

  /** Without `changed`, the code can only be read. */
  constructor(labels: Labels, changed?: () => void) {
    const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", wrap: "off", rows: "1" };
    this.#area = element("textarea", { "aria-label": labels.code, ...plain });
    this.#area.readOnly = !changed;
    this.#area.addEventListener("input", () => this.#noteChange());
    this.#labels = labels;
    this.#changed = changed;
    this.node.append(this.#area);
  }

  get value(): string {
    return this.#editor?.read() ?? this.#area.value;
  }

  set value(code: string) {
    if (code === this.value) return;
    if (this.#editor) {
      this.#editor.write(code);
      return;
    }
    this.#area.value = code;
    this.#noteChange();
  }

  focus(): void {
    (this.#editor ?? this.#area).focus();
  }

  /** The text area stays if the editor cannot be had. */
  async upgrade(): Promise<void> {
    const loaded = await platform.editor?.().catch(() => undefined);
    if (!loaded || this.#editor || !this.node.isConnected) return;
    const area = this.#area;
    const focused = area.matches(":focus");
    const selection = focused ? { anchor: area.selectionStart, head: area.selectionEnd } : undefined;
    const draft = { code: area.value, selection };
    const { code: label, editorHint: hint } = this.#labels;
    this.#detached?.attach(draft);
    this.#editor =
      this.#detached ?? loaded.createEditor(this.node, { ...draft, label, hint, changed: this.#changed });
    area.remove();
    if (focused) this.#editor.focus();
  }

  /** For a widget that leaves the page. The editor would keep it in memory, with its output and files. */
  downgrade(): void {
    if (!this.#editor) return;
    this.#area.value = this.#editor.read();
    this.#fit();
    this.#editor.detach();
    [this.#detached, this.#editor] = [this.#editor, undefined];
    this.node.append(this.#area);
  }

  #noteChange(): void {
    this.#fit();
    this.#changed?.();
  }

  #fit(): void {
    this.#area.rows = this.#area.value.split("\n").length;
  }
}

// What holds a widget that code opened: in the flow of the page, or in a modal dialog.
import { button, createHost, element, rememberFocus, whenRemoved } from "./elements.ts";
import { labels } from "./labels.ts";
import modalCss from "./modal.css";
import { VIEW_CSS, View } from "./view.ts";

export type Intent = "restart" | "stop" | "dismissed" | "removed";

export class Shell {
  readonly host: HTMLElement;
  readonly view: View;
  readonly #root: ShadowRoot;
  readonly #showCode: boolean;
  #intend?: (intent: Intent) => void;
  #undo: (() => void)[] = [];

  constructor(code: string, title: string | undefined, showCode: boolean, intend: (intent: Intent) => void) {
    ({ host: this.host, root: this.#root } = createHost(VIEW_CSS + modalCss));
    this.#intend = intend;
    this.#showCode = showCode;
    const [restart, stop] = [() => this.#intend?.("restart"), () => this.#intend?.("stop")];
    this.view = new View({ code, title, showCode, restart, stop });
  }

  get code(): string {
    return this.view.code;
  }

  /** For a host that the engine has put into the page. */
  openInline(): void {
    this.#root.append(this.view.node);
    this.#watch();
  }

  openModal(title: string, remark: string | undefined): void {
    const dismiss = () => this.#intend?.("dismissed");
    const close = button("×", "close", dismiss);
    close.setAttribute("aria-label", labels().close);
    const name = title.trim() || labels().widget;
    const top = element("div", { class: "top" }, element("h2", { part: "heading" }, name), close);
    const dialog = element("dialog", { part: "dialog", "aria-label": name }, top);
    if (remark) dialog.append(element("p", { class: "remark" }, remark));
    dialog.append(this.view.node);
    dialog.addEventListener("close", dismiss);
    // Escape is not left to the dialog: a page can cancel it first, and in the editor it would discard the edits.
    dialog.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || event.defaultPrevented) return;
      event.preventDefault();
      if (!this.view.field.node.matches(":focus-within")) dismiss();
    });
    // The focus starts on the dialog itself, where an early Space or Enter does not close it.
    dialog.tabIndex = -1;

    this.#undo.push(rememberFocus());
    this.host.setAttribute("data-dombridge", "modal");
    this.#root.append(dialog);
    document.documentElement.append(this.host);
    dialog.showModal();
    dialog.focus();
    this.#watch();
  }

  /** Undo can bring a removed host back, so what is left must not look as if it could run. */
  close(): void {
    this.#intend = undefined;
    this.view.node.inert = true;
    this.#root.querySelector("dialog")?.close();
    this.host.remove();
    this.view.field.downgrade();
    for (const undo of this.#undo.splice(0)) undo();
  }

  #watch(): void {
    this.#undo.unshift(whenRemoved(this.host, () => this.#intend?.("removed")));
    if (this.#showCode) this.view.field.upgrade();
  }
}

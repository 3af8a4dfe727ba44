// What a lesson adds below the editor: its buttons, its files, the feedback, the hints and the solution.
import { CodeField } from "#bridge/widget/js/code.ts";
import { FileLinks } from "#bridge/widget/js/downloads.ts";
import { addStyles, button, element } from "#bridge/widget/js/elements.ts";
import { labels } from "#bridge/widget/js/labels.ts";
import type { View } from "#bridge/widget/js/view.ts";
import type { LessonLabels } from "./labels.ts";
import lessonCss from "./lesson.css";
import { copyOfHint } from "./roles.ts";

export interface CheckResult {
  passed: boolean;
  /** What the check has to say. It is empty after a pass. */
  message: string;
}

export interface Offer {
  hasCheck: boolean;
  hasFiles: boolean;
  hints: HTMLElement[];
  solution: string | undefined;
  mistake: string | undefined;
}

export class Panel {
  readonly files: FileLinks;
  readonly solutionField: CodeField;
  readonly #host: Element;
  readonly #text: LessonLabels;
  readonly #bar = element("div", { class: "actions", part: "actions" });
  readonly #check: HTMLButtonElement;
  readonly #hint: HTMLButtonElement;
  readonly #solve: HTMLButtonElement;
  // A screen reader hears only a live region that was there before its content.
  readonly #feedback = element("div", { class: "feedback", part: "feedback", role: "status" });
  readonly #hints = element("div", { class: "hints", part: "hints", "aria-live": "polite" });
  readonly #remark = element("div", { class: "remark", part: "remark", role: "status" });
  readonly #mistake = element("div", { class: "remark", part: "remark" });
  readonly #solution = element("div", { class: "answer", part: "answer", hidden: "" });
  #offered: HTMLElement[] = [];
  /** These are the host's children, in slots, so that the page's styles for code and formulas reach them. */
  #shown: HTMLElement[] = [];

  constructor(host: Element, view: View, text: LessonLabels, check: () => void) {
    this.#host = host;
    this.#text = text;
    this.#check = button(text.check, "check", check);
    this.#hint = button(text.hint, "hint", () => this.#showHints(this.#shown.length + 1));
    this.#solve = button(text.solution, "solution", () => this.#showSolution(Boolean(this.#solution.hidden)));
    this.solutionField = new CodeField({ ...labels(host), code: text.solution });
    this.#solution.append(element("div", { class: "caption" }, text.solution), this.solutionField.node);
    this.files = new FileLinks(text.files, view.node);
    this.#bar.append(this.#check, this.#hint, this.#solve, this.files.node);
    const below = [this.#feedback, this.#hints, this.#solution];
    addStyles(view.node, lessonCss);
    view.field.node.after(
      element("div", { class: "lesson" }, this.#mistake, this.#remark, this.#bar, ...below),
    );
    this.#showSolution(false);
  }

  offer({ hasCheck, hasFiles, hints, solution, mistake }: Offer): void {
    this.#check.hidden = !hasCheck;
    this.#hint.hidden = !hints.length;
    this.#solve.hidden = !solution;
    this.#bar.hidden = !(hasCheck || hasFiles || hints.length || solution);
    if (!hasFiles) this.files.show([]);
    this.#mistake.textContent = mistake ?? "";
    if (this.solutionField.value !== (solution ?? "")) {
      this.solutionField.value = solution ?? "";
      this.#showSolution(false);
    }
    if (!this.#solution.hidden) this.solutionField.upgrade();
    if (hints.length !== this.#offered.length || hints.some((hint, index) => hint !== this.#offered[index])) {
      this.#offered = hints;
      this.#showHints(0);
    }
  }

  remark(text: string): void {
    // Writing the same again would have it read out after each key.
    if (this.#remark.textContent !== text) this.#remark.textContent = text;
  }

  showFeedback(result?: CheckResult): void {
    this.#feedback.replaceChildren();
    this.#feedback.removeAttribute("data-passed");
    if (!result) return;
    const verdict = element("strong", {}, result.passed ? this.#text.passed : this.#text.notPassed);
    const { message } = result;
    const [stock = "", local = ""] =
      Object.entries(this.#text.stockFeedback).find(([start]) => message.startsWith(start)) ?? [];
    this.#feedback.append(verdict, " ", element("span", {}, local + message.slice(stock.length)));
    this.#feedback.dataset.passed = String(result.passed);
  }

  /** Advice stays in sight while the visitor follows it, but praise is for the code that was checked. */
  noteEdit(): void {
    if (this.#feedback.dataset.passed === "true") this.showFeedback();
  }

  /** Asking for more than there are hides them all. */
  #showHints(count: number): void {
    const { hint, hintOf, nextHint, hideHints } = this.#text;
    const all = this.#offered.length;
    if (count === 0 || count > all) {
      for (const shown of this.#shown.splice(0)) shown.remove();
      this.#hints.replaceChildren();
    } else {
      const copy = copyOfHint(this.#offered[count - 1]);
      copy.slot = `hint-${count}`;
      this.#shown.push(this.#host.appendChild(copy));
      const caption = element("div", { class: "caption" }, all > 1 ? hintOf(count, all) : hint);
      this.#hints.append(element("div", {}, caption, element("slot", { name: copy.slot })));
    }
    const shown = this.#shown.length;
    this.#hint.textContent = all < 2 || !shown ? hint : shown < all ? nextHint : hideHints;
    this.#hint.setAttribute("aria-expanded", String(shown > 0));
  }

  /** It stands below the visitor's code, and never in its place. */
  #showSolution(shown: boolean): void {
    this.#solution.hidden = !shown;
    this.#solve.setAttribute("aria-expanded", String(shown));
    if (shown) this.solutionField.upgrade();
  }
}

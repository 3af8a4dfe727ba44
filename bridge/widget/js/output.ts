// A widget's output. It keeps the end of a long one, and only ever inserts text as text.
import { element } from "./elements.ts";

/** A line weighs as much as 40 characters, since lines are what makes layout slow. */
const LINE_WEIGHT = 40;
const MOST_WEIGHT = 150_000;
const PICTURE_WEIGHT = 2_000;

export class Output {
  readonly node: HTMLElement;
  readonly #pieces = element("div", { class: "pieces" });
  readonly #dropped: HTMLElement;
  #weights: number[] = [];
  #weight = 0;

  constructor(label: string, dropped: string) {
    this.#dropped = element("div", { class: "note", hidden: "" }, dropped);
    const attributes = { class: "output", part: "output", role: "log", tabindex: "0", "aria-label": label };
    this.node = element("div", attributes, element("div", {}, this.#dropped, this.#pieces));
    this.clear();
  }

  clear(): void {
    this.#pieces.replaceChildren();
    [this.#weights, this.#weight] = [[], 0];
    this.node.hidden = this.#dropped.hidden = true;
  }

  write(kind: string, text: string): void {
    let [start, weight] = [text.length, 0];
    while (start > 0 && weight < MOST_WEIGHT) weight += text[--start] === "\n" ? LINE_WEIGHT : 1;
    if (start > 0) this.#dropped.hidden = false;
    if (text) this.#add(element("span", { class: kind, part: kind }, text.slice(start)), weight);
  }

  picture(content: Node): void {
    this.#add(element("div", { class: "rich", part: "result" }, content), PICTURE_WEIGHT);
  }

  #add(piece: HTMLElement, weight: number): void {
    this.node.hidden = false;
    this.#pieces.append(piece);
    this.#weights.push(weight + LINE_WEIGHT);
    this.#weight += weight + LINE_WEIGHT;
    while (this.#weight > MOST_WEIGHT * 1.5) {
      this.#weight -= this.#weights.shift() ?? 0;
      this.#pieces.firstChild?.remove();
      this.#dropped.hidden = false;
    }
  }
}

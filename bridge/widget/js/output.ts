// A widget's output. It keeps the end of a long one, and only ever inserts text as text.
import { element } from "./elements.ts";
import { Sluice } from "./sluice.ts";
import type { Terminal } from "./terminal/terminal.ts";
import { LINE_WEIGHT, MOST_WEIGHT } from "./terminal/weights.ts";

const PICTURE_WEIGHT = 2_000;
const PADDING = 20;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it takes a terminal to show
const CONTROL = /[\x07\b\r\x1b]/;

const isStream = (kind: string) => kind === "stdout" || kind === "stderr";

let terminals: typeof import("./terminal/terminal.ts") | undefined;

interface Piece {
  node: HTMLElement;
  weight: number;
  /** For text of stdout and stderr, which a terminal may still take over. */
  printed?: [stream: string, text: string];
}

export class Output {
  readonly node: HTMLElement;
  readonly #content = element("div", { class: "pieces" });
  readonly #dropped: HTMLElement;
  readonly #sluice = new Sluice((stream, text) => this.#show(stream, text));
  #pieces: Piece[] = [];
  #weight = 0;
  /** Shows the streams from a run's first control character on. Until then, plain text is much quicker. */
  #terminal?: Terminal;
  #needsTerminal = false;

  constructor(label: string, dropped: string) {
    this.#dropped = element("div", { class: "note", hidden: "" }, dropped);
    const attributes = { class: "output", part: "output", role: "log", tabindex: "0", "aria-label": label };
    this.node = element("div", attributes, element("div", {}, this.#dropped, this.#content));
    this.node.hidden = true;
  }

  /** A run begins. */
  clear(): void {
    this.#sluice.clear();
    this.#empty();
    [this.#terminal, this.#needsTerminal] = [undefined, false];
    this.#content.style.minHeight = "";
    this.node.hidden = this.#dropped.hidden = true;
    if (terminals) return;
    import("./terminal/terminal.ts").then(
      (loaded) => {
        terminals = loaded;
        this.#takeOver();
      },
      (cause) => console.warn("dombridge: output stays plain, without colours", cause),
    );
  }

  write(kind: string, text: string): void {
    this.#sluice.write(kind, text);
    if (!isStream(kind)) this.flush();
  }

  /** Shows now what a flood has held back. */
  flush(): void {
    this.#sluice.flush();
  }

  #show(kind: string, text: string): void {
    if (isStream(kind) && this.#terminal) {
      this.#emulate(this.#terminal, kind, text);
    } else if (text) {
      let [start, weight] = [text.length, 0];
      while (start > 0 && weight < MOST_WEIGHT) weight += text[--start] === "\n" ? LINE_WEIGHT : 1;
      if (start > 0) this.#dropped.hidden = false;
      const kept = text.slice(start);
      const node = element("span", { class: kind, part: kind }, kept);
      this.#add({ node, weight, printed: isStream(kind) ? [kind, kept] : undefined });
      this.#needsTerminal ||= isStream(kind) && CONTROL.test(kept);
      this.#takeOver();
    }
  }

  picture(content: Node): void {
    this.flush();
    this.#add({ node: element("div", { class: "rich", part: "result" }, content), weight: PICTURE_WEIGHT });
  }

  /** The cursor may go back into what is printed already, so the terminal shows that anew. */
  #takeOver(): void {
    if (!terminals || !this.#needsTerminal || this.#terminal) return;
    this.#terminal = new terminals.Terminal();
    const pieces = this.#pieces;
    this.#empty();
    for (const piece of pieces)
      if (piece.printed) this.#emulate(this.#terminal, ...piece.printed);
      else this.#add(piece);
  }

  #emulate(terminal: Terminal, stream: string, text: string): void {
    let piece = this.#pieces.at(-1);
    if (!piece || piece.node !== terminal.node) {
      piece = { node: terminal.startAnew(), weight: 0 };
      this.#add(piece);
    }
    const cleared = terminal.write(stream, text);
    if (cleared) {
      // An animation would make the page jump with each frame.
      const height = Math.min(this.#content.offsetHeight, this.node.clientHeight - PADDING);
      this.#content.style.minHeight = `${height}px`;
      for (const earlier of this.#pieces.splice(0, this.#pieces.length - 1)) earlier.node.remove();
      this.#weight = piece.weight + LINE_WEIGHT;
    }
    const { weight, dropped } = terminal.render();
    this.#dropped.hidden = !dropped && (cleared || this.#dropped.hidden);
    this.#weight += weight - piece.weight;
    piece.weight = weight;
    this.#shed();
  }

  #empty(): void {
    this.#content.replaceChildren();
    [this.#pieces, this.#weight] = [[], 0];
  }

  #add(piece: Piece): void {
    this.node.hidden = false;
    this.#content.append(piece.node);
    this.#pieces.push(piece);
    this.#weight += piece.weight + LINE_WEIGHT;
    this.#shed();
  }

  #shed(): void {
    while (this.#weight > MOST_WEIGHT * 1.5) {
      const { node, weight } = this.#pieces.shift() as Piece;
      this.#weight -= weight + LINE_WEIGHT;
      node.remove();
      this.#dropped.hidden = false;
    }
  }
}

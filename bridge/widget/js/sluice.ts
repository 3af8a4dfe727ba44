// Lets printed text through at once, but a flood only in portions, between which the page has time to hear Stop.
import { LINE_WEIGHT, MOST_WEIGHT } from "./terminal/weights.ts";

/** What passes piece by piece between two frames. */
const MOST_AT_ONCE = MOST_WEIGHT / 10;
/** More than an output keeps, so that it notices the loss. */
const MOST_HELD = 4 * MOST_WEIGHT;
const QUICK_FRAME_MS = 25;

export class Sluice {
  readonly #show: (stream: string, text: string) => void;
  #stream = "";
  #held = "";
  #passed = 0;

  constructor(show: (stream: string, text: string) => void) {
    this.#show = show;
  }

  write(stream: string, text: string): void {
    if (stream !== this.#stream) this.flush();
    this.#stream = stream;
    this.#held += text;
    if (this.#held.length > 2 * MOST_HELD) this.#held = this.#held.slice(-MOST_HELD);
    if (this.#passed < MOST_AT_ONCE) this.flush();
  }

  flush(): void {
    const text = this.#held;
    if (!text) return;
    this.#held = "";
    if (!this.#passed) this.#reopenLater();
    this.#passed += LINE_WEIGHT + text.length;
    this.#show(this.#stream, text);
  }

  /** The longer the browser takes to lay the text out, the longer the page rests afterwards. */
  async #reopenLater(): Promise<void> {
    const start = performance.now();
    const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    // A frame that is out of sight may get no animation frames.
    await Promise.race([new Promise((resolve) => requestAnimationFrame(resolve)), pause(500)]);
    await pause(0);
    await pause(2 * (performance.now() - start - QUICK_FRAME_MS));
    this.#passed = 0;
    this.flush();
  }
}

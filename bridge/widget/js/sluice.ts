// Lets printed text through at once, but a flood only in portions, between which the page has time to hear Stop.
import { LINE_WEIGHT, MOST_WEIGHT } from "./terminal/weights.ts";

/** What passes piece by piece between two frames. */
const MOST_AT_ONCE = MOST_WEIGHT / 10;
/** This much goes through even while the page rests. Only the output can tell what may be dropped. */
const MOST_HELD = 8 * MOST_WEIGHT;
const QUICK_FRAME_MS = 25;
/** A frame also takes long behind `alert()` or in a frozen tab. */
const LONGEST_REST_MS = 1000;

export class Sluice {
  readonly #show: (stream: string, text: string) => void;
  readonly #held: Array<{ stream: string; text: string }> = [];
  #heldWeight = 0;
  #passed = 0;
  #willReopen = false;

  constructor(show: (stream: string, text: string) => void) {
    this.#show = show;
  }

  write(stream: string, text: string): void {
    if (!text) return;
    const last = this.#held.at(-1);
    if (last?.stream === stream) last.text += text;
    else this.#held.push({ stream, text });
    this.#heldWeight += text.length + (last?.stream === stream ? 0 : LINE_WEIGHT);
    if (this.#passed < MOST_AT_ONCE || this.#heldWeight > MOST_HELD) this.flush();
  }

  flush(): void {
    if (!this.#held.length) return;
    if (!this.#willReopen) this.#reopenLater();
    this.#passed += this.#heldWeight;
    this.#heldWeight = 0;
    for (const { stream, text } of this.#held.splice(0)) this.#show(stream, text);
  }

  /** Drops what is held, and lets the next text through at once. */
  clear(): void {
    this.#held.length = this.#heldWeight = this.#passed = 0;
  }

  /** The longer the browser takes to lay the text out, the longer the page rests afterwards. */
  async #reopenLater(): Promise<void> {
    this.#willReopen = true;
    const start = performance.now();
    const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    // A frame that is out of sight may get no animation frames.
    await Promise.race([new Promise((resolve) => requestAnimationFrame(resolve)), pause(500)]);
    await pause(0);
    await pause(Math.min(2 * (performance.now() - start - QUICK_FRAME_MS), LONGEST_REST_MS));
    [this.#passed, this.#willReopen] = [0, false];
    this.flush();
  }
}

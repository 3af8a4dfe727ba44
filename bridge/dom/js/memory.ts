// What the engine remembers between calls. It is kept here because a page loads the engine as two wasm
// modules, which share no memory.

/** Below this many refs, those of collected elements are not worth looking for. */
const FIRST_SWEEP = 4096;

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
let [next, sweepAt] = [1, FIRST_SWEEP];

export function refOf(element: Element): number {
  const known = numbers.get(element);
  if (known) return known;
  if (elements.size >= sweepAt) {
    for (const [number, held] of elements) if (!held.deref()) elements.delete(number);
    sweepAt = Math.max(FIRST_SWEEP, 2 * elements.size);
  }
  numbers.set(element, next);
  elements.set(next, new WeakRef(element));
  return next++;
}

export const elementOf = (number: number) => elements.get(number)?.deref();

export const nextRef = () => next;

export function skipRefsTo(number: number): void {
  next = Math.max(next, number);
}

/** The id of the caller that opened each widget. */
export const OPENERS = new WeakMap<Element, number>();

/** Fields that were secret when a caller gave input: to look one up, and to list them. */
export const SECRETS = new WeakSet<Element>();
export const SECRET_REFS = new Set<WeakRef<Element>>();

let calls = 0;

export const countCall = () => ++calls;

// What a tab needs of the background while a call works in it.
import { showJsonAsText } from "./plain-json.ts";

/** A tab cools 2 s after it was warmed, and cannot be warmed again before. */
const WARMING_MS = 250;
/** So that calls in a row share their timer. */
const PARTING_MS = 100;
/** A listener is slow to add, so an idle one waits this long for an agent's next call. */
const LISTENING_MS = 30_000;

type Tab = number | Promise<number>;

/** Begins something for a tab's first holder, and undoes it once the last has let go `afterMs` ago. */
function shared(afterMs: number, begin: (tab: Tab) => () => void) {
  const held = new Map<Tab, { holders: number; undo(): void }>();
  function hold(tab: Tab): () => void {
    const share = held.get(tab) ?? { holders: 0, undo: begin(tab) };
    held.set(tab, share);
    share.holders++;
    const leave = () => {
      if (--share.holders === 0 && held.delete(tab)) share.undo();
    };
    return () => void setTimeout(leave, afterMs);
  }
  return { hold, has: (tab: Tab) => held.has(tab) };
}

const jsonListeners = shared(LISTENING_MS, (tab) => showJsonAsText(tab, () => attendances.has(tab)));

const attendances = shared(PARTING_MS, (tab) => {
  // A background tab gets no frames at all, and so no observer's callback and no end of a transition. Warming is what
  // Firefox does for a tab that the user is about to choose: it is drawn, and stays in the background.
  const warm = async () => browser.tabs.warmup(await tab).catch(() => {});
  warm();
  const timer = setInterval(warm, WARMING_MS);
  // The listener for a tab without an id hears of every tab's loads, and no later call could use it.
  const letListenerGo = typeof tab === "number" ? jsonListeners.hold(tab) : showJsonAsText(tab, () => true);
  return () => {
    clearInterval(timer);
    letListenerGo();
  };
});

/** Returns the undoing. A new tab can be loading before its id is known. */
export const attendTab: (tab: Tab) => () => void = attendances.hold;

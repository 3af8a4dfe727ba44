// What a tab needs of the background while a call works in it.
import { showJsonAsText } from "./plain-json.ts";

/** A tab cools 2 s after it was warmed, and cannot be warmed again before. */
const WARMING_MS = 250;
/** So that calls in a row share their listener. */
const PARTING_MS = 100;

const attended = new Map<unknown, { calls: number; undo(): void }>();

/** Returns the undoing. A new tab can be loading before its id is known. */
export function attendTab(tab: number | Promise<number>): () => void {
  const attendance = attended.get(tab) ?? { calls: 0, undo: begin(tab) };
  attended.set(tab, attendance);
  attendance.calls++;
  const leave = () => {
    if (--attendance.calls === 0 && attended.delete(tab)) attendance.undo();
  };
  return () => void setTimeout(leave, PARTING_MS);
}

function begin(tab: number | Promise<number>): () => void {
  // A background tab gets no frames at all, and so no observer's callback and no end of a transition. Warming is what
  // Firefox does for a tab that the user is about to choose: it is drawn, and stays in the background.
  const warm = async () => browser.tabs.warmup(await tab).catch(() => {});
  warm();
  const timer = setInterval(warm, WARMING_MS);
  const showJsonAsBefore = showJsonAsText(tab);
  return () => {
    clearInterval(timer);
    showJsonAsBefore();
  };
}

// For the length of a call, keeps the page on time and notes the signs that it is still at work.
import { isReachable } from "./new-tabs.ts";
import { agenda, keepOnTime } from "./pace.ts";
import { replace, type StandIn, undoAll } from "./stand-in.ts";

const attended = new Map<Window, Array<() => void>>();
let lastChange = 0;
let lastCommand = 0;
let requests = 0;

export function attend(view: Window = window): void {
  if (!isReachable(view)) return;
  if (!attended.has(view)) attended.set(view, [...keepOnTime(view), ...noteSigns(view)]);
  for (let index = 0; index < view.length; index++) attend(view[index]);
}

export function leaveAlone(): void {
  undoAll(attended);
}

/** Times since the Unix epoch, and a count. `Signs` in linger.rs names them. */
export function signs(horizon: number): Float64Array {
  const { lastTimeout, lastFrameRequest } = agenda(horizon);
  return Float64Array.of(lastChange, Math.max(lastCommand, lastFrameRequest), lastTimeout, requests);
}

function noteSigns(view: Window): Array<() => void> {
  const observer = new MutationObserver(() => {
    lastChange = Date.now();
  });
  observer.observe(view.document, { subtree: true, childList: true, attributes: true, characterData: true });
  // A request through a saved reference to `fetch` shows only when Firefox tells of it, a little later. That is
  // worth waiting for after a form, and after a click or Enter on a page that is known to fetch.
  const noteCommand = (event: Event) => {
    const isCommand = event.type === "click" || (event as KeyboardEvent).key === "Enter";
    if (event.type === "submit" || (isCommand && hasFetched(view))) lastCommand = Date.now();
  };
  const listeners = new AbortController();
  for (const type of ["submit", "click", "keydown"]) {
    view.addEventListener(type, noteCommand, { capture: true, signal: listeners.signal });
  }
  const count: StandIn = ({ proceed }) => {
    requests++;
    return proceed();
  };
  return [
    () => observer.disconnect(),
    () => listeners.abort(),
    replace(view, "fetch", count),
    replace(view, "send", count, "XMLHttpRequest"),
  ];
}

function hasFetched(view: Window): boolean {
  const loaded = view.performance.getEntriesByType("resource") as PerformanceResourceTiming[];
  return loaded.some(({ initiatorType }) => initiatorType === "fetch");
}

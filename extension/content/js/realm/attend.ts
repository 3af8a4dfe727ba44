// For the length of a call, keeps the page on time and notes the signs that it is still at work.
import { isReachable } from "./new-tabs.ts";
import { agenda, keepOnTime } from "./pace.ts";
import { replace, type StandIn, undoAll } from "./stand-in.ts";

const attended = new Map<Window, Array<() => void>>();
let lastChange = 0;
let lastSubmit = 0;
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
  return Float64Array.of(lastChange, Math.max(lastSubmit, lastFrameRequest), lastTimeout, requests);
}

function noteSigns(view: Window): Array<() => void> {
  const observer = new MutationObserver(() => {
    lastChange = Date.now();
  });
  observer.observe(view.document, { subtree: true, childList: true, attributes: true, characterData: true });
  const noteSubmit = () => {
    lastSubmit = Date.now();
  };
  view.addEventListener("submit", noteSubmit, true);
  const count: StandIn = ({ proceed }) => {
    requests++;
    return proceed();
  };
  return [
    () => observer.disconnect(),
    () => view.removeEventListener("submit", noteSubmit, true),
    replace(view, "fetch", count),
    replace(view, "send", count, "XMLHttpRequest"),
  ];
}

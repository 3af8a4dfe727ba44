// A page guards unsaved changes in `beforeunload`. Firefox then switches to the tab and prompts, and an extension
// can neither answer that nor take its load back. So the page is asked beforehand.
import { replace } from "./stand-in.ts";

/** The real event follows within a few tasks, unless the load never starts. */
const WAIVER_MS = 3000;

/** Runs the page's guards, as Firefox would, and tells whether one of them objects. */
export function objectsToLeaving(view: Window): boolean {
  const event = view.document.createEvent("BeforeUnloadEvent");
  event.initEvent("beforeunload", false, true);
  // Firefox opens no dialog from within the real event either.
  const undoings = Object.entries({ alert: undefined, confirm: false, prompt: null, open: null }).map(
    ([name, result]) => replace(view, name, () => result),
  );
  try {
    return !view.dispatchEvent(event) || event.returnValue !== "";
  } finally {
    for (const undo of undoings) undo();
  }
}

/** Keeps the page's guards, which have had their say, from making Firefox prompt at the next real event. */
export function waiveObjection(view: Window): void {
  // A capturing listener of the page's comes before ours, and a cancelled event stays cancelled.
  const undo = replace(
    view,
    "preventDefault",
    ({ self, proceed }) => ((self as Event | undefined)?.type === "beforeunload" ? undefined : proceed()),
    "Event",
  );
  const end = () => {
    undo();
    view.removeEventListener("beforeunload", silence, true);
  };
  const silence = (event: BeforeUnloadEvent) => {
    if (!event.isTrusted) return;
    event.returnValue = "";
    event.stopImmediatePropagation();
    end();
  };
  view.addEventListener("beforeunload", silence, true);
  setTimeout(end, WAIVER_MS);
}

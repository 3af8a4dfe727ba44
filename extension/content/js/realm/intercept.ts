// For the length of an action, stands between the page and what an extension cannot reach afterwards: an open
// dialog cannot be answered, and the popup blocker stops a scripted click from opening a tab.
import {
  on_aim_at_top,
  on_dialog,
  on_leave,
  on_new_tab,
  on_unsaved_changes,
} from "#build/bindings/content.js";
import { frameId } from "../geometry.ts";
import {
  type Destination,
  destinationOf,
  formDestination,
  isForeignTop,
  isReachable,
  type NewTab,
  openerOf,
  opensNewTab,
  webAddress,
} from "./new-tabs.ts";
import { popupHandle } from "./popup-handle.ts";
import { type Invocation, replace, type StandIn, undoAll } from "./stand-in.ts";
import { objectsToLeaving, waiveObjection } from "./unsaved.ts";

/** Nothing tells of a step through the history that leads nowhere. */
const TRAVERSAL_PATIENCE_MS = 1000;

const intercepted = new Map<Window, Array<() => void>>();
/** The page's router has taken the last navigation over. */
let isRouted = false;
let step: PromiseWithResolvers<void> | undefined;

export function intercept(): void {
  for (const view of reachableFrom(window)) {
    if (!intercepted.has(view)) intercepted.set(view, standBetween(view));
  }
}

function reachableFrom(view: Window): Window[] {
  if (!isReachable(view)) return [];
  return [view, ...Array.from({ length: view.length }, (_, index) => reachableFrom(view[index])).flat()];
}

export function release(): void {
  undoAll(intercepted);
  step = undefined;
  isRouted = false;
}

/** Waits until a step through the history has begun to show. Another process takes it, some tasks later. */
export async function traversal(): Promise<void> {
  await step?.promise;
}

function standBetween(view: Window): Array<() => void> {
  const ask = (kind: string, message: unknown = "", text: unknown = "") =>
    on_dialog(kind, String(message), String(text));
  const leave = (event: Event) => {
    if (!event.isTrusted) return;
    on_leave(frameId(view));
    step?.resolve();
  };
  const traverse = ({ proceed }: Invocation) => {
    step = Promise.withResolvers();
    setTimeout(step.resolve, TRAVERSAL_PATIENCE_MS);
    return proceed();
  };
  // The page may keep a stand-in, and call it between actions.
  const standIn = (name: string, ours: StandIn, owner?: string) =>
    replace(
      view,
      name,
      (call, ...args) => (intercepted.has(view) ? ours(call, ...args) : call.proceed()),
      owner,
    );
  return [
    listen(view, "beforeunload", leave),
    listen(view.navigation, "navigate", (event) => guardUnsaved(view, event as NavigateEvent), false),
    standIn("intercept", staysInDocument, "NavigateEvent"),
    listen(view, "popstate", () => step?.resolve()),
    listen(view, "click", catchDefault),
    listen(view, "submit", catchDefault),
    standIn("alert", (_, message) => void ask("alert", message)),
    standIn("confirm", (_, message) => ask("confirm", message) !== undefined),
    standIn("prompt", (_, message, text) => ask("prompt", message, text) ?? null),
    standIn("open", ({ proceed }, url = "", target = "", features = "") => {
      if (isForeignTop(view, String(target))) on_aim_at_top();
      if (!opensNewTab(view, String(target) || "_blank")) return proceed();
      const address = url === "" ? undefined : webAddress(String(url), view.document.baseURI);
      return askForTab({ url: address, opener: openerOf(view, String(target), String(features)) }, true);
    }),
    ...["back", "forward", "go"].map((name) => standIn(name, traverse, "History")),
    standIn("click", clickDetached, "HTMLElement"),
    standIn("submit", submitSilently, "HTMLFormElement"),
  ];
}

function staysInDocument({ proceed }: Invocation): unknown {
  isRouted = true;
  return proceed();
}

/** `navigate` comes before `beforeunload`, and is the last moment at which a load can be called off unseen. */
function guardUnsaved(view: Window, event: NavigateEvent): void {
  const stays = isRouted || event.destination.sameDocument || event.downloadRequest !== null;
  isRouted = false;
  if (stays || !event.isTrusted || event.userInitiated || !event.cancelable || event.defaultPrevented) return;
  // Firefox prompts only for a document that the user has touched.
  const objectors = reachableFrom(view).filter(
    (each) => each.navigator.userActivation.hasBeenActive && objectsToLeaving(each),
  );
  if (objectors.length === 0) return;
  if (on_unsaved_changes()) objectors.forEach(waiveObjection);
  else event.preventDefault();
}

/** The click of an element that is not in the document never reaches the window. */
function clickDetached({ self, proceed }: Invocation): unknown {
  const element = self as HTMLElement | undefined;
  if (element?.isConnected === false) intercepted.get(window)?.push(listen(element, "click", catchDefault));
  return proceed();
}

/** `form.submit()` fires no event. */
function submitSilently({ self, proceed }: Invocation): unknown {
  const form = self as HTMLFormElement | undefined;
  return form?.isConnected && takeOver(formDestination(form, null)) ? undefined : proceed();
}

/** Returns whether the page's own load must be held back. */
function takeOver(destination: Destination | undefined): boolean {
  if (destination === "top") on_aim_at_top();
  else if (destination) askForTab(destination);
  return typeof destination === "object";
}

/** Returns what `window.open` does. */
function askForTab({ url, opener }: NewTab, isScripted = false): unknown {
  const willOpen = on_new_tab(url, isScripted && Boolean(opener?.name));
  return willOpen && url && opener ? popupHandle(opener.view, url, opener.name) : null;
}

/** `navigation` is missing where a preference switches it off. */
function listen(
  target: EventTarget | undefined,
  type: string,
  listener: (event: Event) => void,
  capture = true,
) {
  target?.addEventListener(type, listener, capture);
  return () => target?.removeEventListener(type, listener, capture);
}

/** Lets every listener of the page have its say first, and then takes the default action over. */
function catchDefault(event: Event): void {
  const path = event.composedPath();
  const finish = (seen: Event) => {
    const isLast = event.cancelBubble || !event.bubbles || event.currentTarget === path.at(-1);
    if (seen !== event || !isLast || event.defaultPrevented) return;
    if (takeOver(destinationOf(event, path))) event.preventDefault();
  };
  // A click that the user makes meanwhile opens its tab by itself.
  if ((event.type === "click" && event.isTrusted) || !destinationOf(event, path)) return;
  intercepted.get(window)?.push(...path.map((target) => listen(target, event.type, finish, false)));
}

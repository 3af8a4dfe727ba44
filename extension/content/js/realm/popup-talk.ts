// What a popup and its opener say to each other through the background, and what their stand-ins have in common.

/** `"self"` is the popup's own window. */
export type Passed = { value: unknown } | "self";
/** From the opener's window, or from the result of an earlier call. */
export type Path = { call?: number; keys: string[] };

export type Said =
  | { kind: "message"; data: unknown; targetOrigin: string; origin?: string }
  | { kind: "set"; path: Path; value: Passed }
  | { kind: "call"; path: Path; id: number; args: Passed[] }
  | { kind: "address"; url: string }
  | { kind: "name"; name: string }
  | { kind: "close" };

export function say(port: browser.runtime.Port, said: Said): void {
  try {
    port.postMessage(said);
  } catch {
    // The other page has gone.
  }
}

/** `postMessage` for a stand-in. */
export function messenger(view: Window, port: browser.runtime.Port) {
  return exportFunction((data, options) => {
    const given = typeof options === "string" ? options : (options as WindowPostMessageOptions)?.targetOrigin;
    say(port, { kind: "message", data, targetOrigin: !given || given === "/" ? view.origin : String(given) });
  }, view);
}

export function deliver(view: Window, said: Extract<Said, { kind: "message" }>, source: unknown): void {
  const { data, targetOrigin, origin } = said;
  if (targetOrigin !== "*" && URL.parse(targetOrigin)?.origin !== view.origin) return;
  const { MessageEvent } = view as Window & typeof globalThis;
  const event = new MessageEvent("message", { data: cloneInto(data, view), origin });
  // The constructor takes only a real window as the source.
  Object.defineProperty(waived(event), "source", { value: source });
  view.dispatchEvent(event);
}

/** One of the page's objects, as the page sees it. */
export function waived(object: unknown): Record<string, unknown> {
  return (object as Window).wrappedJSObject;
}

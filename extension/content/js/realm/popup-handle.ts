// The opener's side of a popup: what `window.open` returns, and the carrying out of what the popup asks.
import { deliver, messenger, type Passed, type Said, say, waived } from "./popup-talk.ts";

/** Of the popup's calls, for it to go on from. */
const MAX_RESULTS = 200;
const ADDRESS_PARTS = [
  "href",
  "origin",
  "protocol",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
] as const;

export function popupHandle(view: Window, url: string, name: string): unknown {
  const port = browser.runtime.connect({ name: `opener${JSON.stringify({ url, name })}` });
  const handle = waived(new (view as Window & typeof globalThis).EventTarget());
  const results = new Map<number, unknown>();
  const showAddress = (address: URL) => {
    handle.location = cloneInto(Object.fromEntries(ADDRESS_PARTS.map((part) => [part, address[part]])), view);
  };
  const close = () => {
    handle.closed = true;
    say(port, { kind: "close" });
  };
  Object.assign(handle, { name, closed: false, opener: view, postMessage: messenger(view, port) });
  for (const [method, work] of Object.entries({ close, focus() {}, blur() {} })) {
    handle[method] = exportFunction(work, view);
  }
  showAddress(new URL(url));

  function carryOut(said: Extract<Said, { kind: "set" | "call" }>): void {
    // The page's own functions, so that the popup reaches nothing that only a content script may.
    const { get, set, apply } = view.wrappedJSObject.Reflect as typeof Reflect;
    const inPage = (passed: Passed) => (passed === "self" ? handle : cloneInto(passed.value, view));
    const { call, keys } = said.path;
    const start = call === undefined ? view.wrappedJSObject : results.get(call);
    const owner = keys.slice(0, -1).reduce((object, key) => get(object, key), start as object);
    const key = keys.at(-1);
    if (said.kind === "set") return void set(owner, key ?? "", inPage(said.value));
    const args = waived(cloneInto([], view)) as unknown as unknown[];
    for (const passed of said.args) args.push(inPage(passed));
    results.set(said.id, apply(key === undefined ? owner : get(owner, key), owner, args));
    results.delete(said.id - MAX_RESULTS);
  }

  port.onMessage.addListener((message) => {
    const said = message as Said;
    try {
      if (said.kind === "message") deliver(view, said, handle);
      if (said.kind === "address") showAddress(new URL(said.url));
      if (said.kind === "set" || said.kind === "call") carryOut(said);
    } catch (error) {
      view.reportError(error);
    }
  });
  port.onDisconnect.addListener(() => {
    handle.closed = true;
  });
  return handle;
}

// Runs first in each document of a popup, and gives it a `window.opener`. The opener is in another tab and cannot
// answer at once, so calls and assignments are passed on, and reading a value throws.
import { deliver, messenger, type Passed, type Path, type Said, say } from "./popup-talk.ts";
import { replace } from "./stand-in.ts";

const page = window.wrappedJSObject;
const { Proxy: PageProxy, TypeError: PageError } = page as unknown as typeof globalThis;
let lastCall = 0;

function pass(value: unknown): Passed {
  try {
    return value === window ? "self" : { value: structuredClone(value) };
  } catch {
    return { value: undefined };
  }
}

function standIn(port: browser.runtime.Port, known: Record<string, unknown>, path: Path): unknown {
  const further = (key: string) => ({ ...path, keys: [...path.keys, key] });
  const traps = {
    get(_: unknown, key: string | symbol) {
      if (key === Symbol.toPrimitive) {
        throw new PageError(
          `opener.${path.keys.join(".")} cannot be read in a popup that dombridge has opened`,
        );
      }
      if (typeof key === "symbol" || key === "then") return undefined;
      const name = further(key).keys.join(".");
      return path.call === undefined && Object.hasOwn(known, name)
        ? known[name]
        : standIn(port, known, further(key));
    },
    set(_: unknown, key: string | symbol, value: unknown) {
      say(port, { kind: "set", path: further(String(key)), value: pass(value) });
      return true;
    },
    apply(_: unknown, __: unknown, args: unknown[]) {
      const passed = Array.from({ length: args.length }, (_, index) => pass(args[index]));
      say(port, { kind: "call", path, id: ++lastCall, args: passed });
      return standIn(port, known, { call: lastCall, keys: [] });
    },
  };
  return new PageProxy(
    exportFunction(() => {}, window) as object,
    cloneInto(traps, window, { cloneFunctions: true }),
  );
}

function link(): void {
  const port = browser.runtime.connect({ name: "popup" });
  const known: Record<string, unknown> = {
    closed: false,
    origin: window.origin,
    "location.origin": window.origin,
    postMessage: messenger(window, port),
  };
  const opener = standIn(port, known, { keys: [] });
  page.opener = opener;
  const restoreClose = replace(window, "close", () => say(port, { kind: "close" }));
  say(port, { kind: "address", url: location.href });

  port.onMessage.addListener((message) => {
    const said = message as Said;
    if (said.kind === "name") window.name = said.name;
    if (said.kind === "message") deliver(window, said, opener);
  });
  port.onDisconnect.addListener(() => {
    page.opener = null;
    restoreClose();
  });
}

// This also runs in any other tab that loads the address meanwhile. One that has a real opener is not ours.
if (window.opener === null) link();

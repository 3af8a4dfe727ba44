// Puts functions of ours in the place of the page's.

type PageFunction = (...args: unknown[]) => unknown;
/** `proceed` calls the page's function, with the page's arguments unless it is given others. */
export type Invocation = { self: unknown; proceed(args?: unknown[]): unknown };
export type StandIn = (invocation: Invocation, ...args: unknown[]) => unknown;

/** Stands in for a function of the window, or for a method of the class `owner`. Returns the undoing. */
export function replace(view: Window, name: string, standIn: StandIn, owner?: string) {
  const page = view.wrappedJSObject;
  const holder = owner ? ownValue(ownValue(page, owner), "prototype") : page;
  const original = ownValue(holder, name);
  // A page that has its own function of this name opens no dialog with it.
  const isNative =
    typeof original === "function" && Function.prototype.toString.call(original).includes("[native code]");
  if (!isNative) return () => {};
  return replaceOn(view, holder, name, standIn);
}

/** Stands in for the function of this name that one of the page's objects has. Returns the undoing. */
export function replaceOn(view: Window, holder: unknown, name: string, standIn: StandIn) {
  const original = ownValue(holder, name) as PageFunction | undefined;
  if (typeof original !== "function") return () => {};
  const exported = exportFunction(function (this: unknown, ...args: unknown[]) {
    const proceed = (passed = args) =>
      Reflect.apply(original, holder === view.wrappedJSObject ? holder : this, passed);
    return standIn({ self: this, proceed }, ...args);
  }, view);
  Reflect.set(holder as object, name, exported);
  const installed = ownValue(holder, name);
  return () => {
    if (ownValue(holder, name) === installed) Reflect.set(holder as object, name, original);
  };
}

export function undoAll(undoings: Map<Window, Array<() => void>>): void {
  for (const undo of [...undoings.values()].flat()) {
    try {
      undo();
    } catch {
      // The frame has gone, and its window with it.
    }
  }
  undoings.clear();
}

/** Runs no getter of the page's. */
export function ownValue(holder: unknown, name: string): unknown {
  return holder ? Object.getOwnPropertyDescriptor(holder, name)?.value : undefined;
}

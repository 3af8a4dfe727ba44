/** Makes a content script's function callable by the page. */
declare function exportFunction(implementation: (...args: unknown[]) => unknown, scope: Window): unknown;

/** Copies a content script's value into the page's realm. */
declare function cloneInto<T>(value: T, scope: Window, options?: { cloneFunctions: boolean }): T;

interface Window {
  /** The window as the page's own scripts see it. */
  wrappedJSObject: Record<string, unknown>;
}

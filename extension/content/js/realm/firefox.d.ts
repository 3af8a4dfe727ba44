/** Makes a content script's function callable by the page. */
declare function exportFunction(implementation: (...args: unknown[]) => unknown, scope: Window): unknown;

interface Window {
  /** The window as the page's own scripts see it. */
  wrappedJSObject: Record<string, unknown>;
}

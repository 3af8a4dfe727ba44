// The engine lets the page react after each event, with microtasks. A content script would reach the window's
// `queueMicrotask` through a proxy and a wrapper each time, where a promise of its own takes the same queue.
const settled = Promise.resolve();

Object.defineProperty(globalThis, "queueMicrotask", {
  value: (task: () => void) => void settled.then(task),
  configurable: true,
});

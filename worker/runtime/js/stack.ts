// Python watches the stack in its own memory, but the browser's is far smaller, and filling it ends the interpreter.
import type { Pyodide } from "./pyodide.ts";

interface Exports {
  _PyThreadState_Get(): number;
  _PyUnstable_ThreadState_SetStackProtection(thread: number, start: number, size: number): number;
}

/**
 * How much of its own stack Python may use. Recursion through special methods and generators filled a worker's at
 * 290 kB or more in Chromium, and at 370 kB or more in Firefox, which alone has `InternalError`.
 */
const BYTES = "InternalError" in globalThis ? 300_000 : 220_000;

/** The result makes deep recursion a `RecursionError`. Each call that blocks leaves a new thread state to tell. */
export function stackGuard(pyodide: Pyodide): () => void {
  const python = pyodide._module as unknown as Exports;
  const start = pyodide._module._emscripten_stack_get_base() - BYTES;
  return () =>
    void python._PyUnstable_ThreadState_SetStackProtection(python._PyThreadState_Get(), start, BYTES);
}

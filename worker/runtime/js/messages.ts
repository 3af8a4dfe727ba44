// What travels on a worker's port beside the actor's bytes, because it holds blobs and bitmaps or is about them.

export const PYTHON_ASSETS = [
  "runtime.js",
  "runtime.wasm",
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "python_stdlib.zip",
] as const;

/** In a content script, `instanceof` is false for what comes from a port. */
export const isBytes = (message: unknown): message is Uint8Array =>
  Object(message)[Symbol.toStringTag] === "Uint8Array";

export interface Boot {
  assets: Record<(typeof PYTHON_ASSETS)[number], Blob>;
  snapshot: Blob | undefined;
  /** Python waits half started for the page's next message, which may be an image to wake. */
  waits: boolean;
  /** What relative addresses are resolved against. An isolated worker has no use for one. */
  base: string | undefined;
  /** In a browser without JSPI, the page's messages come by this port. */
  inbox?: MessagePort;
}

/** `x` and `y` are fractions of the canvas. */
export interface PointerInput {
  kind: "down" | "up" | "move";
  x: number;
  y: number;
  button: number;
  buttons: number;
}

export type Control =
  { key: string; down: boolean } | { pointer: PointerInput } | { blur: true } | { density: number };

/** How much of what one run writes the page offers for download. */
export const MOST_WRITTEN = { files: 50, bytes: 50_000_000 };

/** An interpreter without a worker. The image is its difference from the snapshot. */
export interface Sleeping {
  image: Uint8Array<ArrayBuffer>;
  snapshot: Blob | undefined;
}

export interface Wake {
  wake: Sleeping;
  /** The worker was started with that same snapshot. */
  hasSnapshot: boolean;
}

export type ToWorker =
  | Control
  | { doze: number }
  | Wake
  | { wheel: string; blob: Blob }
  | { files: Record<string, Blob> }
  | { shown: true };

export type FromWorker =
  | { alive: true }
  | { ready: true; snapshot: Blob | undefined }
  | { failed: string }
  | { dozed: number; image: Sleeping["image"] | undefined }
  | { woke: true }
  | { written: Array<{ name: string; blob: Blob }>; omitted: number }
  | { frame: ImageBitmap; width: number; keys: string };

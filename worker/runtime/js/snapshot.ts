// A started interpreter's memory. Pyodide's own snapshot is twice the size, since it also holds the stack and the
// unused end of the heap, and a start takes the longer for each byte that it reads and copies.
import type { Emscripten } from "./emscripten.ts";

/** In 32-bit words, as all lengths here are. */
export const PAGE = 1024;

interface Head {
  /** The JavaScript objects that Python holds, as Pyodide lists them. */
  references: unknown;
  /** Where the stack starts and ends. Nothing lives on it while Python is idle. */
  stack: [number, number];
  length: number;
}

export interface Snapshot extends Head {
  /** What lies below the stack, and then what lies above it. */
  words: Int32Array;
}

export const NO_SNAPSHOT: Snapshot = { references: null, stack: [0, 0], length: 0, words: new Int32Array() };

/** The words, the head as JSON, and the number of words. */
export function writeSnapshot(module: Emscripten, references: unknown): Blob {
  const toPage = (round: typeof Math.ceil, address: number) => round(address / 4 / PAGE) * PAGE;
  const from = toPage(Math.ceil, module._emscripten_stack_get_end());
  const to = toPage(Math.floor, module._emscripten_stack_get_base());
  const length = toPage(Math.ceil, module._sbrk(0));
  const heap = module.HEAP32 as Int32Array<ArrayBuffer>;
  const head = JSON.stringify({ references, stack: [from, to], length } satisfies Head);
  return new Blob([
    heap.subarray(0, from),
    heap.subarray(to, length),
    head,
    Uint32Array.of(from + length - to),
  ]);
}

/** Rejects one that is cut short. */
export async function readSnapshot(blob: Blob): Promise<Snapshot> {
  const buffer = await blob.arrayBuffer();
  const words = new Int32Array(buffer, 0, new DataView(buffer).getUint32(buffer.byteLength - 4, true));
  const head: Head = JSON.parse(
    new TextDecoder().decode(new Uint8Array(buffer).subarray(words.byteLength, -4)),
  );
  return { ...head, words };
}

/** The page that starts at this word. It is empty past the snapshot's end, and there is none in the stack. */
export function pageAt({ words, stack: [from, to] }: Snapshot, at: number): Int32Array | undefined {
  if (at >= from && at < to) return;
  const start = at < from ? at : at - (to - from);
  return words.subarray(start, start + PAGE);
}

export function fillFrom(module: Emscripten, { words, stack: [from, to], length }: Snapshot): void {
  grow(module, length * 4);
  module.HEAP32.set(words.subarray(0, from));
  module.HEAP32.set(words.subarray(from), to);
}

export function grow(module: Emscripten, bytes: number): void {
  if (bytes > module.HEAP32.byteLength && !module.growMemory(bytes)) throw new Error("out of memory");
}

/**
 * Frees a buffer now, by sending it nowhere. An idle worker may never collect its garbage, and after `transfer(0)`
 * Chromium keeps the bytes of a blob's buffer until it does.
 */
export function release({ buffer, length }: Int32Array | Uint8Array): void {
  if (!length) return;
  const { port1, port2 } = new MessageChannel();
  port2.close();
  port1.postMessage(null, [buffer]);
  port1.close();
}

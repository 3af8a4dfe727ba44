// Python's memory, as its difference from the snapshot that all of a page's interpreters start from.
import type { Emscripten } from "../emscripten.ts";
import { fillFrom, grow, NO_SNAPSHOT, PAGE, pageAt, readSnapshot, type Snapshot } from "../snapshot.ts";

export interface Memory {
  size: number;
  baseLength: number;
  /** The pages that differ. */
  pages: number[];
  /** Their bits that differ. Mostly a few reference counts have moved, and the zeros between compress well. */
  flips: Uint8Array;
}

const ZEROS = new Int32Array(PAGE);

export const baseOf = async (snapshot: Blob | undefined) => (snapshot ? readSnapshot(snapshot) : NO_SNAPSHOT);

export function saveMemory(heap: Int32Array, base: Snapshot): Memory {
  const changed: Array<[page: number, before: Int32Array]> = [];
  for (let at = 0; at < heap.length; at += PAGE) {
    const held = pageAt(base, at);
    if (!held) continue;
    const before = held.length ? held : ZEROS;
    let word = 0;
    while (word < PAGE && heap[at + word] === before[word]) word++;
    if (word < PAGE) changed.push([at / PAGE, before]);
  }
  const flips = new Int32Array(changed.length * PAGE);
  changed.forEach(([page, before], index) => {
    for (let word = 0; word < PAGE; word++)
      flips[index * PAGE + word] = (heap[page * PAGE + word] as number) ^ (before[word] as number);
  });
  const pages = changed.map(([page]) => page);
  return { size: heap.byteLength, baseLength: base.length, pages, flips: new Uint8Array(flips.buffer) };
}

export function restoreMemory(module: Emscripten, base: Snapshot, memory: Memory): void {
  const { size, baseLength, pages, flips } = memory;
  if (baseLength && base.length !== baseLength) throw new Error("its snapshot is gone");
  grow(module, size);
  if (baseLength) fillFrom(module, base);
  const heap = module.HEAP32.fill(0, baseLength);
  const words = new Int32Array(flips.buffer);
  pages.forEach((page, index) => {
    for (let word = 0; word < PAGE; word++)
      (heap[page * PAGE + word] as number) ^= words[index * PAGE + word] as number;
  });
}

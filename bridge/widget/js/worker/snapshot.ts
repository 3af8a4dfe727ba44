// Python's memory snapshot. Of several workers that start cold together, one takes it and the others wait.
import { platform } from "../platform.ts";

let known: Promise<Blob | undefined> | undefined;

export interface Turn {
  snapshot: Blob | undefined;
  /** Call this with the snapshot that the worker took, or with none when it is ready or gone. */
  settle(taken?: Blob): void;
}

/** Reading it takes as long as all the other files, so whoever expects a start calls this early. */
export function recallSnapshot(): Promise<Blob | undefined> {
  known ??= (platform.snapshot?.get() ?? Promise.resolve(undefined)).catch(() => undefined);
  return known;
}

export async function snapshotTurn(): Promise<Turn> {
  for (;;) {
    const awaited = recallSnapshot();
    const snapshot = await awaited;
    if (snapshot) return { snapshot, settle: keep };
    if (awaited !== known) continue;
    let release: (taken?: Blob) => void;
    known = new Promise((resolve) => {
      release = resolve;
    });
    return {
      snapshot,
      settle(taken) {
        release(taken);
        keep(taken);
      },
    };
  }
}

/** A worker that could not load the snapshot takes a new one, which replaces it. */
function keep(taken?: Blob): void {
  if (!taken) return;
  known = Promise.resolve(taken);
  platform.snapshot?.put(taken);
}

// Turns an idle interpreter into an image, from which another worker can make the same interpreter again.
import type { Folder } from "../folder.ts";
import type { Boot, Sleeping, Wake } from "../messages.ts";
import { type Blank, type Interpreter, loadInterpreter, type Origin, type Pyodide } from "../pyodide.ts";
import { NO_SNAPSHOT, release } from "../snapshot.ts";
import { canSaveDisk, type Disk, restoreDisk, saveDisk } from "./disk.ts";
import { pack, unpack } from "./image.ts";
import type { Linking } from "./libraries.ts";
import { baseOf, type Memory, restoreMemory, saveMemory } from "./memory.ts";

interface Image {
  memory: Memory;
  disk: Disk;
  linking: Linking;
  /** The JavaScript objects that Python holds, as Pyodide lists them for a snapshot. */
  references: unknown;
  placed: Array<[string, Uint8Array]>;
  clock: { monotonic: number; wall: number };
}

/** What Python is given as its `runtime`. The next worker has the same by the same names. */
type Bound = { folder: Folder } & Record<string, unknown>;

/** Saving takes about as much memory again, so an interpreter that is larger stays as it is. */
const MOST_BYTES = 512 << 20;

/** The one judge of that in the worker: all that the interpreter has must fit into an image. */
function maySleep({ pyodide, libraries }: Interpreter, bound: Bound): boolean {
  return (
    pyodide._module.HEAP32.byteLength <= MOST_BYTES &&
    libraries.canBeSaved() &&
    canSaveDisk(pyodide._module.FS) &&
    callPython(pyodide, "prepare") === true &&
    nameReferences(pyodide, bound) !== undefined
  );
}

/** None if something would be lost. */
export function imageOf(interpreter: Interpreter, bound: Bound): Promise<Sleeping["image"] | undefined> {
  return save(interpreter, bound).catch((cause) => void console.warn("dombridge: Python stays awake", cause));
}

async function save(interpreter: Interpreter, bound: Bound): Promise<Sleeping["image"] | undefined> {
  if (!maySleep(interpreter, bound)) return;
  const base = await baseOf(interpreter.snapshot);
  // A run may have come meanwhile.
  if (!maySleep(interpreter, bound)) return;
  const { pyodide, libraries, stock } = interpreter;
  return pack({
    memory: saveMemory(pyodide._module.HEAP32, base),
    disk: saveDisk(pyodide._module.FS, stock),
    linking: libraries.save(),
    references: nameReferences(pyodide, bound),
    placed: [...bound.folder.placed],
    clock: { monotonic: performance.now(), wall: Date.now() },
  } satisfies Image);
}

/** Without a `blank`, it makes a second interpreter beside the worker's first. */
export async function wake(
  boot: Boot,
  { wake, hasSnapshot }: Wake,
  bound: Bound,
  blank?: Blank,
): Promise<Interpreter> {
  const { image, snapshot } = wake;
  const unpacking = unpack<Image>(image);
  const reading = hasSnapshot && blank ? blank.snapshot : baseOf(snapshot);
  // Whoever needs them hears of a failure.
  Promise.allSettled([unpacking, reading]);
  const origin: Origin = {
    objectNamed: (name) => nameable(bound)[name],
    async fill(module, libraries) {
      const { memory, disk, linking, references, placed, clock } = await unpacking;
      // An interpreter that could not start from its snapshot does not need that to wake.
      const base = memory.baseLength ? await reading : NO_SNAPSHOT;
      resumeClock(clock);
      bound.folder.placed = new Map(placed);
      const stock = restoreDisk(module.FS, disk);
      restoreMemory(module, base, memory);
      libraries.restore(module, linking);
      if (linking.steps.length) restoreMemory(module, base, memory);
      release(base.words);
      release(memory.flips);
      return { references, stock };
    },
  };
  const interpreter = await (blank?.load(origin) ?? loadInterpreter(boot, origin));
  callPython(interpreter.pyodide, "resume");
  return { ...interpreter, snapshot: (await unpacking).memory.baseLength ? snapshot : undefined };
}

function callPython(pyodide: Pyodide, name: "prepare" | "resume"): unknown {
  const sleep = pyodide.pyimport("dombridge._page.sleep");
  try {
    return sleep[name]();
  } finally {
    sleep.destroy();
  }
}

/** Pyodide keeps hold of the method that Python called last, which `prepare` makes this one. */
function nameable(bound: Bound): Record<string, unknown> {
  return { ...bound, "": bound, lastMethod: Object.prototype.isPrototypeOf };
}

/** None if Python holds an object that the next worker would not have. */
function nameReferences(pyodide: Pyodide, bound: Bound): unknown {
  const names = new Map(Object.entries(nameable(bound)).map(([name, value]) => [value, name]));
  let isForeign = false;
  const references = pyodide._api.serializeHiwireState((held) => {
    isForeign ||= !names.has(held);
    return names.get(held);
  });
  return isForeign ? undefined : references;
}

/** `time.monotonic()` counts from the start of the worker. */
function resumeClock({ monotonic, wall }: Image["clock"]): void {
  const now = performance.now.bind(performance);
  const offset = monotonic + Math.max(Date.now() - wall, 0) - now();
  performance.now = () => now() + offset;
}

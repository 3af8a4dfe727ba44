// Starts Pyodide from blobs that the page fetched, since an isolated worker has no network.
import type { loadPyodide, PyodideAPI } from "pyodide";
import type { PyCallable } from "pyodide/ffi";
import type { Emscripten } from "./emscripten.ts";
import type { Boot } from "./messages.ts";
import { type Stock, takeStock } from "./sleep/disk.ts";
import { Libraries } from "./sleep/libraries.ts";
import { fillFrom, readSnapshot, release, type Snapshot, writeSnapshot } from "./snapshot.ts";

/** The bundler fills these in: the package's files by path, and the head of Pyodide's lock file. */
declare const PYTHON_SOURCES: Record<string, string>;
declare const LOCK_INFO: object;

const NOWHERE = "https://pyodide.invalid/";

/** The private parts of Pyodide that are used here. The version is pinned, and the tests cover each. */
export interface Internals {
  _api: {
    on_fatal?: (cause: unknown) => void;
    restoreSnapshot: () => unknown;
    scheduleCallback: (callback: () => void) => void;
    serializeHiwireState(name?: (held: unknown) => string | undefined): unknown;
    sitePackages: string;
    dsodir: string;
  };
  _module: Emscripten;
}

export type Pyodide = PyodideAPI & Internals;

export interface Interpreter {
  pyodide: Pyodide;
  /** What it started from, or took once it had started. */
  snapshot: Blob | undefined;
  libraries: Libraries;
  stock: Stock;
}

/** A snapshot or an image, which takes the place of Python's own start. */
export interface Origin {
  /** Restores the memory and the files, before any Python runs. */
  fill(module: Emscripten, libraries: Libraries): Promise<{ references: unknown; stock?: Stock }>;
  objectNamed?(name: string): unknown;
}

/** A linked module in which no Python has run yet. Linking is most of what a start or a wake takes. */
export interface Blank {
  /** The worker's own, read ahead. */
  snapshot: Promise<Snapshot>;
  load(origin: Origin): ReturnType<typeof loadInterpreter>;
}

export async function startBlank(boot: Boot, snapshot: Blob): Promise<Blank> {
  const [linked, chosen] = [Promise.withResolvers<void>(), Promise.withResolvers<Origin>()];
  const reading = readSnapshot(snapshot);
  // Whoever needs it hears of a failure.
  reading.catch(() => {});
  let origin: Origin;
  const loading = loadInterpreter(boot, {
    objectNamed: (name) => origin.objectNamed?.(name),
    async fill(module, libraries) {
      linked.resolve();
      origin = await chosen.promise;
      return origin.fill(module, libraries);
    },
  });
  await Promise.race([linked.promise, loading]);
  return {
    snapshot: reading,
    load(origin) {
      chosen.resolve(origin);
      return loading;
    },
  };
}

export async function startPyodide(boot: Boot, blank: Blank | undefined): Promise<Interpreter> {
  try {
    const interpreter = await blank?.load({
      async fill(module) {
        const snapshot = await blank.snapshot;
        fillFrom(module, snapshot);
        release(snapshot.words);
        return snapshot;
      },
    });
    if (interpreter) return { ...interpreter, snapshot: boot.snapshot };
  } catch (cause) {
    console.warn("dombridge: starting Python without its snapshot", cause);
  }
  const interpreter = await loadInterpreter(boot);
  // A worker that waits has said that it is ready, after which the page takes no snapshot from it.
  return { ...interpreter, snapshot: boot.waits ? undefined : takeSnapshot(interpreter.pyodide) };
}

function takeSnapshot(pyodide: Pyodide): Blob | undefined {
  try {
    pyodide.runPython("__import__('dombridge._page.warm')");
    return writeSnapshot(pyodide._module, pyodide._api.serializeHiwireState());
  } catch (cause) {
    console.warn("dombridge: could not take a snapshot of Python", cause);
  }
}

/** Kept for a wake, which makes a second interpreter in a worker that has started. */
let scripts: Promise<[{ loadPyodide: typeof loadPyodide }, { default: CreateModule }]> | undefined;
let compiling: Promise<WebAssembly.Module> | undefined;

type CreateModule = (settings: object) => Promise<Emscripten & { API: Internals["_api"] }>;

export async function loadInterpreter(
  { assets }: Boot,
  origin?: Origin,
): Promise<Omit<Interpreter, "snapshot">> {
  const libraries = new Libraries();
  const restore = serveAssets(assets, libraries);
  try {
    const script = (source: Blob) =>
      import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    // Parsing them holds this thread, so the wasm is first handed to others, which compile it meanwhile.
    const bytes = compiling ? undefined : await assets["pyodide.asm.wasm"].arrayBuffer();
    if (bytes) compiling = WebAssembly.compile(bytes);
    scripts ??= Promise.all([script(assets["pyodide.mjs"]), script(assets["pyodide.asm.mjs"])]);
    if (bytes) release(new Uint8Array(bytes));
    const [loader, emscripten] = await scripts;
    let stock: Stock = new Map();
    const createPyodideModule: CreateModule = async (settings) => {
      const module = await emscripten.default(settings);
      installSources(module.FS, module.API.sitePackages);
      const filled = await origin?.fill(module, libraries);
      if (filled) module.API.restoreSnapshot = () => filled.references;
      stock = filled?.stock ?? takeStock(module.FS);
      return module;
    };
    const options = {
      indexURL: NOWHERE,
      packageBaseUrl: NOWHERE,
      lockFileContents: JSON.stringify({ info: LOCK_INFO, packages: {} }),
      createPyodideModule,
      _loadSnapshot: origin && new Uint8Array(),
      _snapshotDeserializer: origin?.objectNamed,
    };
    const pyodide = (await loader.loadPyodide(options as object)) as Pyodide;
    libraries.begin(pyodide._module);
    return { pyodide, libraries, stock };
  } finally {
    restore();
  }
}

/** A snapshot holds memory but no files. */
function installSources(fs: Pyodide["FS"], sitePackages: string): void {
  for (const [name, source] of Object.entries(PYTHON_SOURCES)) {
    const path = `${sitePackages}/${name}`;
    fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    fs.writeFile(path, source);
  }
}

/** Pyodide would begin to compile its wasm only once its scripts have run. */
function serveAssets(assets: Record<string, Blob>, libraries: Libraries): () => void {
  const [{ fetch }, { instantiateStreaming }] = [globalThis, WebAssembly];
  const respond = (name: string) =>
    new Response(assets[name], { headers: { "content-type": "application/wasm" } });
  globalThis.fetch = async (url) => respond(String(url).slice(NOWHERE.length));
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const module = (await compiling) as WebAssembly.Module;
    libraries.watch(imports as { env: WebAssembly.ModuleImports });
    return { module, instance: await WebAssembly.instantiate(module, imports) };
  };
  return () => {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  };
}

/** Wraps `callable` so that the Python under it may block, as `input()` and `time.sleep()` do. */
export function allowBlocking({ _api, _module }: Pyodide, callable: PyCallable): (message: string) => void {
  if (!_module.jspiSupported) return callable;
  const { scheduleCallback } = _api;
  return (message) => {
    // `callPromising` first awaits `scheduleCallback`, so that no Python frames lie below the call.
    // Resolved at once, that await does the same for the price of a microtask instead of a task.
    _api.scheduleCallback = (proceed) => proceed();
    try {
      callable.callPromising(message);
    } finally {
      _api.scheduleCallback = scheduleCallback;
    }
  };
}

/** A `blob:` worker has no base address, so `pyfetch("data.csv")` would fail. */
export function resolveAgainst(base: string): void {
  const absolute = (target: RequestInfo | URL) =>
    typeof target === "string" ? new URL(target, base) : target;
  const { fetch } = globalThis;
  globalThis.fetch = async (target, init) => fetch(absolute(target), init);
  globalThis.Request = new Proxy(Request, {
    construct: (Real, [target, init]) => new Real(absolute(target), init),
  });
}

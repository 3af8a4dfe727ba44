// Starts Pyodide from blobs that the page fetched, since an isolated worker has no network.
import type { loadPyodide, PyodideAPI } from "pyodide";
import type { PyCallable } from "pyodide/ffi";
import type { Boot } from "./messages.ts";

/** The bundler fills these in: the package's files by path, and the head of Pyodide's lock file. */
declare const PYTHON_SOURCES: Record<string, string>;
declare const LOCK_INFO: object;

const NOWHERE = "https://pyodide.invalid/";

/** The private parts of Pyodide that are used here. The version is pinned, and the tests cover each. */
export interface Internals {
  _api: {
    config: { _makeSnapshot: boolean };
    on_fatal?: (cause: unknown) => void;
    scheduleCallback: (callback: () => void) => void;
    sitePackages: string;
    dsodir: string;
  };
  _module: { jspiSupported: boolean };
}

export type Pyodide = PyodideAPI & Internals;

export async function startPyodide(boot: Boot): Promise<{ pyodide: Pyodide; snapshot?: Blob }> {
  if (boot.snapshot) {
    try {
      return { pyodide: await load(boot, boot.snapshot.arrayBuffer()) };
    } catch (cause) {
      console.warn("dombridge: starting Python without its snapshot", cause);
    }
  }
  const pyodide = await load(boot);
  return { pyodide, snapshot: takeSnapshot(pyodide) };
}

function takeSnapshot(pyodide: Pyodide): Blob | undefined {
  try {
    pyodide.runPython("__import__('dombridge._page.warm')");
    // Set this early, the flag would leave every `js` object behind a tracking proxy.
    pyodide._api.config._makeSnapshot = true;
    return new Blob([pyodide.makeMemorySnapshot() as Uint8Array<ArrayBuffer>]);
  } catch (cause) {
    console.warn("dombridge: could not take a snapshot of Python", cause);
  }
}

async function load({ assets }: Boot, snapshot?: Promise<ArrayBuffer>): Promise<Pyodide> {
  const restore = serveAssets(assets);
  try {
    const [loader, emscripten] = await Promise.all(
      [assets["pyodide.mjs"], assets["pyodide.asm.mjs"]].map(
        (source) => import(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))),
      ),
    );
    const options = {
      indexURL: NOWHERE,
      packageBaseUrl: NOWHERE,
      lockFileContents: JSON.stringify({ info: LOCK_INFO, packages: {} }),
      createPyodideModule: emscripten.default,
      _loadSnapshot: snapshot,
    };
    const pyodide = (await (loader.loadPyodide as typeof loadPyodide)(options)) as Pyodide;
    // A snapshot holds memory but no files.
    for (const [name, source] of Object.entries(PYTHON_SOURCES)) {
      const path = `${pyodide._api.sitePackages}/${name}`;
      pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      pyodide.FS.writeFile(path, source);
    }
    return pyodide;
  } finally {
    restore();
  }
}

/** Pyodide would begin to compile its wasm only once its scripts have run. */
function serveAssets(assets: Record<string, Blob>): () => void {
  const [{ fetch }, { instantiateStreaming }] = [globalThis, WebAssembly];
  const respond = (name: string) =>
    new Response(assets[name], { headers: { "content-type": "application/wasm" } });
  const compiling = WebAssembly.compileStreaming(respond("pyodide.asm.wasm"));
  globalThis.fetch = async (url) => respond(String(url).slice(NOWHERE.length));
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const module = await compiling;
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

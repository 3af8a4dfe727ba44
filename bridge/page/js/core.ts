// Loads the wasm on first use, and makes runners with the page's defaults.
import { platform, setPlatform } from "#bridge/widget/js/platform.ts";
import type { Screen } from "#bridge/widget/js/screen.ts";
import type { Variable } from "#bridge/widget/js/view.ts";
import { launchAhead } from "#bridge/widget/js/worker/launch.ts";
import type { Runner } from "#build/bindings/page.js";
import { pagePlatform } from "./assets.ts";
import type { ErrorCode, PythonError } from "./tools.ts";

setPlatform(pagePlatform);

export type Mode = "loose" | "strict" | "strict-sandbox" | "hybrid";
export type Device = "storage" | "clipboard" | "geolocation";

export interface Options {
  /** What the code may do. The default is `loose`. */
  mode?: Mode;
  /** The devices that strict and hybrid mode offer, and whether Python may publish tools there. */
  allow?: Array<Device | "tools"> | string;
  /** Model names for `llm.load`, which add to the built-in ones or replace them. */
  models?: Record<
    string,
    { url: string; sha256?: string; context?: number } | { endpoint: string; model: string; key?: string }
  >;
  /** Where imports are looked up: a Pyodide distribution, a simple index or a folder of wheels. */
  packageIndex?: string;
}

export interface RunResult {
  stdout: string;
  stderr: string;
  error: PythonError | null;
  variables: Variable[];
}

export type CodedError = Error & { code: ErrorCode };

export function coded(code: ErrorCode, message: string): CodedError {
  return Object.assign(new Error(`${code}: ${message}`), { code });
}

let defaults: Options = {};

/** Sets the page's defaults. An element's attributes and the options of `createBridge` override them. */
export function configure(options: Options): void {
  defaults = merge(options);
}

function merge(options: object): Options {
  if (Object(options) !== options) throw coded("invalid_argument", 'pass options such as { mode: "strict" }');
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
  return { ...defaults, ...Object.fromEntries(given) };
}

/** Rust's JSON parser refuses half of a surrogate pair, which is the only surrogate that `stringify` escapes. */
export function toJson(value: unknown): string {
  return JSON.stringify(value)?.replace(/\\\\|(\\ud[89a-f]..)/g, (found, half) => (half ? "\ufffd" : found));
}

/** The options on top of the defaults, as a runner takes them. */
export function settings(options: object): string {
  const all = merge(options);
  const [index, base] = [all.packageIndex, document.baseURI];
  return toJson({
    ...all,
    packageIndex: index && URL.canParse(index, base) ? new URL(index, base).href : index,
  });
}

/** Some browsers try an `import()` only once for each load of the page. */
export function scriptFailed(): never {
  throw coded("unavailable", "the download of a script failed; try again, or reload the page");
}

let loading: Promise<unknown> | undefined;
/** Set once `loadCore` has resolved. */
export let bindings: typeof import("#build/bindings/page.js");

/** The wasm's JavaScript is a third of all, so it loads beside the wasm and not with the script tag. */
async function instantiate(): Promise<void> {
  const [loaded, wasm] = await Promise.all([
    import("#build/bindings/page.js").catch(scriptFailed),
    platform.asset("page.wasm"),
  ]);
  await loaded.default({ module_or_path: await wasm.arrayBuffer() });
  bindings = loaded;
}

export async function loadCore(): Promise<void> {
  loading ??= instantiate();
  try {
    await loading;
  } catch (cause) {
    loading = undefined;
    if ((cause as CodedError).code === "unavailable") throw cause;
    const blocked = cause instanceof WebAssembly.CompileError;
    throw coded(
      "unavailable",
      blocked ? "the page's CSP needs 'wasm-unsafe-eval'" : (cause as Error).message,
    );
  }
}

/** Starts Python beside the wasm, which alone decides what kind of worker a run gets. The result ends one that none got. */
export function startAhead(mode: string | null): () => void {
  return bindings ? () => {} : launchAhead((merge({ mode }).mode ?? "loose") !== "loose");
}

export function createRunner(json: string, screen: Screen): Runner {
  try {
    return new bindings.Runner(json, screen);
  } catch (thrown) {
    if (typeof thrown !== "string") throw thrown;
    const { code, message } = JSON.parse(thrown);
    throw coded(code, message);
  }
}

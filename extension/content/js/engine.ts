// Compiled, the engine takes several MB. So the first frame of an origin in a tab lends its module to the others.
import type { Supply } from "#extension/background/js/engine.ts";
import { errand } from "./platform.ts";

/** The lender may have failed before it could be missed. */
const LENDER_PATIENCE_MS = 3000;
const WANTED = "wanted";

type Engine = { module_or_path: WebAssembly.Module };

export async function engine(mayBorrow = true): Promise<Engine> {
  const { bytes, channel: name } = await errand<Supply>({ kind: "engine", mayBorrow });
  const channel = open(name);
  if (!bytes) return (channel && (await borrow(channel))) ?? engine(false);
  const module = await WebAssembly.compile(bytes);
  if (channel) lend(channel, module);
  return { module_or_path: module };
}

/** Firefox refuses a frame that may not use storage. */
function open(name?: string): BroadcastChannel | undefined {
  try {
    return name ? new BroadcastChannel(name) : undefined;
  } catch {
    return undefined;
  }
}

/** `init` would fetch a string. `instanceof` goes by prototypes, and a message is made in the page's realm. */
function isModule(data: unknown): data is WebAssembly.Module {
  try {
    WebAssembly.Module.exports(data as WebAssembly.Module);
    return true;
  } catch {
    return false;
  }
}

function borrow(channel: BroadcastChannel): Promise<Engine | undefined> {
  return new Promise<Engine | undefined>((resolve) => {
    channel.onmessage = ({ data }) => isModule(data) && resolve({ module_or_path: data });
    // A module cannot leave its process.
    channel.onmessageerror = () => resolve(undefined);
    channel.postMessage(WANTED);
    setTimeout(resolve, LENDER_PATIENCE_MS);
  }).finally(() => channel.close());
}

function lend(channel: BroadcastChannel, module: WebAssembly.Module): void {
  // Some may have asked while it was compiled.
  channel.postMessage(module);
  channel.onmessage = ({ data }) => data === WANTED && channel.postMessage(module);
  // A message would throw the page out of the back-forward cache.
  window.addEventListener("pagehide", (event) => event.isTrusted && channel.close(), true);
}

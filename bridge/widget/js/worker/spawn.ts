// Starts a worker: a plain one, or one in a frame that has an opaque origin and no network.
import type { Boot } from "#worker/runtime/js/messages.ts";
import { createHost, element, whenRemoved } from "../elements.ts";
import { platform } from "../platform.ts";

/** A worker's script cannot come from another origin, so the real one arrives as a blob. */
const LOADER = `addEventListener("message", async ({ data: boot, ports: [port = self] }) => {
  port.postMessage({ alive: true });
  try {
    const script = new Blob([boot.assets["runtime.js"]], { type: "text/javascript" });
    await (await import(URL.createObjectURL(script))).start(boot, port);
  } catch (cause) {
    port.postMessage({ failed: String(cause) });
  }
}, { once: true });`;

export interface Spawned {
  line: Worker | MessagePort;
  boot(boot: Boot): void;
  terminate(): void;
}

type Fail = (reason: string) => void;

let loaderUrl: string | undefined;

function trustedLoaderUrl(): string {
  const url = URL.createObjectURL(new Blob([LOADER], { type: "text/javascript" }));
  try {
    const rules = { createScriptURL: () => url };
    return Reflect.get(self, "trustedTypes").createPolicy("dombridge-worker", rules).createScriptURL("");
  } catch {
    return url;
  }
}

export function spawnPlain(fail: Fail): Spawned {
  loaderUrl ??= trustedLoaderUrl();
  const worker = new Worker(loaderUrl, { type: "module" });
  // An error without a message is a script that did not load. The others are the program's own.
  worker.onerror = ({ message }) => message || fail("the page's CSP needs worker-src blob:");
  // No port, whose messages Firefox would send through its main process, at four times the cost.
  return { line: worker, boot: (boot) => worker.postMessage(boot), terminate: () => worker.terminate() };
}

export function spawnIsolated(fail: Fail): Spawned {
  const { host, root } = createHost(":host{display:none!important}", { closed: true, shielded: true });
  const frame = element("iframe", { sandbox: "allow-scripts" });
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
  platform.openFrame(frame);
  root.append(frame);
  document.documentElement.append(host);
  const unwatch = whenRemoved(host, () => fail("the page removed its frame"));
  const { port1, port2 } = new MessageChannel();
  return {
    line: port1,
    async boot(boot) {
      await loaded;
      // Chromium refuses blob: workers under an opaque origin, and an extension's policy refuses data: ones.
      frame.contentWindow?.postMessage({ loader: LOADER, viaBlob: platform.foreign, boot }, "*", [port2]);
    },
    terminate() {
      unwatch();
      host.remove();
      port1.close();
    },
  };
}

// Carries one call to the wasm of bridge/interaction, which is fetched for the first one.
import { platform } from "#bridge/widget/js/platform.ts";

let loading: ReturnType<typeof load> | undefined;

async function load() {
  // The wasm comes first, because a browser may never try a failed import again.
  const wasm = await platform.asset("interaction.wasm");
  const engine = await import("#build/bindings/interaction.js");
  await engine.default({ module_or_path: await wasm.arrayBuffer() });
  return engine;
}

export async function interact(order: string, stop: AbortSignal): Promise<string> {
  loading ??= load().catch((cause) => {
    loading = undefined;
    throw cause;
  });
  return (await loading).perform(order, stop);
}

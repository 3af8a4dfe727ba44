// The way from the listeners that record to the core, which says of each thing whether it is wanted.
import { toJson } from "./json.ts";
import { receiver } from "./ports.ts";

export type Whence = { url: string; topUrl?: string; firefoxId?: string };

/** `Sighting` in the core has the forms. */
export async function report(tabId: number, sighting: object): Promise<boolean> {
  return (await receiver.promise).on_sighting(tabId, toJson(sighting));
}

/** Adds a listener, and returns the undoing. */
export function listen<Listener, Rest extends unknown[]>(
  event: { addListener(listener: Listener, ...rest: Rest): void; removeListener(listener: Listener): void },
  listener: NoInfer<Listener>,
  ...rest: NoInfer<Rest>
): () => void {
  event.addListener(listener, ...rest);
  return () => event.removeListener(listener);
}

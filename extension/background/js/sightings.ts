// The way from the listeners that record to the core, which says of each thing whether it is wanted.
import { toJson } from "./json.ts";
import { receiver } from "./ports.ts";

export type Whence = { url: string; topUrl?: string; firefoxId?: string };

/** `Sighting` in the core has the forms. */
export async function report(tabId: number, sighting: object): Promise<boolean> {
  return (await receiver.promise).on_sighting(tabId, toJson(sighting));
}

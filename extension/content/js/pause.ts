import { errand } from "./platform.ts";

/** A background tab holds its timers back for a second or more, so there the extension's background counts. */
export async function pause(milliseconds: number): Promise<void> {
  const own = () => new Promise((resolve) => setTimeout(resolve, milliseconds));
  await (document.hidden ? errand({ kind: "pause", milliseconds }).catch(own) : own());
}

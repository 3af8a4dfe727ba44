// Answers questions about this document's tools, in text. It runs in the page's realm, so nothing relies on it.
import { type Input, ONLY_WITHIN } from "../draft.ts";
import { seemsBare } from "../polyfill/context.ts";
import { callTool, listTools, type Outcome } from "../tools.ts";

type Question = { ask: "count" | "list" } | { ask: "call"; name: string; input: Input };
export type Ask = (question: string, signal: AbortSignal) => Promise<string>;

/** More than src/listing.rs keeps. */
const DESCRIPTION_CHARS = 10_000;
/** Each snapshot counts, and a search for shadow roots takes 40 ms for 100,000 elements. */
const MOST_SEARCHED = 2000;

/** `needsReload` says, from the number of tools, whether the page's scripts may have missed the API. */
export async function answer(
  json: string,
  signal: AbortSignal,
  needsReload?: (count: number) => boolean,
): Promise<string> {
  const question: Question = JSON.parse(json);
  if (question.ask === "call") return encode(await call(question.name, question.input, signal));
  const counted = (count: number) => `${count}${needsReload?.(count) ? " late" : ""}`;
  const isLarge = () => document.getElementsByTagName("*")[MOST_SEARCHED] !== undefined;
  if (question.ask === "count" && seemsBare() && isLarge()) return counted(0);
  // A snapshot counts in every frame, so none of them may search all the others.
  const isFramesCount = question.ask === "count" && window !== window.top;
  const tools = await listTools(isFramesCount ? { [ONLY_WITHIN]: true } : undefined);
  if (question.ask === "count") return counted(tools.length);
  const lines = tools.map((tool) =>
    encode({ ...tool, description: tool.description.slice(0, DESCRIPTION_CHARS) }),
  );
  return [needsReload?.(tools.length) ? "late" : "", ...lines].join("\n");
}

/** Once there is an answer, the end of `signal` cancels nothing: a form may still be waiting for its user. */
async function call(name: string, input: Input, signal: AbortSignal): Promise<Outcome> {
  const pending = new AbortController();
  const cancel = () => pending.abort();
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  return callTool(name, input, pending.signal).finally(() => signal.removeEventListener("abort", cancel));
}

/** Empty for what has no JSON, such as a circle. */
function encode(value: object): string {
  try {
    return JSON.stringify(value, (_, part) => (typeof part === "string" ? part.toWellFormed() : part));
  } catch {
    return "";
  }
}

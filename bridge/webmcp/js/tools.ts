// Lists and calls a page's tools, whoever implements WebMCP in it. Runs in the page's realm.
// What comes back is the page's word: callers bound it.
import { type CallOptions, documentContext, type Input, type ListOptions, ON_VALUE } from "./draft.ts";
import { submitsItself, toolForms } from "./forms.ts";

export interface PageTool {
  name: string;
  description: string;
  inputSchema: object;
  annotations: Record<string, unknown>;
  origin: string;
}

/** What else there is to know of a call that did not fail. */
export type Remark =
  /** The form is filled, and its page wants the user to submit it. */
  | "awaits_submit"
  /** The form was submitted, and gave no answer. It may be loading a page. */
  | "submitted"
  /** The tool was withdrawn while it ran. */
  | "withdrawn";

export type Outcome =
  | { value: unknown; remark?: Remark }
  | { failure: "missing" | "refused_input" | "threw" | "cancelled"; message: string };

type Listed = Partial<Omit<PageTool, "inputSchema">> & {
  name: string;
  inputSchema?: unknown;
  window?: Window;
};

/** The members that some draft, browser or polyfill has. */
interface Implementation extends Partial<EventTarget> {
  getTools?(options?: ListOptions): Listed[] | Promise<Listed[]>;
  listTools?(): Listed[] | Promise<Listed[]>;
  executeTool?(tool: Listed | string, input: unknown, options: CallOptions): unknown;
  invokeTool?(name: string, input: Input): unknown;
  callTool?(request: { name: string; arguments: Input }): unknown;
}

export const isInFrame = (tool?: { window?: Window }) => (tool?.window ?? window) !== window;

/** By name. This document's tool wins over a frame's. */
async function find(options?: ListOptions): Promise<Map<string, [Listed, Implementation]>> {
  const found = new Map<string, [Listed, Implementation]>();
  const add = async (get: () => unknown) => {
    const context = get() as Implementation | undefined;
    for (const tool of (await (context?.getTools ?? context?.listTools)?.call(context, options)) ?? [])
      if (context && (!found.has(tool.name) || (isInFrame(found.get(tool.name)?.[0]) && !isInFrame(tool))))
        found.set(tool.name, [tool, context]);
  };
  // Where the API is forbidden or broken, there are no tools.
  await add(documentContext).catch(() => {});
  await add(() => Reflect.get(navigator, "modelContextTesting")).catch(() => {});
  await add(() => Reflect.get(navigator, "modelContext")).catch(() => {});
  return found;
}

export async function isTaken(name: string, inFramesToo: boolean): Promise<boolean> {
  const [tool] = (await find()).get(name) ?? [];
  return tool !== undefined && (inFramesToo || !isInFrame(tool));
}

/** With those of the tab's other frames of this origin, as the draft has it. */
export async function listTools(options?: ListOptions): Promise<PageTool[]> {
  return [...(await find(options)).values()].map(([{ name, description, inputSchema, annotations }]) => {
    const schema = typeof inputSchema === "string" ? decode(inputSchema) : inputSchema;
    return {
      name: String(name),
      description: String(description ?? ""),
      inputSchema: schema && typeof schema === "object" ? schema : { type: "object", properties: {} },
      annotations: annotations ?? {},
      origin,
    };
  });
}

/** Never rejects, and ends when `signal` does, even if the tool does not. */
export async function callTool(name: string, input: Input, signal: AbortSignal): Promise<Outcome> {
  const [tool, context] = (await find()).get(name) ?? [];
  if (!tool || !context) return { failure: "missing", message: `the page has no tool named ${name}` };
  const early = Promise.withResolvers<Outcome>();
  const cancel = () => early.resolve({ failure: "cancelled", message: "the call was cancelled" });
  if (signal.aborted) return { failure: "cancelled", message: "the call was cancelled" };
  signal.addEventListener("abort", cancel);

  const form = toolForms(tool.window?.document).get(name);
  // The call stays open behind this answer, so that the page still sees an agent's submission.
  const onFilled = () => setTimeout(early.resolve, 50, { value: null, remark: "awaits_submit" });
  const hearers =
    form && !submitsItself(form) ? [context, window, Reflect.get(form.ownerDocument, "modelContext")] : [];
  for (const hearer of hearers) hearer?.addEventListener?.("toolactivated", onFilled);
  const finished = execute(context, tool, input, signal).then(
    async (value): Promise<Outcome> => {
      const { isError, content } = Object(value);
      if (isError === true) return { failure: "threw", message: textOf(content) };
      if (form) return value === null ? { value, remark: "submitted" } : { value };
      return (await find()).has(name) ? { value } : { value, remark: "withdrawn" };
    },
    (error) => failure(error, Boolean(form)),
  );
  try {
    return await Promise.race([early.promise, finished]);
  } finally {
    signal.removeEventListener("abort", cancel);
    for (const hearer of hearers) hearer?.removeEventListener?.("toolactivated", onFilled);
  }
}

async function execute(context: Implementation, tool: Listed, input: Input, signal: AbortSignal) {
  const { name } = tool;
  const json = JSON.stringify(input);
  if (!tool.window && context.callTool) return (await context.callTool({ name, arguments: input })) ?? null;
  if (context.invokeTool) return (await context.invokeTool(name, input)) ?? null;
  if (!context.executeTool) throw new Error("the page's WebMCP lists tools, but has no way to call them");
  if (!context.getTools) return decode(await context.executeTool(name, json, { signal }));
  // Some take an object and some its JSON. This is both, where a second try might run the tool twice.
  const either = Object.defineProperty({ ...input }, Symbol.toPrimitive, { value: () => json });
  let exact: unknown;
  const options = { signal, [ON_VALUE]: (value: unknown) => (exact = value) };
  const text = await context.executeTool(tool, either, options);
  return typeof exact === "string" ? exact : decode(text);
}

/** Text is a value's JSON only if it is just what `stringify` writes, so that no digit or space is lost. */
function decode(text: unknown): unknown {
  if (typeof text !== "string") return text ?? null;
  if (text === "undefined") return null;
  try {
    const value = JSON.parse(text);
    return JSON.stringify(value) === text ? value : text;
  } catch {
    return text;
  }
}

function failure(error: unknown, isForm: boolean): Outcome {
  const { cause } = Object(error);
  const message = messageOf(cause ?? error);
  if (!isForm || cause !== undefined) return { failure: "threw", message };
  if (/preventDefault\(\).*respondWith\(\)/.test(message)) return { value: null, remark: "submitted" };
  return { failure: /validation failed|parameter/.test(message) ? "refused_input" : "threw", message };
}

export function messageOf(error: unknown): string {
  try {
    return String(Object(error).message ?? (typeof error === "object" ? JSON.stringify(error) : error));
  } catch {
    return "it threw what cannot be shown";
  }
}

function textOf(content: unknown): string {
  const texts = Array.isArray(content) ? content.map((part) => part?.text ?? "") : [];
  return texts.join("\n") || "it reported an error";
}

// `document.modelContext`.
import type * as Draft from "../draft.ts";
import { documentContext, type Input, ON_VALUE, ONLY_WITHIN, TOOL_NAME, unknownError } from "../draft.ts";
import { attribute, toolForms, watchToolForms } from "../forms.ts";
import { schemaOf } from "./parameters.ts";
import { NAVIGATED, submit } from "./submission.ts";

interface Entry {
  /** What `getTools` tells, as JSON. */
  record: string;
  run(input: Input, signal: AbortSignal): Promise<unknown>;
}

/** By this, the copies of the polyfill in frames of one origin reach each other. */
const ENTRIES = Symbol.for("webmcp.entries");
const IS_BARE = Symbol.for("webmcp.isBare");
const HINTS = ["consequentialHint", "debugging", "readOnlyHint", "untrustedContentHint"];
const THREW = "Tool was executed but the invocation failed. For example, the script function threw an error";

export class ModelContext extends EventTarget implements Draft.ModelContext {
  readonly #scripted = new Map<string, Entry>();
  #formObserver?: MutationObserver;
  /** The browser keeps it up to date, where a selector would search a long page for every part of its outline. */
  #forms?: HTMLCollectionOf<HTMLFormElement>;

  constructor() {
    super();
    for (const type of ["toolchange", "toolactivated", "toolcancel"]) {
      let handler: EventListener | null = null;
      const listener = (event: Event) => handler?.call(this, event);
      const set = (given: unknown) => {
        handler = typeof given === "function" ? (given as EventListener) : null;
        this.addEventListener(type, listener);
      };
      Object.defineProperty(this, `on${type}`, { get: () => handler, set, configurable: true });
    }
  }

  async registerTool(tool: Draft.Tool, options?: { signal?: AbortSignal; exposedTo?: string[] }) {
    const { signal, exposedTo = [] } = options ?? {};
    const [name, entry] = scriptedEntry(tool);
    if (this.#scripted.has(name) || toolForms().has(name)) throw invalidState("Duplicate tool name");
    signal?.throwIfAborted();
    if (![...exposedTo].every(isSecure))
      throw new DOMException("Only secure origins are allowed in the exposedTo list.", "SecurityError");
    this.#scripted.set(name, entry);
    const withdraw = () => this.#scripted.delete(name) && announceChange();
    signal?.addEventListener("abort", withdraw, { once: true });
    await announceChange();
    signal?.throwIfAborted();
  }

  async getTools(options?: Draft.ListOptions): Promise<Draft.RegisteredTool[]> {
    const tools = relatives(options?.[ONLY_WITHIN] ? window : undefined).flatMap(([window, context]) =>
      [...context[ENTRIES]().values()].map(({ record }) => ({ ...JSON.parse(record), origin, window })),
    );
    return tools.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  }

  async executeTool(tool: Draft.RegisteredTool, input: object | string = {}, options?: Draft.CallOptions) {
    requireMembers(tool, ["description", "name", "origin", "window"]);
    // Chromium takes no text, but pages that were written for another polyfill pass it.
    const copy = JSON.parse(typeof input === "string" ? input : JSON.stringify(input));
    if (Object(copy) !== copy) throw new TypeError("invalid input object: value is not an object");
    const { signal, [ON_VALUE]: onValue } = options ?? {};
    signal?.throwIfAborted();
    const owner = relatives().find(([window]) => window === tool.window)?.[1];
    const entry = owner?.[ENTRIES]().get(tool.name);
    if (!owner || !entry) throw unknownError(`There is no tool named ${tool.name}`);

    const tell = (type: string) =>
      owner.dispatchEvent(Object.assign(new Event(type), { toolName: tool.name }));
    const [running, outcome] = [new AbortController(), Promise.withResolvers<unknown>()];
    const cancel = () => {
      outcome.reject(signal?.reason);
      running.abort();
      tell("toolcancel");
    };
    signal?.addEventListener("abort", cancel);
    entry.run(copy, running.signal).then(outcome.resolve, outcome.reject);
    tell("toolactivated");
    const value = await outcome.promise.finally(() => signal?.removeEventListener("abort", cancel));
    if (value === NAVIGATED) return null;
    onValue?.(value);
    return asText(value);
  }

  override addEventListener(...args: Parameters<EventTarget["addEventListener"]>): void {
    if (args[0] === "toolchange") this.#formObserver ??= observeForms();
    super.addEventListener(...args);
  }

  [ENTRIES](): Map<string, Entry> {
    return new Map([...formEntries(), ...this.#scripted]);
  }

  [IS_BARE](): boolean {
    this.#forms ??= document.getElementsByTagName("form");
    const isTool = (form: Element) => Element.prototype.hasAttribute.call(form, "toolname");
    return this.#scripted.size === 0 && !Array.prototype.some.call(this.#forms, isTool);
  }
}

/** Whether the page uses this polyfill and has no tools within, forms in shadow roots aside. It visits no element. */
export function seemsBare(): boolean {
  const ours = Reflect.get(document, OURS);
  const isInUse = ours && ours === documentContext();
  return Boolean(isInUse) && relatives(window).every(([, context]) => context[IS_BARE]?.());
}

function scriptedEntry(tool: Draft.Tool): [string, Entry] {
  requireMembers(tool, ["description", "execute", "name"]);
  const { execute, inputSchema, annotations: hints } = tool;
  const [name, description, title] = [tool.name, tool.description, tool.title ?? ""].map(String);
  if (typeof execute !== "function") throw new TypeError("A tool's execute must be a function");
  if (inputSchema !== undefined && (Object(inputSchema) !== inputSchema || !JSON.stringify(inputSchema)))
    throw new TypeError("A tool's inputSchema must be an object");
  if (!TOOL_NAME.test(name)) throw invalidState("Invalid tool name");
  if (!description) throw invalidState("Description is required");
  const annotations = hints && Object.fromEntries(HINTS.map((hint) => [hint, Boolean(hints[hint])]));
  async function run(input: Input, signal: AbortSignal) {
    try {
      return await execute(input, { signal });
    } catch (cause) {
      throw unknownError(THREW, cause);
    }
  }
  return [name, { record: JSON.stringify({ annotations, description, inputSchema, name, title }), run }];
}

function formEntries(): Array<[string, Entry]> {
  return [...toolForms()].map(([name, form]) => {
    const [description, title] = [attribute(form, "tooldescription"), attribute(form, "tooltitle") ?? ""];
    const record = JSON.stringify({ description, inputSchema: schemaOf(form), name, title });
    return [name, { record, run: (input, signal) => submit(form, input, signal) }];
  });
}

/** Forms are read when they are asked for, so only a page that listens for changes pays for watching them. */
function observeForms(): MutationObserver {
  const read = () =>
    formEntries()
      .map(([, { record }]) => record)
      .join();
  let known = read();
  return watchToolForms(() => {
    const now = read();
    if (now !== known) void announceChange();
    known = now;
  });
}

/** The windows of this origin in the tab that have the polyfill. */
function relatives(from: Window = window.top ?? window): Array<[Window, ModelContext]> {
  const frames = Array.from({ length: from.length }, (_, index) => from[index]).filter(Boolean);
  const all = frames.flatMap((frame) => relatives(frame));
  try {
    const context = Reflect.get(from.document, OURS);
    if (context) all.unshift([from, context]);
  } catch {
    // Another origin.
  }
  // A frame in a shadow root is not among its parent's frames.
  const isMissing = from === (window.top ?? window) && !all.some(([each]) => each === window);
  return isMissing ? [...all, [window, Reflect.get(document, OURS)]] : all;
}

/** Where a document keeps the polyfill, even if the page has put its own in front. */
export const OURS = Symbol.for("webmcp.context");

async function announceChange(): Promise<void> {
  // A timer would take a second in a background tab.
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  port1.close();
  for (const [, context] of relatives()) context.dispatchEvent(new Event("toolchange"));
}

function asText(value: unknown): string {
  try {
    return (Object(value) === value ? `${JSON.stringify(value)}` : String(value)) || "Operation succeeded";
  } catch (cause) {
    throw unknownError(THREW, cause);
  }
}

function requireMembers(given: object, names: string[]): void {
  const missing = names.find((name) => Object(given)[name] === undefined);
  if (missing) throw new TypeError(`The tool lacks its ${missing}`);
}

function isSecure(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname } = new URL(address);
  return /^(https|wss|file):$/.test(protocol) || /(^|\.)localhost$|^127(\.\d+){3}$|^\[::1\]$/.test(hostname);
}

const invalidState = (message: string) => new DOMException(message, "InvalidStateError");

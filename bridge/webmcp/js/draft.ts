// The shapes of the WebMCP draft, as Chromium 156 has them.

export type Input = Record<string, unknown>;

export interface Tool {
  name: string;
  title?: string;
  description: string;
  inputSchema?: object;
  annotations?: Record<string, unknown>;
  execute(input: Input, options: { signal: AbortSignal }): unknown;
}

export interface RegisteredTool extends Omit<Tool, "execute"> {
  origin: string;
  window: Window;
}

export interface ModelContext extends EventTarget {
  registerTool(tool: Tool, options?: { signal?: AbortSignal; exposedTo?: string[] }): Promise<void>;
  getTools(options?: ListOptions): Promise<RegisteredTool[]>;
  /** Resolves to text, or to `null` if a form went on to load a page. */
  executeTool(tool: RegisteredTool, input?: object, options?: CallOptions): Promise<string | null>;
}

/** Ours: hears the result before it becomes text, in which `"1"` and `1` look alike. */
export const ON_VALUE = Symbol.for("webmcp.onValue");

/** Ours: leaves out the tools of the frames around and beside this one. */
export const ONLY_WITHIN = Symbol.for("webmcp.onlyWithin");

export interface ListOptions {
  [ONLY_WITHIN]?: boolean;
}

export interface CallOptions {
  signal?: AbortSignal;
  [ON_VALUE]?: (value: unknown) => void;
}

export const TOOL_NAME = /^[\w.-]{1,128}$/;

/** How most calls fail. */
export function unknownError(message: string, cause?: unknown): DOMException {
  return Object.assign(new DOMException(message, "UnknownError"), { cause });
}

/** The document's API, if it has one. A form, an image or a frame of that name hides it, and is passed over. */
export function documentContext(): ModelContext | undefined {
  const found = Reflect.get(document, "modelContext");
  const isMarkup =
    found instanceof Node || found instanceof HTMLCollection || (found && found.window === found);
  return isMarkup ? Reflect.get(Document.prototype, "modelContext", document) : found;
}

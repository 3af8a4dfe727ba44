// Registers our tools with `document.modelContext`, whoever implements that.
import { documentContext, type Input, type ModelContext, type RegisteredTool, type Tool } from "./draft.ts";
import { toolForms, watchToolForms } from "./forms.ts";
import { isInFrame, isTaken, messageOf } from "./tools.ts";

type Context = ModelContext & { unregisterTool?(name: string): void };

/** What withdraws each tool that untrusted code has published. */
const guests = new Map<string, AbortController>();
const ownTools = new WeakSet<Tool>();
const watched = new WeakSet<Context>();

const duplicate = () => new DOMException("Duplicate tool name", "InvalidStateError");

/** Publishes until `signal` ends. Rejects with an `InvalidStateError` if the name is taken. */
export async function registerTool(tool: Tool, signal: AbortSignal): Promise<void> {
  guests.get(tool.name)?.abort();
  await register(tool, signal, false);
}

/** For untrusted code, which must not keep a name from the page: `life` ends when the page wants that name. */
export async function registerGuest(tool: Tool, life: AbortController): Promise<void> {
  if (guests.has(tool.name)) throw duplicate();
  guests.set(tool.name, life);
  life.signal.addEventListener("abort", () => guests.delete(tool.name));
  putPageFirst(documentContext() as Context);
  const execute: Tool["execute"] = async (...call) => {
    await review();
    return tool.execute(...call);
  };
  await register({ ...tool, execute, annotations: { untrustedContentHint: true } }, life.signal, true);
}

/** Withdraws the guests whose name a form or a frame has, and says whether there was one. */
function giveWay(listed: RegisteredTool[]): boolean {
  if (guests.size === 0) return false;
  const ofFrames = listed.filter((tool) => isInFrame(tool) && tool.origin === origin).map(({ name }) => name);
  const claimed = [...toolForms().keys(), ...ofFrames].filter((name) => guests.has(name));
  for (const name of claimed) guests.get(name)?.abort();
  return claimed.length > 0;
}

async function review(): Promise<void> {
  if (guests.size === 0) return;
  const listed = (async () => documentContext()?.getTools())();
  giveWay((await listed.catch(() => [])) ?? []);
}

function putPageFirst(context: Context): void {
  if (watched.has(context)) return;
  watched.add(context);
  const register = context.registerTool.bind(context);
  context.registerTool = (tool, options) => {
    if (!ownTools.has(tool)) guests.get(tool?.name)?.abort();
    return register(tool, options);
  };
  // At once: Chromium registers a new form in its next task, and not again if the name was taken then.
  watchToolForms(() => giveWay([]));
  context.addEventListener?.("toolchange", review);
  // Nothing tells of a form that comes into a shadow root, so each listing and each call looks for one.
  const list = context.getTools?.bind(context);
  if (!list) return;
  context.getTools = (...options) => {
    const listed = list(...options);
    return listed instanceof Promise
      ? listed.then((tools) => (giveWay(tools) ? list(...options) : tools))
      : listed;
  };
}

async function register(tool: Tool, signal: AbortSignal, isGuest: boolean): Promise<void> {
  const context = documentContext() as Context;
  // Chromium hides what a tool throws from its caller, so a failure is answered as MCP answers it.
  async function execute(input: Input, options?: { signal?: AbortSignal }) {
    try {
      return await tool.execute(input ?? {}, { signal: options?.signal ?? new AbortController().signal });
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
    }
  }
  // Some polyfills let the newer tool win.
  if (await isTaken(tool.name, isGuest)) throw duplicate();
  signal.throwIfAborted();
  const own = { ...tool, execute };
  ownTools.add(own);
  await context.registerTool(own, { signal });
  if (context.unregisterTool) signal.addEventListener("abort", () => context.unregisterTool?.(tool.name));
}

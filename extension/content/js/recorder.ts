// Passes a document's console, its uncaught errors and its secret values on to the background, until that hangs up.
// It is a script of its own because it must be at work before the page's first, and the engine takes time to load.
import type { Batch } from "#extension/background/js/recorders.ts";
import { type Message, overhearConsole } from "./realm/console.ts";

/** The fields whose values the engine masks. */
const SECRET =
  "input[type=password i],:is(input,textarea,select):is([autocomplete*=password i],[autocomplete*=one-time-code i],[autocomplete*=cc- i])";
/** Of one burst. The background keeps no more. */
const MAX_MESSAGES = 500;
const MAX_FINISHED_VALUES = 32;

function shadowOf(element: Element): ShadowRoot | undefined {
  const root = (element as { openOrClosedShadowRoot?: unknown }).openOrClosedShadowRoot;
  return root instanceof ShadowRoot ? root : undefined;
}

function* shadowRootsIn(root: ParentNode): Generator<ShadowRoot> {
  for (const element of root.querySelectorAll("*")) {
    const shadow = shadowOf(element);
    if (!shadow) continue;
    yield shadow;
    yield* shadowRootsIn(shadow);
  }
}

/** An event's path leaves out what is in a closed shadow root. */
function focusedIn(element: Element): Element {
  const inner = shadowOf(element)?.activeElement;
  return inner ? focusedIn(inner) : element;
}

function record(): void {
  const port = browser.runtime.connect({ name: "recorder" });
  const listeners = new AbortController();
  const listen = (type: string, listener: (event: Event) => void) =>
    window.addEventListener(type, listener, { capture: true, signal: listeners.signal });
  // A field stays secret when "show password" changes its type.
  const fields = new Set<HTMLInputElement>();
  // The background forgets a value that has only grown since, unless it is still sent. These are.
  const finished = new Set<string>();
  let typedIn: HTMLInputElement | undefined;
  let messages: Message[] = [];

  function findFields(root: ParentNode): void {
    for (const field of root.querySelectorAll<HTMLInputElement>(SECRET)) fields.add(field);
  }

  function send(flushed?: number): void {
    if (listeners.signal.aborted) return;
    findFields(document);
    for (const field of fields) if (field !== typedIn) finished.add(field.value);
    const held = [...fields].map(({ value }) => value);
    const secrets = [...new Set([...finished, ...held])].filter(Boolean);
    for (const value of [...finished].slice(0, -MAX_FINISHED_VALUES)) finished.delete(value);
    for (const field of fields) if (!field.isConnected) fields.delete(field);
    port.postMessage({ url: location.href, messages, secrets, flushed } satisfies Batch);
    messages = [];
  }

  /** It visits every element, which is too slow for each message. */
  function searchAndSend(flushed?: number): void {
    for (const root of shadowRootsIn(document)) findFields(root);
    send(flushed);
  }

  function finishTyping(): void {
    typedIn = undefined;
    searchAndSend();
  }

  function noteField(event: Event): void {
    const field = focusedIn(event.composedPath()[0] as Element) as HTMLInputElement;
    if (field.matches?.(SECRET)) fields.add(field);
    // Some libraries send a change of their own for each key.
    const isTyping = event.type === "input" || (event.type === "change" && !event.isTrusted);
    if (!fields.has(field)) return;
    typedIn = isTyping ? field : undefined;
    send();
  }

  const stopHearing = overhearConsole(listen, (message) => {
    if (messages.push(message) === 1) Promise.resolve().then(() => send());
    if (messages.length > MAX_MESSAGES) {
      messages.splice(
        Math.max(
          0,
          messages.findIndex(({ level }) => level === "log"),
        ),
        1,
      );
    }
  });

  function stop(): void {
    listeners.abort();
    stopHearing();
    port.disconnect();
    globalThis.dombridgeIsRecording = false;
  }

  for (const type of ["focusin", "input", "change"]) listen(type, noteField);
  for (const type of ["DOMContentLoaded", "click", "submit"]) listen(type, finishTyping);
  listen("pagehide", (event) => {
    if (!event.isTrusted) return;
    finishTyping();
    stop();
  });
  port.onMessage.addListener((message) => searchAndSend((message as { flush: number }).flush));
  port.onDisconnect.addListener(stop);
  searchAndSend();
}

if (!globalThis.dombridgeIsRecording) {
  globalThis.dombridgeIsRecording = true;
  record();
}

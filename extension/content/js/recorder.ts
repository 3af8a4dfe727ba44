// Passes a document's console, its uncaught errors and its secret values on to the background, until that hangs up.
// It is a script of its own because it must be at work before the page's first, and the engine takes time to load.
import type { Batch } from "#extension/background/js/recorders.ts";
import { type Message, overhearConsole } from "./realm/console.ts";

/** The fields whose values the engine masks. */
const SECRET =
  "input[type=password i],:is(input,textarea,select):is([autocomplete*=password i],[autocomplete*=one-time-code i],[autocomplete*=cc- i])";
/** Of one burst. The background keeps no more. */
const MAX_MESSAGES = 500;

function record(): void {
  const port = browser.runtime.connect({ name: "recorder" });
  const listeners = new AbortController();
  const listen = (type: string, listener: (event: Event) => void) =>
    window.addEventListener(type, listener, { capture: true, signal: listeners.signal });
  // A field stays secret when "show password" changes its type.
  const fields = new Set<HTMLInputElement>();
  let messages: Message[] = [];

  function send(flushed?: number): void {
    if (listeners.signal.aborted) return;
    for (const field of document.querySelectorAll<HTMLInputElement>(SECRET)) fields.add(field);
    const secrets = [...fields].map(({ value }) => value).filter(Boolean);
    for (const field of fields) if (!field.isConnected) fields.delete(field);
    port.postMessage({ url: location.href, messages, secrets, flushed } satisfies Batch);
    messages = [];
  }

  function noteField(event: Event): void {
    const field = event.composedPath()[0] as HTMLInputElement;
    if (field.matches?.(SECRET)) fields.add(field);
    if (fields.has(field)) send();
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
  for (const type of ["DOMContentLoaded", "click", "submit"]) listen(type, () => send());
  listen("pagehide", (event) => {
    if (!event.isTrusted) return;
    send();
    stop();
  });
  port.onMessage.addListener((message) => send((message as { flush: number }).flush));
  port.onDisconnect.addListener(stop);
  send();
}

if (!globalThis.dombridgeIsRecording) {
  globalThis.dombridgeIsRecording = true;
  record();
}

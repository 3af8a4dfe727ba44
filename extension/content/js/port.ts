import { on_connect, on_disconnect, on_message } from "#build/bindings/content.js";

let port: browser.runtime.Port | undefined;

export function connect(): void {
  if (port) return;
  port = browser.runtime.connect({ name: "document" });
  port.onMessage.addListener((json) => on_message(String(json)));
  port.onDisconnect.addListener(disconnect);
  // The back-forward cache would keep the port open, and with it the document's grants.
  window.addEventListener("pagehide", onPageHide, true);
  on_connect(crypto.getRandomValues(new Uint32Array(4)).join("-"));
}

function onPageHide(event: Event): void {
  if (event.isTrusted) disconnect();
}

function disconnect(): void {
  port?.disconnect();
  port = undefined;
  on_disconnect();
}

export function post(json: string): void {
  port?.postMessage(json);
}

export function address(): string {
  return location.href.replace(/#.*/, "");
}

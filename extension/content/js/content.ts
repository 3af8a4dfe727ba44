// Injected on first use. The background then calls `dombridgeJoin`, and again after the port has closed.
import "./microtasks.ts";
import { setPlatform } from "#bridge/widget/js/platform.ts";
import init from "#build/bindings/content.js";
import { engine } from "./engine.ts";
import { extensionPlatform } from "./platform.ts";
import { connect } from "./port.ts";

/** A page whose HTML never ends is still worth reading. */
const PARSE_WAIT_MS = 3000;

let started: Promise<unknown> | undefined;

async function start(): Promise<void> {
  setPlatform(extensionPlatform);
  await init(await engine());
}

function parsed(): Promise<unknown> | undefined {
  if (document.readyState !== "loading") return;
  return new Promise((resolve) => {
    document.addEventListener("DOMContentLoaded", resolve, { once: true });
    setTimeout(resolve, PARSE_WAIT_MS);
  });
}

// A second injection must not replace the first, which holds the refs and the widgets.
globalThis.dombridgeJoin ??= async () => {
  started ??= start();
  await started;
  await parsed();
  connect();
};

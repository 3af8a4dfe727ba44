// What a running program can do, and what a visitor can do with it.
import { createBridge } from "./bridge.mjs";
import { consent } from "./consent.mjs";
import { element } from "./element.mjs";
import { widgetsFromCode } from "./modal.mjs";
import { inOneBrowser, inSharedBrowsers } from "./support.mjs";
import { packages } from "./wheels.mjs";

inSharedBrowsers("a program", [
  createBridge,
  consent,
  ...[element, widgetsFromCode, packages].map(inOneBrowser),
]);

import type { Capability, Lifetime } from "./background.ts";

export const CAPABILITIES: Record<Capability, [name: string, meaning: string]> = {
  READ: ["Read", "See the page's text and fields"],
  INTERACT: ["Interact", "Click, type and navigate as you"],
  WRITE: ["Write", "Change the page and open widgets"],
  SCRIPT: ["Script", "Run any JavaScript: full control"],
  SCREENSHOT: ["Screenshot", "See all that the tab shows"],
  INSPECT: ["Inspect", "See the console and the network"],
};

export const ALL_CAPABILITIES = Object.keys(CAPABILITIES) as Capability[];

export const LIFETIMES: Record<Lifetime, [name: string, meaning: string]> = {
  once: ["Once", "For one call on this page."],
  document: ["This page", "Until the tab loads another page."],
  tab_session: [
    "This tab",
    "Survives navigation: it covers every site that this tab goes to, until it closes.",
  ],
  persistent: [
    "Always",
    "All pages of this host, on every port, with http and https, in every tab, until you revoke it.",
  ],
};

export const STRICT = "Only inside sandbox areas (strict mode)";

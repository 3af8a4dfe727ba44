// Firefox's popup blocker wants a real click, and a tab that an extension opens has no `window.opener`. So each of
// the two pages gets a stand-in for the other, and this passes on what they say, with the origin that says it.
import type { Said } from "#extension/content/js/realm/popup-talk.ts";
import { runFirst } from "./early.ts";
import { listen } from "./listen.ts";

type Port = browser.runtime.Port;
type Link = { opener: Port; url: string; name: string; popup?: Port; hasNamed?: boolean };

/** A popup that closes itself on a click must have had the time to report that click. */
const CLOSING_MS = 100;

/** Pages that have asked for a popup, which the core is about to open. */
const waiting = new Set<Link>();
const links = new Map<number, Link>();

export function adoptOpener(opener: Port): void {
  const link: Link = { opener, ...JSON.parse(opener.name.slice("opener".length)) };
  waiting.add(link);
  opener.onDisconnect.addListener(() => waiting.delete(link));
}

/** Call this before the tab is created, if a page in `openerTab` has asked for it. */
export function linkPopup(openerTab: number | undefined, url: string, tab: Promise<number>): void {
  const link = [...waiting].find((each) => each.opener.sender?.tab?.id === openerTab && each.url === url);
  if (!link) return;
  waiting.delete(link);
  tab.then((tabId) => links.set(tabId, link));
  const prepare = async (load: browser.webRequest._OnBeforeRequestDetails) => {
    if (load.tabId === (await tab)) await runFirst("popup-window.js", load);
    return {};
  };
  const filter: browser.webRequest.RequestFilter = { urls: ["<all_urls>"], types: ["main_frame"] };
  const stopPreparing = listen(browser.webRequest.onBeforeRequest, prepare, filter, ["blocking"]);
  link.opener.onDisconnect.addListener(stopPreparing);
  link.opener.onMessage.addListener((said) => pass(said as Said, link.opener, link.popup, tab));
  const stopWaiting = listen(browser.tabs.onRemoved, async (tabId) => {
    if (tabId !== (await tab)) return;
    links.delete(tabId);
    stopPreparing();
    stopWaiting();
    link.opener.disconnect();
  });
}

export function adoptPopup(popup: Port): void {
  const tabId = popup.sender?.tab?.id ?? browser.tabs.TAB_ID_NONE;
  const link = links.get(tabId);
  if (!link) {
    popup.disconnect();
    return;
  }
  link.popup = popup;
  if (!link.hasNamed) post(popup, { kind: "name", name: link.name });
  link.hasNamed = true;
  popup.onMessage.addListener((said) => pass(said as Said, popup, link.opener, tabId));
}

async function pass(said: Said, from: Port, to: Port | undefined, popupTab: number | Promise<number>) {
  const origin = originOf(from);
  if (said.kind === "close") {
    const tabId = await popupTab;
    setTimeout(() => browser.tabs.remove(tabId).catch(() => {}), CLOSING_MS);
  } else if (to && said.kind === "message") post(to, { ...said, origin });
  else if (to && origin !== "null" && origin === originOf(to)) post(to, said);
}

function originOf({ sender }: Port): string {
  return (sender as { origin?: string }).origin ?? "null";
}

function post(port: Port, said: Said): void {
  try {
    port.postMessage(said);
  } catch {
    // That page has gone.
  }
}

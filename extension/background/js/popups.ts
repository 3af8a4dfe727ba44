// Firefox's popup blocker wants a real click, and a tab that an extension opens has no `window.opener`. So each of
// the two pages gets a stand-in for the other, and this passes on what they say, with the origin that says it.
import type { Said } from "#extension/content/js/realm/popup-talk.ts";
import { callOff, runFirst } from "./early.ts";
import { listen } from "./listen.ts";
import { DOCUMENTS, openerJudge } from "./opener-policy.ts";

type Port = browser.runtime.Port;
type Link = { opener: Port; url: string; name: string; popup?: Port; hasNamed?: boolean };

/** A popup that closes itself on a click must have had the time to report that click. */
const CLOSING_MS = 100;
const SCRIPT = "popup-window.js";
const WEB = /^https?:/;

/** Pages that have asked for a popup, which the core is about to open. */
const waiting = new Set<Link>();
const links = new Map<number, Link>();
/** What ends each link, by its tab, which can be loading before its id is known. */
const endings = new Map<Promise<number>, () => Promise<void>>();

export function adoptOpener(opener: Port): void {
  const link: Link = { opener, ...JSON.parse(opener.name.slice("opener".length)) };
  waiting.add(link);
  opener.onDisconnect.addListener(() => waiting.delete(link));
}

/** Call this before the tab is created, if a page in `openerTab` has asked for it. */
export function linkPopup(openerTab: number | undefined, url: string, tab: Promise<number>): void {
  const link = [...waiting].findLast((each) => each.opener.sender?.tab?.id === openerTab && each.url === url);
  if (!link || openerTab === undefined) return;
  waiting.delete(link);
  tab.then((tabId) => links.set(tabId, link));
  const keepsOpener = openerJudge(openerTab, originOf(link.opener));
  let firstRequest: string | undefined;
  let hasOpener = true;

  async function end(): Promise<void> {
    if (!endings.delete(tab)) return;
    for (const undo of undoings) undo();
    const tabId = await tab;
    links.delete(tabId);
    link?.opener.disconnect();
    link?.popup?.disconnect();
    await callOff(SCRIPT, tabId);
  }
  /** Has a listener hear only of the popup, and only while it is linked. */
  const inPopup =
    <Load extends { tabId: number }>(hear: (load: Load) => Promise<void>) =>
    async (load: Load) => {
      if (load.tabId === (await tab) && endings.has(tab)) await hear(load);
      return {};
    };
  const prepare = inPopup(async (load: browser.webRequest._OnBeforeRequestDetails) => {
    firstRequest ??= load.requestId;
    // No page is the origin of a load from the address bar, a bookmark or an extension.
    const isOwn = load.requestId === firstRequest || load.url === url || WEB.test(load.originUrl ?? "");
    if (!isOwn) await end();
    else if (hasOpener) await runFirst(SCRIPT, load);
  });
  const judge = inPopup(async (response: browser.webRequest._OnHeadersReceivedDetails) => {
    if (!keepsOpener(response, response.requestId === firstRequest)) await end();
  });
  // Such as `about:preferences`, which takes no request.
  const leaveWeb = inPopup(async (load: browser.webNavigation._OnCommittedDetails) => {
    if (load.frameId === 0 && load.url !== "about:blank" && !WEB.test(load.url)) await end();
  });
  const undoings = [
    listen(browser.webRequest.onBeforeRequest, prepare, DOCUMENTS, ["blocking"]),
    listen(browser.webRequest.onHeadersReceived, judge, DOCUMENTS, ["blocking", "responseHeaders"]),
    listen(browser.webNavigation.onCommitted, leaveWeb),
    listen(browser.tabs.onRemoved, async (tabId) => tabId === (await tab) && end()),
  ];
  endings.set(tab, end);
  tab.then((tabId) => (tabId === browser.tabs.TAB_ID_NONE ? end() : undefined));
  link.opener.onDisconnect.addListener(() => {
    hasOpener = false;
  });
  link.opener.onMessage.addListener((said) => pass(said as Said, link.opener, link.popup, tab));
}

export function unlinkPopup(tabId: number): void {
  for (const [tab, end] of endings) tab.then((id) => (id === tabId ? end() : undefined));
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
    setTimeout(() => links.has(tabId) && browser.tabs.remove(tabId).catch(() => {}), CLOSING_MS);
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

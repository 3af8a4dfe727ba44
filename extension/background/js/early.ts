// Runs a script in a document before the page's own first one.

import { listen } from "./listen.ts";
import { DOCUMENTS } from "./requests.ts";

type Load = { tabId: number; frameId: number; url: string };
type Request = Load & { requestId: string };
type Registration = Request & { file: string; undo(): Promise<void> };
export type World = browser.scripting.ExecutionWorld;

/** For a load whose end Firefox does not report. */
const REGISTRATION_MS = 30_000;

/** The types of response in which a script of the page may run, or that Firefox looks into first. */
const PAGE_TYPE = /html|[/+](xml|json)\b|text\/plain|multipart|unknown/i;

const registrations = new Set<Registration>();
/** By tab, what stops its listener. */
const hearings = new Map<number, () => void>();

/**
 * Hold the document's request until this has ended. Firefox cannot register a script for one tab, so in any other
 * that loads the same address meanwhile, the script runs too.
 */
export async function runFirst(file: string, load: Request, world: World = "ISOLATED"): Promise<void> {
  const { tabId, frameId, url, requestId } = load;
  const { protocol, hostname, pathname, search } = new URL(url);
  const id = crypto.randomUUID();
  const undo = () => {
    clearTimeout(timer);
    registrations.delete(registration);
    hearResponses(tabId);
    return browser.scripting.unregisterContentScripts({ ids: [id] }).catch(() => {});
  };
  const timer = setTimeout(undo, REGISTRATION_MS);
  const registration = { tabId, frameId, url, requestId, file, undo };
  for (const earlier of inFrame(load)) if (earlier.file === file) earlier.undo();
  registrations.add(registration);
  hearResponses(tabId);
  const matches = [`${protocol}//${hostname}${pathname}${search}`];
  const when = { runAt: "document_start", allFrames: frameId !== 0, persistAcrossSessions: false } as const;
  await browser.scripting
    .registerContentScripts([{ id, js: [file], matches, world, ...when }])
    .catch(console.warn);
}

/** One listener while the tab has registrations. With one for each, every frame's response would wait for all. */
function hearResponses(tabId: number): void {
  if (![...registrations].some((each) => each.tabId === tabId)) {
    hearings.get(tabId)?.();
    hearings.delete(tabId);
  } else if (!hearings.has(tabId)) {
    const filter = { tabId, urls: ["<all_urls>"], types: DOCUMENTS };
    hearings.set(
      tabId,
      listen(browser.webRequest.onHeadersReceived, hear, filter, ["blocking", "responseHeaders"]),
    );
  }
}

async function hear(response: browser.webRequest._OnHeadersReceivedDetails) {
  const vain = [...registrations].filter(
    (each) => each.requestId === response.requestId && bringsNoPage(response),
  );
  await Promise.all(vain.map(({ undo }) => undo()));
  return {};
}

/** Takes each script away as soon as its load has ended, with a document or without. */
export function watchLoads(): void {
  const at = (load: Load) => inFrame(load).filter(({ url }) => url.split("#")[0] === load.url.split("#")[0]);
  browser.webNavigation.onDOMContentLoaded.addListener((load) => {
    for (const { undo } of at(load)) undo();
  });
  const onFailed = (request: Request) => {
    for (const { requestId, undo } of at(request)) if (requestId === request.requestId) undo();
  };
  browser.webRequest.onErrorOccurred.addListener(onFailed, { urls: ["<all_urls>"], types: DOCUMENTS });
}

function bringsNoPage({ statusCode, responseHeaders = [] }: browser.webRequest._OnHeadersReceivedDetails) {
  const header = (wanted: string) => responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
  if ([301, 302, 303, 307, 308].includes(statusCode)) return Boolean(header("location"));
  if ([204, 205].includes(statusCode)) return true;
  const type = header("content-type") ?? "";
  const isFile = /^\w+\/\w/.test(type) && !PAGE_TYPE.test(type);
  return statusCode === 200 && (isFile || /^\s*attachment/i.test(header("content-disposition") ?? ""));
}

/** Keeps the script out of what the tab is loading, or only one frame of it. */
export async function callOff(file: string, tabId: number, frameId = 0): Promise<void> {
  const meant = awaited(file, tabId).filter((each) => frameId === 0 || each.frameId === frameId);
  await Promise.all(meant.map(({ undo }) => undo()));
}

export function isAwaited(file: string, tabId: number): boolean {
  return awaited(file, tabId).length > 0;
}

function awaited(file: string, tabId: number) {
  return [...registrations].filter((each) => each.file === file && each.tabId === tabId);
}

function inFrame({ tabId, frameId }: Load) {
  return [...registrations].filter((each) => each.tabId === tabId && each.frameId === frameId);
}

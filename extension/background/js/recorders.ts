// Keeps a recorder in each document that is inspected, and listeners on its tab. Other tabs get neither.
// Only the core can judge a rule, so while one gives INSPECT, each document request of any tab waits for its answer.

import { isAwaited, runFirst } from "./early.ts";
import { listen } from "./listen.ts";
import { DOCUMENTS, reportEnds, reportRequests, reportStart } from "./requests.ts";
import { report, type Whence } from "./sightings.ts";

type Reach = { isEverywhere: boolean; tabs: number[] };
type Port = browser.runtime.Port;
type Sender = browser.runtime.MessageSender & { documentId?: string };
/** What content/js/recorder.ts sends. */
export type Batch = { url: string; messages: unknown[]; secrets: string[]; flushed?: number };

const RECORDER = "recorder.js";
/** A page that hangs must not hold up the answer to a request for access. */
const INJECTION_PATIENCE_MS = 1000;

let reach: Reach = { isEverywhere: false, tabs: [] };
let stopListening: Array<() => void> = [];
const recordedTabs = new Map<number, Array<() => void>>();
/** With the document of each, once it has said which. */
const recorders = new Map<Port, Whence | undefined>();
let lastFlush = 0;

export async function inspect(next: Reach): Promise<void> {
  if (JSON.stringify(next) !== JSON.stringify(reach)) {
    reach = next;
    for (const stop of stopListening) stop();
    const scopes = reach.isEverywhere ? [{}] : reach.tabs.map((tabId) => ({ tabId }));
    stopListening = scopes.flatMap((scope) => {
      const filter = { ...scope, urls: ["<all_urls>"], types: DOCUMENTS };
      return [
        listen(browser.webRequest.onBeforeRequest, prepare, filter, ["blocking"]),
        ...reportEnds(filter),
      ];
    });
  }
  const open = reach.isEverywhere
    ? (await browser.tabs.query({ discarded: false })).map(({ id = -1 }) => id)
    : [];
  await Promise.all(
    [...new Set([...reach.tabs, ...open, ...recordedTabs.keys()])].map((tabId) => review(tabId)),
  );
}

/** Holds a document's request until the recorder is sure to run before the page's first script. */
async function prepare(details: browser.webRequest._OnBeforeRequestDetails) {
  if (details.tabId < 0 || !(await reportStart(details))) return {};
  record(details.tabId);
  await runFirst(RECORDER, details);
  return {};
}

function record(tabId: number): void {
  if (!recordedTabs.has(tabId)) recordedTabs.set(tabId, reportRequests(tabId));
}

export function forgetTab(tabId: number): void {
  for (const stop of recordedTabs.get(tabId) ?? []) stop();
  recordedTabs.delete(tabId);
}

/** Also covers a document that came without a request, as from the back-forward cache or by `pushState`. */
export function onNavigation(on: string, { tabId, frameId }: { tabId: number; frameId: number }): void {
  const isNews = ["Committed", "DomContentLoaded", "HistoryStateUpdated"].includes(on);
  if (!isNews || !(reach.isEverywhere || reach.tabs.includes(tabId))) return;
  // In a tab where nothing is recorded, a frame's navigation changes nothing for the other frames.
  const only = frameId !== 0 && !recordedTabs.has(tabId) ? frameId : undefined;
  review(tabId, on === "Committed" ? frameId : undefined, only);
}

/** The recorder of a frame that is `renewed` may be that of its last document. */
async function review(tabId: number, renewed?: number, only?: number): Promise<void> {
  for (const [port, whence] of recordersOf(tabId)) {
    if (whence && !(await report(tabId, { Document: whence }))) dismiss(port);
  }
  const frames = (await browser.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];
  const top = frames.find(({ frameId }) => frameId === 0);
  const wanted: number[] = [];
  for (const { frameId, url } of frames) {
    if (only !== undefined && frameId !== only) continue;
    if (await report(tabId, { Document: { url, topUrl: frameId ? top?.url : undefined } }))
      wanted.push(frameId);
  }
  const isArriving = isAwaited(RECORDER, tabId);
  if (wanted.length > 0) record(tabId);
  else if (only !== undefined) return;
  else if (!isArriving || !(reach.isEverywhere || reach.tabs.includes(tabId))) forgetTab(tabId);
  const has = (frame: number) => recordersOf(tabId).some(([port]) => port.sender?.frameId === frame);
  const injections = wanted
    .filter((frame) => frame === renewed || !has(frame))
    .map((frameId) =>
      browser.scripting.executeScript({
        target: { tabId, frameIds: [frameId] },
        files: [RECORDER],
        injectImmediately: true,
      }),
    );
  const patience = new Promise((resolve) => setTimeout(resolve, INJECTION_PATIENCE_MS));
  await Promise.race([Promise.allSettled(injections), patience]);
}

function recordersOf(tabId: number) {
  return [...recorders].filter(([port]) => port.sender?.tab?.id === tabId);
}

function dismiss(port: Port): void {
  recorders.delete(port);
  port.disconnect();
}

export function adoptRecorder(port: Port): void {
  const { tab, frameId, documentId: firefoxId } = port.sender as Sender;
  recorders.set(port, undefined);
  port.onDisconnect.addListener(() => recorders.delete(port));
  port.onMessage.addListener(async (batch) => {
    const { url, messages, secrets } = batch as Batch;
    const whence = { url, firefoxId, topUrl: frameId ? (tab?.url ?? "") : undefined };
    if (recorders.has(port)) recorders.set(port, whence);
    if (!(await report(tab?.id ?? -1, { Console: { whence, messages, secrets } }))) dismiss(port);
  });
}

/** Ends once the tab's recorders have handed in all that they have. */
export async function flushRecorders(tabId: number): Promise<void> {
  const flush = ++lastFlush;
  const ask = async ([port]: [Port, unknown]) => {
    const { promise, resolve } = Promise.withResolvers<void>();
    const stops = [
      listen(port.onMessage, (batch) => (batch as Batch).flushed === flush && resolve()),
      listen(port.onDisconnect, () => resolve()),
    ];
    port.postMessage({ flush });
    await promise;
    for (const stop of stops) stop();
  };
  await Promise.allSettled(recordersOf(tabId).map(ask));
}

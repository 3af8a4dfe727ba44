// Firefox shows a JSON document in a viewer of its own, which no extension can enter. As plain text it is a page.
import { listen } from "./listen.ts";

const VIEWED = /^application\/(.+\+)?(json|jsonl|x-ndjson|jsonlines)\s*(;|$)/i;

/** Does so whenever `isWanted`. Returns the undoing. */
export function showJsonAsText(tab: number | Promise<number>, isWanted: () => boolean): () => void {
  async function relabel({ tabId, responseHeaders = [] }: browser.webRequest._OnHeadersReceivedDetails) {
    if (!isWanted()) return {};
    const header = (wanted: string) => responseHeaders.find(({ name }) => name.toLowerCase() === wanted);
    const type = header("content-type");
    const isDownload = /^\s*attachment/i.test(header("content-disposition")?.value ?? "");
    if (!type || !VIEWED.test(type.value ?? "") || isDownload || tabId !== (await tab)) return {};
    type.value = "text/plain;charset=utf-8";
    // The cache would hand the new type to the site's own scripts.
    const others = responseHeaders.filter((each) => each !== header("cache-control"));
    return { responseHeaders: [...others, { name: "Cache-Control", value: "no-store" }] };
  }
  const only = typeof tab === "number" ? { tabId: tab } : {};
  const filter: browser.webRequest.RequestFilter = { ...only, urls: ["<all_urls>"], types: ["main_frame"] };
  return listen(browser.webRequest.onHeadersReceived, relabel, filter, ["blocking", "responseHeaders"]);
}

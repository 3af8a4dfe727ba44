// Tells when a tab's requests start and end, and nothing of where they go.
import { listen } from "./listen.ts";

type Listener = (id: string, method?: string) => void;
type Details = { requestId: string; method: string; responseHeaders?: browser.webRequest.HttpHeaders };

/** What a page waits for before it goes on. Images, media and sockets are not among that. */
const AWAITED: browser.webRequest.ResourceType[] = ["xmlhttprequest", "script", "stylesheet", "sub_frame"];

/** `listener` gets a method at a request's start, and none at its end. Returns the undoing. */
export function watchTraffic(tabId: number, listener: Listener): () => void {
  const { onBeforeRequest, onResponseStarted, onCompleted, onErrorOccurred } = browser.webRequest;
  const filter = { tabId, urls: ["<all_urls>"], types: AWAITED };
  const start = ({ requestId, method }: Details) => void listener(requestId, method);
  const end = ({ requestId }: Details) => listener(requestId);
  const endIfEndless = (details: Details) => {
    const type = details.responseHeaders?.find(({ name }) => name.toLowerCase() === "content-type");
    if (type?.value?.startsWith("text/event-stream")) end(details);
  };
  const undoings = [
    // Firefox holds events back until it is idle, unless the request waits for the listener.
    listen(onBeforeRequest, start, filter, ["blocking"]),
    listen(onResponseStarted, endIfEndless, filter, ["responseHeaders"]),
    listen(onCompleted, end, filter),
    listen(onErrorOccurred, end, filter),
  ];
  return () => {
    for (const undo of undoings) undo();
  };
}

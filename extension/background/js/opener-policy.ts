// `Cross-Origin-Opener-Policy`, as HTML applies it to a popup. No script can ask a document for its policy, so this
// notes it from the response.

type Response = browser.webRequest._OnHeadersReceivedDetails;
type Policy = { origin: string; value: string };

const NONE = "unsafe-none";
const VALUE = /^\s*(same-origin|same-origin-allow-popups|noopener-allow-popups)\s*(;|$)/;
const SECURE_ORIGIN = /^https:|^http:\/\/(([^:]+\.)?localhost|127(\.\d+){3}|\[::1\])(:|$)/;

/** By tab. A response may never bring a document, as with a download. */
const arriving = new Map<number, Policy>();
const shown = new Map<number, Policy>();

export const DOCUMENTS: browser.webRequest.RequestFilter = { urls: ["<all_urls>"], types: ["main_frame"] };

export function watchOpenerPolicies(): void {
  const note = (response: Response) => {
    const policy = policyOf(response);
    if (policy) arriving.set(response.tabId, policy);
  };
  browser.webRequest.onHeadersReceived.addListener(note, DOCUMENTS, ["responseHeaders"]);
  browser.webNavigation.onCommitted.addListener(({ tabId, frameId, url }) => {
    if (frameId !== 0) return;
    const policy = arriving.get(tabId);
    arriving.delete(tabId);
    if (policy) shown.set(tabId, policy);
    if (shown.get(tabId)?.origin !== URL.parse(url)?.origin) shown.delete(tabId);
  });
  browser.tabs.onRemoved.addListener((tabId) => {
    arriving.delete(tabId);
    shown.delete(tabId);
  });
}

/** Returns a judge for the popup's responses, in their order, which says whether it keeps its opener. */
export function openerJudge(openerTab: number, openerOrigin: string) {
  const top = shown.get(openerTab);
  const isForeignFrame = top !== undefined && top.origin !== openerOrigin;
  let last = isForeignFrame ? { origin: openerOrigin, value: NONE } : top;
  return (response: Response, isFirstLoad: boolean): boolean => {
    if (isForeignFrame && top.value === "same-origin") return false;
    const next = policyOf(response);
    if (!next) return true;
    // An opener whose response was not seen is taken to have the policy of its origin's other pages.
    const { origin, value } = last ?? (next.origin === openerOrigin ? next : { ...next, value: NONE });
    last = next;
    if (next.value === NONE) return value === NONE || (isFirstLoad && value.endsWith("allow-popups"));
    return next.value !== "noopener-allow-popups" && next.value === value && next.origin === origin;
  };
}

/** A 304 need not repeat the header. */
function policyOf({ url, statusCode, responseHeaders = [] }: Response): Policy | undefined {
  if (statusCode === 304) return;
  const { origin } = new URL(url);
  const header = responseHeaders.find(({ name }) => name.toLowerCase() === "cross-origin-opener-policy");
  return { origin, value: (SECURE_ORIGIN.test(origin) && VALUE.exec(header?.value ?? "")?.[1]) || NONE };
}

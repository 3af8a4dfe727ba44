// Hands Firefox's events to the wasm, which holds all state and makes every decision.
import init, { type Background, start } from "#build/bindings/background.js";
import { watchLoads } from "./early.ts";
import { forgetLender } from "./engine.ts";
import { runErrand } from "./errands.ts";
import { toJson } from "./json.ts";
import { watchOpenerPolicies } from "./opener-policy.ts";
import { adoptOpener, adoptPopup } from "./popups.ts";
import { adopt, emit, receiver } from "./ports.ts";
import { adoptRecorder, forgetTab, onNavigation } from "./recorders.ts";

const ready = init({ module_or_path: "background.wasm" }).then(start);
receiver.resolve(ready);
ready.then(listenToTabs);

const VIEWS = ["popup.html", "options.html"].map((page) => browser.runtime.getURL(page));

/** Not any page of the extension will do: a site can embed frame.html. */
function isOwnPage(sender?: browser.runtime.MessageSender): boolean {
  return sender?.id === browser.runtime.id && VIEWS.includes(sender.url?.replace(/[?#].*/, "") ?? "");
}

// Only listeners that are added at once wake a suspended background, or start it with Firefox.
browser.runtime.onStartup.addListener(() => {});

browser.runtime.onConnect.addListener((port) => {
  const { tab, frameId, documentId } = port.sender as browser.runtime.MessageSender & { documentId?: string };
  if (isOwnPage(port.sender)) emit({ ViewConnected: { port: adopt(port) } });
  else if (tab && port.name === "recorder") adoptRecorder(port);
  else if (tab && port.name === "popup") adoptPopup(port);
  else if (tab && port.name.startsWith("opener")) adoptOpener(port);
  else if (tab) {
    const from = { tabId: tab.id, frameId, incognito: tab.incognito, documentId };
    emit({ DocumentConnected: { port: adopt(port), ...from } });
    port.onDisconnect.addListener(() => forgetLender(port.sender ?? {}));
  }
});

browser.runtime.onMessage.addListener(({ intent, errand }, sender) => {
  if (errand) return runErrand(errand, sender);
  if (intent && isOwnPage(sender))
    return ready.then((background) => background.on_intent(toJson(intent))).then(JSON.parse);
});

function listenToTabs(background: Background): void {
  browser.webRequest.onAuthRequired.addListener(
    ({ tabId, frameId, type, url }) => {
      const isDocument = type === "main_frame" || type === "sub_frame";
      return background.on_challenge(tabId, frameId, isDocument ? url : undefined) ? { cancel: true } : {};
    },
    { urls: ["<all_urls>"] },
    ["blocking"],
  );
  browser.tabs.onRemoved.addListener((tab) => emit({ TabRemoved: tab }));
  browser.tabs.onRemoved.addListener(forgetTab);
  watchOpenerPolicies();
  watchLoads();
  const events = {
    BeforeNavigate: browser.webNavigation.onBeforeNavigate,
    Committed: browser.webNavigation.onCommitted,
    DomContentLoaded: browser.webNavigation.onDOMContentLoaded,
    Completed: browser.webNavigation.onCompleted,
    ErrorOccurred: browser.webNavigation.onErrorOccurred,
    ReferenceFragmentUpdated: browser.webNavigation.onReferenceFragmentUpdated,
    HistoryStateUpdated: browser.webNavigation.onHistoryStateUpdated,
  };
  for (const [on, event] of Object.entries(events)) {
    event.addListener((details: object) => emit({ Navigation: { on, ...details } }));
    event.addListener((details: { tabId: number; frameId: number }) => onNavigation(on, details));
  }
}

import { attendTab } from "./attend.ts";
import { listen } from "./listen.ts";
import { linkPopup } from "./popups.ts";

/** For a first load that never ends. */
const FIRST_LOAD_MS = 30_000;

export async function createTab(properties: {
  url: string;
  openerTabId?: number;
}): Promise<browser.tabs.Tab> {
  const { promise: tabId, resolve } = Promise.withResolvers<number>();
  linkPopup(properties.openerTabId, properties.url, tabId);
  const stop = () => {
    for (const undo of undoings.splice(0)) undo();
  };
  const timer = setTimeout(stop, FIRST_LOAD_MS);
  const undoings = [
    () => clearTimeout(timer),
    attendTab(tabId),
    listen(browser.webNavigation.onCompleted, async (load) => {
      if (load.tabId === (await tabId) && load.frameId === 0 && load.url !== "about:blank") stop();
    }),
  ];
  const created = browser.tabs.create(properties);
  resolve(
    created.then(
      ({ id }) => id ?? browser.tabs.TAB_ID_NONE,
      () => browser.tabs.TAB_ID_NONE,
    ),
  );
  return created;
}

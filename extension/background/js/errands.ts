// What a content script needs of the extension's files. The background hands them over, so that no page can
// load them. None of this concerns access.

export type Errand =
  | { kind: "engine" | "editor" }
  | { kind: "asset"; name: string }
  | { kind: "snapshot"; taken?: Blob }
  | { kind: "pause"; milliseconds: number };

/** Python's memory just after its start, which spares later widgets most of that. */
let snapshot: Blob | undefined;

const read = (name: string) => fetch(browser.runtime.getURL(`/${name}`));

export async function runErrand(errand: Errand, { tab, frameId = 0 }: browser.runtime.MessageSender) {
  switch (errand.kind) {
    case "engine":
      return (await read("content.wasm")).arrayBuffer();
    case "asset":
      return (await read(errand.name)).blob();
    case "pause":
      return new Promise((resolve) => setTimeout(resolve, errand.milliseconds));
    case "editor": {
      const target = { tabId: tab?.id ?? browser.tabs.TAB_ID_NONE, frameIds: [frameId] };
      await browser.scripting.executeScript({ target, files: ["editor.js"], injectImmediately: true });
      return;
    }
    case "snapshot":
      if (!errand.taken) return snapshot;
      // A copy, because the original may end with the tab's process.
      snapshot = new Blob([await errand.taken.arrayBuffer()]);
  }
}

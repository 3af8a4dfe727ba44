// What a content script needs of the extension's files. The background hands them over, so that no page can
// load them. None of this concerns access.
import type { World } from "./early.ts";
import { supplyEngine } from "./engine.ts";

export type Errand =
  | { kind: "engine"; mayBorrow: boolean }
  | { kind: "editor" | "webmcp.js" | "webmcp.wasm" }
  | { kind: "asset"; name: string }
  | { kind: "snapshot"; taken?: Blob }
  | { kind: "pause"; milliseconds: number };

/** Python's memory just after its start, which spares later widgets most of that. */
let snapshot: Blob | undefined;

const read = (name: string) => fetch(browser.runtime.getURL(`/${name}`));

export async function runErrand(errand: Errand, sender: browser.runtime.MessageSender) {
  const { tab, frameId = 0 } = sender;
  async function inject(file: string, world: World): Promise<void> {
    const target = { tabId: tab?.id ?? browser.tabs.TAB_ID_NONE, frameIds: [frameId] };
    await browser.scripting.executeScript({ target, files: [file], world, injectImmediately: true });
  }
  switch (errand.kind) {
    case "engine":
      return supplyEngine(sender, errand.mayBorrow);
    case "webmcp.wasm":
      return (await read(errand.kind)).arrayBuffer();
    case "asset":
      return (await read(errand.name)).blob();
    case "pause":
      return new Promise((resolve) => setTimeout(resolve, errand.milliseconds));
    case "editor":
      return inject("editor.js", "ISOLATED");
    case "webmcp.js":
      return inject(errand.kind, "MAIN");
    case "snapshot":
      if (!errand.taken) return snapshot;
      // A copy, because the original may end with the tab's process.
      snapshot = new Blob([await errand.taken.arrayBuffer()]);
  }
}

// The `persist` attribute: keeps a widget's editor and its saved edits the same.
import type { View } from "#bridge/widget/js/view.ts";
import { pageScriptsRan } from "../timing.ts";
import { fingerprint, inPageOrder, type Place, placeNow } from "./places.ts";
import { type Entry, entries, type Trouble, troubleOf } from "./store.ts";

/** `outdated`: the edits were made on other starter code. */
export type Remark = Trouble | "outdated";

const inPage = new Set<SavedEdits>();
const views = new WeakMap<Element, View>();
let otherTabs: BroadcastChannel | undefined;

function refresh(key: unknown, except?: SavedEdits): void {
  for (const edits of inPage) if (edits.key === key && edits !== except) edits.recall();
}

/** Made inside a method, the listener would keep that widget for as long as the channel. */
function listenToOtherTabs(): BroadcastChannel {
  const onmessage = ({ data }: MessageEvent) => refresh(data);
  return Object.assign(new BroadcastChannel("dombridge-edits"), { onmessage });
}

/** The parts of the address that tell one lesson from another, also under a router that uses `#/`. */
function thisPage(): string {
  const { pathname, search, hash } = location;
  return pathname.replace(/\/index\.html$/, "/") + search + (/^#\/[^?#]*/.exec(hash)?.[0] ?? "");
}

/** An address stands for its code, which may still be on its way. */
function printOf(host: Element & { code?: string }): number {
  return fingerprint((host.getAttribute("src") || (views.get(host)?.starter ?? host.code ?? "")).trim());
}

export class SavedEdits {
  readonly key: string;
  readonly #host: Element;
  readonly #view: View;
  readonly #remark: (remark?: Remark) => void;
  readonly #page = thisPage();
  /** The starter code of the last look for edits. */
  #starter?: string;
  /** It stays when a neighbour leaves, or this widget would take that one's edits. */
  #place?: Place;
  #recalled?: Promise<void>;
  /** Whether the editor has held the visitor's code. After that, code that the page sets stays. */
  #hasEdits = false;
  /** Set if the stored edits have never been read, so that nothing replaces them unseen. */
  #isUnread?: boolean;
  /** Counts the visitor's edits. Until `#saved` catches up, the editor has the only copy. */
  #edited = 0;
  #saved = 0;
  #isShowing = false;

  constructor(key: string, host: Element, view: View, remark: (remark?: Remark) => void) {
    this.key = key;
    this.#host = host;
    this.#view = view;
    views.set(host, view);
    this.#remark = remark;
  }

  /** Resolves once the editor has the edits that belong to its starter code. */
  async join(): Promise<void> {
    const wasAway = !inPage.has(this);
    if (wasAway) this.#place = undefined;
    inPage.add(this);
    otherTabs ??= listenToOtherTabs();
    const isNew = this.#starter !== this.#view.starter;
    this.#starter = this.#view.starter;
    // Until the page has been parsed, neighbours may be missing.
    if (isNew ? !this.#hasEdits : wasAway) this.#recalled = pageScriptsRan().then(() => this.recall());
    await this.#recalled;
  }

  leave(): void {
    inPage.delete(this);
  }

  async recall(): Promise<void> {
    const [edited, starter] = [this.#edited, this.#view.starter];
    let found: Entry[];
    try {
      found = await entries(this.key);
    } catch (cause) {
      this.#isUnread ??= true;
      return this.#remark(troubleOf(cause));
    }
    const isOvertaken = this.#edited !== edited || this.#saved !== edited || starter !== this.#view.starter;
    if (isOvertaken || !inPage.has(this)) return;
    const entry = this.#own(found, this.#where());
    this.#isUnread = false;
    this.#hasEdits ||= Boolean(entry);
    this.#remark(entry && entry.starter !== starter ? "outdated" : undefined);
    this.#isShowing = true;
    this.#view.field.value = entry?.code ?? starter;
    this.#isShowing = false;
  }

  /** Code that equals the starter code, as after Restore, drops the entry. */
  async save(): Promise<void> {
    if (this.#isShowing) return;
    const edit = ++this.#edited;
    this.#hasEdits = true;
    if (this.#isUnread) return;
    const entry = { ...this.#where(), code: this.#view.field.value };
    try {
      await entries(this.key, (found) => {
        const own = this.#own(found, entry);
        return found.filter((other) => other !== own).concat(entry.code === entry.starter ? [] : entry);
      });
    } catch (cause) {
      return this.#remark(troubleOf(cause));
    }
    this.#saved = edit;
    this.#remark();
    otherTabs?.postMessage(this.key);
    refresh(this.key, this);
  }

  /**
   * Without a key, the page and the starter code must both be the same. With one, either will do, so a teacher may
   * move a page or change its code.
   */
  #own(found: Entry[], { page, starter, layout, at }: Omit<Entry, "code">): Entry | undefined {
    const mine = found.filter((entry) => (this.key || entry.page === page) && placeNow(entry, layout) === at);
    const same = mine.find((entry) => entry.starter === starter);
    return same ?? (this.key ? mine.findLast((entry) => entry.page === page) : undefined);
  }

  #where(): Omit<Entry, "code"> {
    const place = this.#place?.layout[this.#place.at] === printOf(this.#host) ? this.#place : this.#arrange();
    return { page: this.#page, starter: this.#view.starter, ...place };
  }

  /** Gives this widget its place among those with its key, and the others theirs. Some may not have joined yet. */
  #arrange(): Place {
    const joined = [...inPage].filter((other) => other.key === this.key && other.#host.isConnected);
    const roots = new Set([document, this.#host.getRootNode() as ParentNode]);
    const found = [...roots].flatMap((root) => [...root.querySelectorAll("dombridge-python[persist]")]);
    const hosts = [...new Set([this.#host, ...joined.map((other) => other.#host), ...found])]
      .filter((host) => host === this.#host || host.getAttribute("persist") === this.key)
      .sort(inPageOrder);
    const layout = hosts.map(printOf);
    this.#place = { layout, at: hosts.indexOf(this.#host) };
    for (const other of joined) {
      const place = { layout, at: hosts.indexOf(other.#host) };
      if (!other.#place || place.at < 0 || JSON.stringify(place) === JSON.stringify(other.#place)) continue;
      other.#place = place;
      other.#recalled = other.recall();
    }
    return this.#place;
  }
}

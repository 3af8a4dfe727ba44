// The elements that carry dombridge's interface into a page, out of the way of its styles.
import { guardKeys } from "./keys.ts";
import { platform } from "./platform.ts";
import { followScheme } from "./scheme.ts";

const unshielded: Element[] = [];
let shield = (host: Element): unknown => unshielded.push(host);

/** The engine, which keeps tools away from shielded hosts, loads later than this module. */
export function shieldWith(protect: typeof shield): void {
  shield = protect;
  for (const host of unshielded.splice(0)) protect(host);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(label: string, part: string, onClick: (event: MouseEvent) => void): HTMLButtonElement {
  const made = element("button", { type: "button", part: `button ${part}`, class: part }, label);
  made.addEventListener("click", onClick);
  return made;
}

export function createHost(css: string, { closed = false, shielded = false } = {}) {
  // A name of our own escapes the page's rules for `div`, but a foreign page could define that name.
  const host = document.createElement(platform.foreign ? "div" : "dombridge-part");
  host.setAttribute("data-dombridge", "");
  if (shielded) shield(host);
  return { host, root: attachRoot(host, css, closed) };
}

const sheets = new Map<string, CSSStyleSheet>();

export function attachRoot(host: HTMLElement, css: string, closed = false): ShadowRoot {
  const root = host.attachShadow({ mode: closed || platform.foreign ? "closed" : "open" });
  guardKeys(root);
  followScheme(host, root);
  addStyles(root, css);
  return root;
}

/** Styles the shadow root that `node` is, or is in. A sheet that is `shared` is kept for other roots. */
export function addStyles(node: Node, css: string, shared = true): void {
  const root = node.getRootNode() as ShadowRoot;
  if (platform.foreign) {
    // Firefox exempts a content script's style element from the page's CSP, if it is filled this way.
    root.append(Object.assign(element("style"), { textContent: css }));
    return;
  }
  const sheet = sheets.get(css) ?? new CSSStyleSheet();
  if (!sheets.has(css)) sheet.replaceSync(css);
  if (shared) sheets.set(css, sheet);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}

const watched = new Map<Element, () => void>();
let observer: MutationObserver | undefined;

/** Made inside `whenRemoved`, this would keep the first host for as long as the observer. */
function notifyRemoved(): void {
  for (const [host, notify] of watched) if (!host.isConnected) notify();
}

/** Calls back once if `host` leaves the page. The result cancels that. */
export function whenRemoved(host: Element, removed: () => void): () => void {
  observer ??= new MutationObserver(notifyRemoved);
  for (const root of [document, host.getRootNode()])
    observer.observe(root, { childList: true, subtree: true });
  const unwatch = () => {
    watched.delete(host);
    if (!watched.size) observer?.disconnect();
  };
  watched.set(host, () => {
    unwatch();
    removed();
  });
  return unwatch;
}

/** Returns a function that puts the focus back where it is now. */
export function rememberFocus(): () => void {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return () => (focused as HTMLElement | null)?.focus?.({ preventScroll: true });
}

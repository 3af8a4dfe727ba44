/** It has no `url` if an address cannot stand for it, and an `opener` if the page would be its `window.opener`. */
export type NewTab = { url?: string; opener?: { view: Window; name: string } };
/** Where a scripted load cannot go by itself. */
export type Destination = "top" | NewTab;

/** Where this click or submit event would lead, if to such a place. */
export function destinationOf(event: Event, path: EventTarget[]): Destination | undefined {
  if (event.type === "submit")
    return formDestination(path[0] as HTMLFormElement, (event as SubmitEvent).submitter);
  const link = (path as Element[]).find((node) => node.nodeType === 1 && node.matches(":any-link"));
  if (!link || link.hasAttribute("download")) return;
  const href = link.getAttribute("href") ?? link.getAttribute("xlink:href") ?? "";
  return aim(link, link.getAttribute("target"), () => webAddress(href, link.baseURI));
}

export function formDestination(
  form: HTMLFormElement,
  submitter: HTMLElement | null,
): Destination | undefined {
  const setting = (name: string) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const method = setting("method")?.toLowerCase();
  if (method === "dialog") return;
  return aim(form, setting("target"), () => {
    const action = webAddress(setting("action") || form.ownerDocument.URL, form.baseURI);
    if (method === "post" || !action) return;
    const fields = new URLSearchParams();
    new FormData(form, submitter).forEach((value, name) => {
      fields.append(name, typeof value === "string" ? value : value.name);
    });
    return Object.assign(new URL(action), { search: fields.toString() }).href;
  });
}

function aim(
  element: Element,
  target: string | null,
  address: () => string | undefined,
): Destination | undefined {
  const { ownerDocument } = element;
  const name = target ?? ownerDocument.querySelector("base[target]")?.getAttribute("target") ?? "";
  const view = ownerDocument.defaultView ?? window;
  if (isForeignTop(view, name)) return "top";
  if (!opensNewTab(view, name)) return;
  const rel = element.getAttribute("rel") ?? "";
  const wantsOpener = !/^_blank$/i.test(name) || /\bopener\b/i.test(rel);
  return { url: address(), opener: wantsOpener ? openerOf(view, name, rel) : undefined };
}

/** `options` is a `rel` attribute, or the features of `window.open`. */
export function openerOf(view: Window, target: string, options: string): NewTab["opener"] {
  if (/\b(noopener|noreferrer)\b(?!\s*=\s*(0|no|false))/i.test(options)) return;
  return { view, name: /^_blank$/i.test(target) ? "" : target };
}

export function isForeignTop(view: Window, target: string): boolean {
  const isTop = /^_top$/i.test(target) || (/^_parent$/i.test(target) && view.parent === view.top);
  return isTop && !isReachable(view.top ?? view);
}

export function isReachable(view: Window): boolean {
  try {
    return Boolean(view.document);
  } catch {
    return false;
  }
}

export function opensNewTab(view: Window, target: string): boolean {
  if (/^(|_self|_parent|_top)$/i.test(target)) return false;
  return /^_blank$/i.test(target) || !hasFrameNamed(view.top ?? view, target);
}

function hasFrameNamed(view: Window, name: string): boolean {
  for (let index = 0; index < view.length; index++) if (hasFrameNamed(view[index], name)) return true;
  try {
    return view.name === name || view.document.querySelector(`iframe[name="${CSS.escape(name)}"]`) !== null;
  } catch {
    return false;
  }
}

export function webAddress(url: string, base: string): string | undefined {
  const address = URL.parse(url, base);
  return address && /^https?:$/.test(address.protocol) ? address.href : undefined;
}

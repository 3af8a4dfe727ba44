// Parses HTML with the browser's parser, in a document that loads and runs nothing.

import type { DOMPurify } from "dompurify";
import { HTML, SAMPLE } from "./native.ts";

const ROOTS: Record<string, string> = {
  "http://www.w3.org/2000/svg": "svg",
  "http://www.w3.org/1998/Math/MathML": "math",
};

type Policy = { createHTML(html: string): string };
type Sanitizing = Element & { setHTML(html: string, options: object): void };
/** Depth, namespace, name and attributes of an element. A text has no namespace, and its data as the name. */
type Piece = [number, string, string, [string, string][]];

let inert: Document | undefined;
let policy: Policy | undefined;
let purifier: DOMPurify | undefined;

export function hasSanitizer(): boolean {
  return "setHTML" in SAMPLE || purifier !== undefined;
}

export async function loadPurifier(): Promise<void> {
  purifier = (await import("dompurify")).default;
}

function trusted(html: string): string {
  const asGiven = { createHTML: (html: string) => html };
  try {
    policy ??= Reflect.get(globalThis, "trustedTypes")?.createPolicy("dombridge-html", asGiven);
  } catch {
    // The page lists other policies only. Its default policy may still take a string.
    policy = asGiven;
  }
  return (policy ?? asGiven).createHTML(html);
}

/** An element like the one that the markup is for, since `<tr>` or `<circle>` parse only in their place. */
function standIn(namespace: string, name: string): Element {
  inert ??= document.implementation.createHTMLDocument("");
  return inert.createElementNS(namespace, /^[a-z]\w*$/i.test(name) ? name : "div");
}

function contents(context: Element): Node {
  return context instanceof HTMLTemplateElement ? context.content : context;
}

/** Throws if the page's Trusted Types rules refuse. */
export function parseAsGiven(namespace: string, name: string, html: string): DocumentFragment {
  const context = standIn(namespace, name);
  context.innerHTML = trusted(html);
  const range = context.ownerDocument.createRange();
  range.selectNodeContents(contents(context));
  return range.extractContents();
}

/** The pieces that pass the browser's sanitizer or DOMPurify, and whether any did not. */
export function parseSanitized(namespace: string, name: string, html: string): [Piece[], boolean] {
  if (purifier) {
    const root = standIn(namespace in ROOTS ? namespace : HTML, ROOTS[namespace] ?? "div");
    root.append(parseAsGiven(namespace, name, html));
    const given = pieces(root);
    // The engine has finer rules of its own for these attributes, and for ids and names.
    const leftToTheEngine = { ADD_ATTR: ["contenteditable", "form", "target"], SANITIZE_DOM: false };
    purifier.sanitize(root, { ...leftToTheEngine, IN_PLACE: true, TRUSTED_TYPES_POLICY: null });
    const kept = pieces(root);
    return [kept, census(kept) < census(given)];
  }
  const context = standIn(namespace, name) as Sanitizing;
  context.setHTML(html, { sanitizer: {} });
  const kept = pieces(contents(context));
  try {
    // `setHTML` does not tell what it removed.
    return [kept, census(kept) < census(pieces(parseAsGiven(namespace, name, html)))];
  } catch {
    const suspect = /<(script|i?frame|object|embed|use|base)\b|[\s"'/]on[a-z]+\s*=|javascript:/i;
    return [kept, suspect.test(html)];
  }
}

function census(all: Piece[]): number {
  return all.reduce((sum, [, namespace, , attributes]) => sum + (namespace ? 1 + attributes.length : 0), 0);
}

/** A form's fields shadow the form's own properties by name, so these are read through another element. */
function inherited<Key extends keyof Element>(node: Node, key: Key): Element[Key] {
  return Reflect.get(SAMPLE, key, node);
}

function pieces(parent: Node, depth = 0, found: Piece[] = []): Piece[] {
  for (let node = inherited(parent, "firstChild"); node; node = inherited(node, "nextSibling")) {
    const type = inherited(node, "nodeType");
    if (type === SAMPLE.TEXT_NODE) found.push([depth, "", node.nodeValue ?? "", []]);
    if (type !== SAMPLE.ELEMENT_NODE) continue;
    const attributes = Array.from(inherited(node, "attributes"), (a): [string, string] => [a.name, a.value]);
    found.push([depth, inherited(node, "namespaceURI") ?? HTML, inherited(node, "localName"), attributes]);
    pieces(node, depth + 1, found);
  }
  return found;
}

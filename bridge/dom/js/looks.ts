// What a snapshot asks of every element. It avoids lookups on the element itself, which are slow in a content script.
import { getAttributeNames, HTML, localName, member, nodeType, SAMPLE, shared } from "./native.ts";

type Subject = Record<string, unknown>;

const computedStyle = getComputedStyle.bind(window);

const [display, visibility, opacity, cursor, overflow, contentVisibility, position] = [
  "display",
  "visibility",
  "opacity",
  "cursor",
  "overflow",
  "contentVisibility",
  "position",
].map((name) => shared(name, computedStyle(SAMPLE)));

/** The fields of `Look`, in one text, because each crossing into wasm costs as much as a question. */
export function look(element: Element): string {
  try {
    const style = computedStyle(element);
    const kind = display(style);
    const flags =
      (visibility(style) === "visible" ? "v" : "") +
      (opacity(style) === "0" ? "t" : "") +
      (cursor(style) === "pointer" ? "p" : "");
    const box = kind === "inline" ? "\n" : `${boxFlags(style)}\n${overflow(style)}`;
    return `${localName(element)}\n${kind}\n${flags}${box}\n${getAttributeNames(element)}`;
  } catch {
    return "";
  }
}

function boxFlags(style: CSSStyleDeclaration): string {
  const place = position(style);
  return (
    (contentVisibility(style) === "hidden" ? "h" : "") +
    (place === "fixed" || place === "absolute" ? "o" : "")
  );
}

const propertyValue = shared("getPropertyValue", computedStyle(SAMPLE));
const checkVisibility = shared("checkVisibility");

export const styleOf = (element: Element, name: string) => propertyValue(computedStyle(element), name);

export const hasBox = (element: Element) => Boolean(checkVisibility(element, { visibilityProperty: true }));

/** A content script sees what the page has put on a node only without its wrapper. */
export const unwrapped: (node: Subject) => Subject =
  Reflect.get(globalThis, "XPCNativeWrapper")?.unwrap ??
  ((node) => (node.wrappedJSObject as Subject) ?? node);

export function recordKeys(node: Subject): PropertyKey[] | undefined {
  const keys = Reflect.ownKeys(unwrapped(node));
  return keys.length > 0 ? keys : undefined;
}

const namespace = shared("namespaceURI");
const [onclick, onmousedown] = ["onclick", "onmousedown"].map((name) => shared(name));

export function hasPressHandler(node: Subject): boolean {
  const isHtml = nodeType(node) === 1 && namespace(node) === HTML;
  return Boolean(
    isHtml ? (onclick(node) ?? onmousedown(node)) : (member(node, "onclick") ?? member(node, "onmousedown")),
  );
}

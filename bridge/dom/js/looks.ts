// What a snapshot asks of every element. It avoids lookups on the element itself, which are slow in a content script.
import { getAttributeNames, HTML, localName, member, nodeType, SAMPLE, shared } from "./native.ts";

type Subject = Record<string, unknown>;

const computedStyle = getComputedStyle.bind(window);

const [display, visibility, opacity, cursor, overflow, contentVisibility, position, content] = [
  "display",
  "visibility",
  "opacity",
  "cursor",
  "overflow",
  "contentVisibility",
  "position",
  "content",
].map((name) => shared(name, computedStyle(SAMPLE)));

/** The fields of `Look`, in one text, because each crossing into wasm costs as much as a question. */
export function look(element: Element): string {
  const style = computedStyle(element);
  const kind = display(style);
  const flags =
    (visibility(style) === "visible" ? "v" : "") +
    (opacity(style) === "0" ? "t" : "") +
    (cursor(style) === "pointer" ? "p" : "");
  const box = kind === "inline" ? "\n" : `${boxFlags(style)}\n${overflow(style)}`;
  return `${localName(element)}\n${kind}\n${flags}${box}\n${getAttributeNames(element)}`;
}

function boxFlags(style: CSSStyleDeclaration): string {
  const place = position(style);
  return (
    (contentVisibility(style) === "hidden" ? "h" : "") +
    (place === "fixed" || place === "absolute" ? "o" : "")
  );
}

/** The values of `content` for `::before` and `::after`, a line each, if either is drawn. */
export function generatedContent(element: Element): string | undefined {
  const drawn = (pseudo: string) => {
    const style = computedStyle(element, pseudo);
    const value = content(style);
    const isShown = () =>
      display(style) !== "none" && visibility(style) === "visible" && opacity(style) !== "0";
    return value !== "none" && value !== "normal" && isShown() ? value : "";
  };
  const both = `${drawn("::before")}\n${drawn("::after")}`;
  return both === "\n" ? undefined : both;
}

/** A content script sees what the page has put on a node only without its wrapper. */
export const unwrapped: (node: Subject) => Subject =
  Reflect.get(globalThis, "XPCNativeWrapper")?.unwrap ??
  ((node) => (node.wrappedJSObject as Subject) ?? node);

const namespace = shared("namespaceURI");
const [onclick, onmousedown] = ["onclick", "onmousedown"].map((name) => shared(name));

export function hasPressHandler(node: Subject): boolean {
  const isHtml = nodeType(node) === 1 && namespace(node) === HTML;
  return Boolean(
    isHtml ? (onclick(node) ?? onmousedown(node)) : (member(node, "onclick") ?? member(node, "onmousedown")),
  );
}

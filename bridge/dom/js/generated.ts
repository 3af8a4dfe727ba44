// The text that CSS puts before and after an element. Asking for a pseudo-element's style takes several times as long
// as all else that a snapshot asks, so only elements that a rule may give words to are asked.
import { getRootNode, matches, member } from "./native.ts";

type Root = Document | ShadowRoot;

const WORDS = /"[^"]*[\p{L}\p{N}]|(attr|var)\(/u;
const PSEUDO = /::(before|after)\b/g;

const bySheet = new WeakMap<CSSStyleSheet, { count: number; selectors: string[] }>();
/** Good until the current script ends, after which the page may change its sheets. */
const byRoot = new Map<Root, string>();

function selectorsIn(rules: CSSRuleList, isNested = false): string[] {
  return Array.from(rules as Iterable<Partial<CSSStyleRule & CSSImportRule>>).flatMap((rule) => {
    const { selectorText, cssRules, styleSheet } = rule;
    if (styleSheet) return selectorsOf(styleSheet);
    const inner = cssRules?.length ? selectorsIn(cssRules, isNested || selectorText !== undefined) : [];
    const hosts = selectorText?.replace(PSEUDO, ":is(*)");
    if (!hosts || hosts === selectorText || !WORDS.test(rule.style?.content.replace(/url\(.*?\)/g, "") ?? ""))
      return inner;
    return [...inner, isNested ? "*" : hosts];
  });
}

function selectorsOf(sheet: CSSStyleSheet): string[] {
  try {
    const { cssRules } = sheet;
    const known = bySheet.get(sheet);
    if (known?.count === cssRules.length) return known.selectors;
    const selectors = selectorsIn(cssRules);
    bySheet.set(sheet, { count: cssRules.length, selectors });
    return selectors;
  } catch {
    // A sheet of another origin may keep its rules to itself.
    return [];
  }
}

export function mayHaveGeneratedWords(element: Element): boolean {
  const root = getRootNode(element) as Root;
  if (!byRoot.has(root)) {
    if (byRoot.size === 0) Promise.resolve().then(() => byRoot.clear());
    // Firefox shows a content script the adopted sheets only through the page's own view.
    const own = (root as { wrappedJSObject?: Root }).wrappedJSObject ?? root;
    const lists = [
      member(root as never, "styleSheets"),
      own.adoptedStyleSheets,
    ] as ArrayLike<CSSStyleSheet>[];
    const selectors = lists.flatMap((list) => Array.from(list ?? [])).flatMap(selectorsOf);
    byRoot.set(root, selectors.length > 0 ? `:is(${selectors})` : "");
  }
  const selector = byRoot.get(root);
  return Boolean(selector && matches(element, selector));
}

/** The values of `content` for `::before` and `::after`, a line each. */
export function generatedContent(element: Element): string {
  const drawn = (pseudo: string) => {
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    const isShown = () => style.display !== "none" && style.visibility === "visible" && style.opacity !== "0";
    return content !== "none" && isShown() ? content : "";
  };
  return `${drawn("::before")}\n${drawn("::after")}`;
}

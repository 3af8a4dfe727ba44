// The rules that mention `:hover`, and the changes to them that are to be taken back.
import { asThePageSees, viewOf } from "./transfer.ts";

type Root = Document | ShadowRoot;
type Group = { cssRules?: CSSRuleList; styleSheet?: CSSStyleSheet | null; selectorText?: string };

/** A rule with its selector, and what `&` means in that. */
type Found = { rule: Group; selector: string; parent: string };

const undo: Array<() => unknown> = [];

export function hoverRules(root: Root): Found[] {
  const found: Found[] = [];
  for (const sheet of [...Array.from(root.styleSheets), ...adoptedSheets(root)]) collect(sheet, "*", found);
  return found;
}

function collect(group: Group, parent: string, found: Found[]): void {
  for (const rule of rulesOf(group)) {
    const selector = rule.selectorText;
    if (selector?.includes(":hover")) found.push({ rule, selector, parent });
    if (!rule.cssRules?.length && (selector || !rule.styleSheet)) continue;
    collect(rule.styleSheet ?? rule, selector?.replaceAll("&", `:is(${parent})`) ?? parent, found);
  }
}

function rulesOf(group: Group): Array<Group & CSSRule> {
  try {
    return Array.from(group.cssRules ?? []);
  } catch {
    // A sheet from another origin.
    return [];
  }
}

/** All instances of a component share its sheets, so a shadow root gets copies, each right behind its original. */
function adoptedSheets(root: Root): CSSStyleSheet[] {
  const adopted = asThePageSees(root).adoptedStyleSheets;
  const sheets = Array.from({ length: adopted.length }, (_, index) => adopted[index]);
  if (root.nodeType === 9) return sheets;
  return sheets.flatMap((sheet) => {
    const text = rulesOf(sheet).map((rule) => rule.cssText);
    if (sheet.disabled || !text.some((rule) => rule.includes(":hover"))) return [];
    const copy = new (viewOf(root).CSSStyleSheet)({ media: sheet.media.mediaText });
    copy.replaceSync(text.join("\n"));
    adopted.splice(adopted.indexOf(sheet) + 1, 0, copy);
    undo.push(() => adopted.includes(copy) && adopted.splice(adopted.indexOf(copy), 1));
    return [copy];
  });
}

export function setSelector({ rule, selector }: Found, widened: string): void {
  rule.selectorText = widened;
  const set = rule.selectorText;
  undo.push(() => rule.selectorText === set && Reflect.set(rule, "selectorText", selector));
}

export function restoreRules(): void {
  for (const step of undo.splice(0)) {
    try {
      step();
    } catch {
      // The frame has gone, and its sheets with it.
    }
  }
}

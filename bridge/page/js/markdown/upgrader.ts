// Keeps widgets in step with a page's Python blocks, as these come, change and go.
import { hydrated, isManaged } from "./hydration.ts";
import { annotationsIn, type Block, holdsCode, readBlock } from "./markup.ts";
import { checkRights, type Defaults, fromData, fromLines, Mistake, settle, tightened } from "./options.ts";
import {
  BLOCK,
  MADE,
  type Placed,
  placeAnnotations,
  placeMistake,
  placeRole,
  placeWidget,
} from "./placing.ts";

/** Code may write what it likes into a sandbox, and the engine marks a block that sanitized code wrote elsewhere. */
const UNTRUSTED = "[data-mcp-sandbox], [data-dombridge-written]";
const LEFT_ALONE = `${UNTRUSTED}, dombridge-python, [data-dombridge], [${MADE}], .no-run, .no_run,
  [contenteditable]:not([contenteditable=false]), [role=tooltip]`;

interface Upgraded extends Placed {
  text: string;
  /** A page may upgrade a tree before it inserts it. */
  wasConnected: boolean;
}

const upgraded = new Map<HTMLElement, Upgraded>();
const observer = new MutationObserver(notice);
/** Read once, because a router may replace the head. */
const script = ownTag();
const tag = { ...script?.dataset };
let defaults: () => Defaults;
let takesLaterBlocks = false;

function ownTag(): HTMLElement | null {
  const find = (selector: string) => document.querySelector<HTMLElement>(selector);
  return find("script[data-upgrade]") ?? find('script[src*="dombridge.js"]');
}

export async function upgradeWithin(
  root: ParentNode,
  later: boolean,
  pageDefaults: () => Defaults,
): Promise<void> {
  defaults = pageDefaults;
  takesLaterBlocks ||= later;
  const tree = root.getRootNode();
  for (const watched of tree instanceof ShadowRoot ? [document, tree] : [document])
    observer.observe(watched, { childList: true, characterData: true, subtree: true });
  await update(presIn(root));
}

function presIn(node: Node): HTMLElement[] {
  if (node.nodeName === "PRE") return [node as HTMLElement];
  return [...((node as Partial<ParentNode>).querySelectorAll?.("pre") ?? [])];
}

function notice(records: MutationRecord[]): void {
  const touched = new Set<HTMLElement>();
  for (const { target, addedNodes } of records) {
    const around = (
      target.nodeType === Node.ELEMENT_NODE ? (target as Element) : target.parentElement
    )?.closest("pre");
    for (const pre of around ? [around] : [...addedNodes].flatMap(presIn))
      if (takesLaterBlocks || upgraded.has(pre)) touched.add(pre);
  }
  update([...touched]);
}

async function update(pres: HTMLElement[]): Promise<void> {
  await hydrated(pres);
  const due = new Set(pres);
  for (const pre of pres) if (hasChanged(pre)) forget(pre);
  for (const [pre, entry] of upgraded) {
    entry.wasConnected ||= pre.isConnected;
    if (!entry.wasConnected || (pre.isConnected && entry.node.isConnected)) continue;
    forget(pre);
    // A framework drops nodes that it does not know, and a role goes with a widget that is made anew.
    if (pre.isConnected && (isManaged(pre) || entry.node.getAttribute(MADE) === "role")) due.add(pre);
  }
  for (const pre of [...due].sort((a, b) => (precedes(a, b) ? -1 : 1))) {
    if (!upgraded.has(pre)) upgradeOne(pre);
    const node = upgraded.get(pre)?.node;
    if (node?.localName === "dombridge-python") placeAnnotations(node, annotationsIn(pre));
  }
}

/** A router may keep the elements of a block and put another page's code into them. */
function hasChanged(pre: HTMLElement): boolean {
  const known = upgraded.get(pre)?.text;
  return known !== undefined && !isWithin(pre, UNTRUSTED) && known !== readBlock(pre).text;
}

function forget(pre: HTMLElement): void {
  upgraded.get(pre)?.undo();
  upgraded.delete(pre);
}

const precedes = (a: Node, b: Node) =>
  Boolean(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);

function isWithin(element: Element, selector: string): boolean {
  const root = element.getRootNode();
  return Boolean(element.closest(selector)) || (root instanceof ShadowRoot && isWithin(root.host, selector));
}

function upgradeOne(pre: HTMLElement): void {
  // A block that is marked and not known here is a copy, as in a router's cache, and came with its widget.
  if (!pre.parentNode || !holdsCode(pre) || isWithin(pre, `${LEFT_ALONE}, [${BLOCK}]`)) return;
  if (pre.querySelector(`${UNTRUSTED}, code.no-run, code.no_run`)) return;
  const block = readBlock(pre);
  let placed: Placed | undefined;
  try {
    placed = place(block, pre);
  } catch (cause) {
    if (!(cause instanceof Mistake)) throw cause;
    placed = placeMistake(block, cause.message);
  }
  if (placed) upgraded.set(pre, { ...placed, text: block.text, wasConnected: pre.isConnected });
}

function place(block: Block, pre: HTMLElement): Placed | undefined {
  const { given, code } = fromLines(block.text);
  const data = Object.assign({}, ...block.layers.map((layer) => layer.dataset));
  // A hint is prose, so it may be in any language.
  if (!block.isPython && (given.role ?? data.role) !== "hint") return;
  const shared = fromData(tag);
  const wanted = settle({ ...fromData(data), ...given }, shared, defaults());
  if (!wanted) return;
  if (wanted.role === "code") {
    const tighter = tightened(wanted.attributes.mode ?? defaults().mode, [script, ...block.layers]);
    return placeWidget(block, pre, code, { ...wanted.attributes, ...tighter });
  }

  const widget = widgetBefore(pre);
  if (!widget) throw new Mistake(`this ${wanted.role} block has no widget before it; put it after its code`);
  const { mode = "loose", allow } = defaults();
  const rights = { mode: widget.getAttribute("mode") ?? mode, allow: widget.getAttribute("allow") ?? allow };
  const most = { ...defaults(), ...shared };
  checkRights(rights, { ...most, ...tightened(most.mode, [script]) });
  return placeRole(block, widget, wanted.role, code);
}

/** There is none if a block with a mistake lies between, as that may be the one that was meant. */
function widgetBefore(pre: HTMLElement): Element | undefined {
  const all = (pre.getRootNode() as ParentNode & Node).querySelectorAll(
    `dombridge-python, [${MADE}=mistake]`,
  );
  const last = [...all].findLast((other) => precedes(other, pre) && !isWithin(other, UNTRUSTED));
  return last?.localName === "dombridge-python" ? last : undefined;
}

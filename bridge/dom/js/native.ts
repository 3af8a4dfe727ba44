type Members = Record<PropertyKey, unknown>;

export const HTML = "http://www.w3.org/1999/xhtml";

/** A property, but never the field, form or image that a form or a document offers under that name. */
export function member(object: Members, name: string): unknown {
  const kind = object[Symbol.toStringTag];
  if (kind !== "HTMLFormElement" && kind !== "HTMLDocument") return object[name];
  const prototype = Object.getPrototypeOf(object);
  if (name in prototype) return Reflect.get(prototype, name, object);
  // Libraries keep data of their own on both.
  const fields: HTMLFormControlsCollection | undefined = Reflect.get(prototype, "elements", object);
  return fields?.namedItem(name) ? undefined : object[name];
}

const getter = (name: string) => (node: Members) => member(node, name);

const method =
  (name: string) =>
  (node: Members, ...values: unknown[]): unknown =>
    Reflect.apply(member(node, name) as () => unknown, node, values);

/** Not the globals `Node` and `Element`, which a page may have taken for classes of its own. */
export const SAMPLE = method("createElementNS")(document as unknown as Members, HTML, "div") as HTMLElement;

/**
 * A getter or method that `sample` inherits, as a function of its object. In a content script that is several times
 * faster than asking each node, whose wrapper would look the member up anew.
 */
export function shared(name: string, sample: object = SAMPLE): (...values: unknown[]) => unknown {
  for (let owner = Object.getPrototypeOf(sample); owner; owner = Object.getPrototypeOf(owner)) {
    const { get, value } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    if (get || typeof value === "function") return Function.prototype.call.bind(get ?? value);
  }
  return (object) => (object as Members)[name];
}

function ofElementOrRoot(name: string) {
  const [ofElement, ofRoot] = [shared(name), method(name)];
  return (node: Members, value: string) => (nodeType(node) === 1 ? ofElement : ofRoot)(node, value);
}

export const localName = shared("localName");
export const nodeType = shared("nodeType");
export const nodeValue = shared("nodeValue");
export const namespaceURI = getter("namespaceURI");
export const baseURI = shared("baseURI");
export const textContent = shared("textContent");
export const isConnected = shared("isConnected");
export const ownerDocument = shared("ownerDocument");
export const parentNode = shared("parentNode");
export const firstChild = shared("firstChild");
export const lastChild = shared("lastChild");
export const nextSibling = shared("nextSibling");
export const previousSibling = shared("previousSibling");
export const firstElementChild = shared("firstElementChild");
export const nextElementSibling = shared("nextElementSibling");
export const childNodes = shared("childNodes");
export const shadowRoot = shared("shadowRoot");
export const openOrClosedShadowRoot =
  "openOrClosedShadowRoot" in SAMPLE ? shared("openOrClosedShadowRoot") : () => null;
export const assignedSlot = getter("assignedSlot");
export const classList = getter("classList");
export const clientWidth = shared("clientWidth");
export const clientHeight = shared("clientHeight");
export const scrollWidth = shared("scrollWidth");
export const scrollHeight = shared("scrollHeight");
export const title = getter("title");
export const hidden = getter("hidden");
export const body = getter("body");
export const documentElement = getter("documentElement");
export const activeElement = shared("activeElement", document);
export const defaultView = shared("defaultView", document);

export const getRootNode = shared("getRootNode");
export const contains = shared("contains");
export const matches = shared("matches");
export const closest = shared("closest");
export const querySelector = ofElementOrRoot("querySelector");
export const querySelectorAll = ofElementOrRoot("querySelectorAll");
export const getAttributeNames = shared("getAttributeNames");
export const hasAttribute = shared("hasAttribute");
export const getAttribute = shared("getAttribute");
export const setAttribute = method("setAttribute");
export const removeAttribute = method("removeAttribute");
export const getBoundingClientRect = shared("getBoundingClientRect");
export const getClientRects = shared("getClientRects");
export const hasFocus = shared("hasFocus", document);
export const appendChild = method("appendChild");
export const insertBefore = method("insertBefore");
export const removeChild = method("removeChild");

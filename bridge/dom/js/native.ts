type Members = Record<PropertyKey, unknown>;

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

/**
 * For a member of all nodes or all elements. In a content script this is several times faster than asking the
 * node, whose wrapper would look the member up anew.
 */
export function shared(
  { prototype }: { prototype: object },
  name: string,
): (...values: unknown[]) => unknown {
  const { get, value } = Object.getOwnPropertyDescriptor(prototype, name) ?? {};
  return get || value ? Function.prototype.call.bind(get ?? value) : () => undefined;
}

export const localName = shared(Element, "localName");
export const nodeType = shared(Node, "nodeType");
export const nodeValue = shared(Node, "nodeValue");
export const namespaceURI = getter("namespaceURI");
export const baseURI = shared(Node, "baseURI");
export const textContent = shared(Node, "textContent");
export const isConnected = shared(Node, "isConnected");
export const ownerDocument = shared(Node, "ownerDocument");
export const parentNode = shared(Node, "parentNode");
export const firstChild = shared(Node, "firstChild");
export const lastChild = shared(Node, "lastChild");
export const nextSibling = shared(Node, "nextSibling");
export const previousSibling = shared(Node, "previousSibling");
export const firstElementChild = shared(Element, "firstElementChild");
export const nextElementSibling = shared(Element, "nextElementSibling");
export const childNodes = shared(Node, "childNodes");
export const shadowRoot = shared(Element, "shadowRoot");
export const openOrClosedShadowRoot = shared(Element, "openOrClosedShadowRoot");
export const assignedSlot = getter("assignedSlot");
export const classList = getter("classList");
export const clientWidth = getter("clientWidth");
export const clientHeight = getter("clientHeight");
export const scrollWidth = getter("scrollWidth");
export const scrollHeight = getter("scrollHeight");
export const title = getter("title");
export const hidden = getter("hidden");
export const body = getter("body");
export const documentElement = getter("documentElement");
export const activeElement = getter("activeElement");
export const defaultView = getter("defaultView");

export const getRootNode = shared(Node, "getRootNode");
export const contains = shared(Node, "contains");
export const matches = shared(Element, "matches");
export const closest = shared(Element, "closest");
export const querySelector = method("querySelector");
export const querySelectorAll = method("querySelectorAll");
export const getAttributeNames = shared(Element, "getAttributeNames");
export const hasAttribute = shared(Element, "hasAttribute");
export const getAttribute = shared(Element, "getAttribute");
export const setAttribute = method("setAttribute");
export const removeAttribute = method("removeAttribute");
export const getBoundingClientRect = method("getBoundingClientRect");
export const getClientRects = method("getClientRects");
export const appendChild = method("appendChild");
export const insertBefore = method("insertBefore");
export const removeChild = method("removeChild");

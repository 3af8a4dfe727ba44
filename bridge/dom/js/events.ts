import { defaultView, ownerDocument, shared } from "./native.ts";

type Classes = Record<string, new (kind: string, init: UIEventInit) => Event>;

const dispatchEvent = shared("dispatchEvent");

/** In one go, because the crossings from wasm would cost more than the event. It adds to `init`. */
export function dispatch(
  target: Element,
  className: string,
  kind: string,
  init: UIEventInit,
  bubbles: boolean,
  cancelable: boolean,
  composed: boolean,
): unknown {
  const view = defaultView(ownerDocument(target));
  Object.assign(init, { bubbles, cancelable, composed, view });
  return dispatchEvent(target, new (view as Classes)[className](kind, init));
}

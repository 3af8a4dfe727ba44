// Methods that work only after a person's input. For the length of an action, these stand in for them.
import { contains, matches } from "./native.ts";
import { asThePageSees, viewOf } from "./transfer.ts";

type Method = (this: HTMLInputElement, ...values: unknown[]) => unknown;
type StandIn = (self: HTMLInputElement, proceed: () => unknown, values: unknown[]) => unknown;

/** What the page has asked for so far. `end` gives it its own methods back. */
export type Asked = { element?: Element; isWithoutInput?: boolean; end(): void };

/** Only a content script has it, and needs it to make a function that the page may call. */
const exportFunction: ((method: Method, view: Window) => unknown) | undefined =
  "wrappedJSObject" in window ? Reflect.get(globalThis, "exportFunction") : undefined;

function standIn(view: Window, owner: object | undefined, name: string, instead: StandIn): () => void {
  const holder = asThePageSees(owner ?? {});
  const [original, wasOwn] = [Reflect.get(holder, name), Object.hasOwn(holder, name)];
  if (typeof original !== "function") return () => {};
  let isActive = true;
  const method: Method = function (...values) {
    const proceed = () => Reflect.apply(original, this, values);
    return isActive ? instead(this, proceed, values) : proceed();
  };
  Reflect.set(holder, name, exportFunction?.(method, view) ?? method);
  const installed = Reflect.get(holder, name);
  return () => {
    isActive = false;
    if (Reflect.get(holder, name) !== installed) return;
    if (wasOwn) Reflect.set(holder, name, original);
    else Reflect.deleteProperty(holder, name);
  };
}

/** A browser lets an element capture only a real pointer: Firefox throws, and Chromium does nothing. */
export function grantCapture(near: Element, pointer: number): Asked {
  const view = viewOf(near);
  const forPointer = (name: string, act: (self: Element) => unknown) =>
    standIn(view, view.Element?.prototype, name, (self, proceed, [id]) =>
      id === pointer ? act(self) : proceed(),
    );
  const undo = [
    forPointer("setPointerCapture", (self) => {
      asked.element = self;
    }),
    forPointer("releasePointerCapture", (self) => {
      if (asked.element === self) asked.element = undefined;
    }),
    forPointer("hasPointerCapture", (self) => asked.element === self),
  ];
  const asked: Asked = { end: () => undo.map((each) => each()) };
  return asked;
}

/** Notes the file input whose picker the page opens. With `files` to answer with, no picker opens. */
export function notePickers(near: Element, files?: File[]): Asked {
  const view = viewOf(near);
  const isPicker = (input: HTMLInputElement) => input?.localName === "input" && input.type === "file";
  const onClick = (event: Event) => {
    const input = event.composedPath()[0] as HTMLInputElement;
    if (event.isTrusted || !isPicker(input)) return;
    asked.element = input;
    if (files) event.preventDefault();
  };
  const listen = (target: EventTarget) => {
    target.addEventListener("click", onClick, true);
    return () => target.removeEventListener("click", onClick, true);
  };
  // The window does not see the click of an input that is in no document, or in a closed shadow root.
  const listenFirst: StandIn = (self, proceed) => {
    if (isPicker(self)) undo.push(listen(self));
    return proceed();
  };
  const inputs = view.HTMLInputElement?.prototype;
  const undo = [
    listen(view),
    standIn(view, inputs, "click", listenFirst),
    standIn(view, inputs, "dispatchEvent", listenFirst),
    standIn(view, inputs, "showPicker", (self, proceed) => {
      if (!isPicker(self)) return proceed();
      asked.element = self;
      return files ? undefined : proceed();
    }),
    // Firefox has no such function, so there it is the page's own, which works through an input.
    standIn(view, exportFunction ? undefined : view, "showOpenFilePicker", (_, proceed) => {
      asked.isWithoutInput = true;
      const handle = (file: File) => ({ kind: "file", name: file.name, getFile: async () => file });
      return files ? Promise.resolve(files.map(handle)) : proceed();
    }),
  ];
  const asked: Asked = { end: () => undo.map((each) => each()) };
  return asked;
}

/** Without the system's focus nothing matches `:focus`, by which apps tell where a shortcut applies. */
export function matchFocus(focused: Element): Asked {
  const view = viewOf(focused);
  const test = (element: unknown, selector: unknown, answer: unknown) => {
    if (typeof selector !== "string" || !selector.includes(":focus")) return answer;
    const [own, within] = [element === focused, contains(element, focused)];
    return matches(
      element,
      selector.replace(/(?<!\\):focus(-visible|(-within))?(?![\w-])/g, (pseudo, _, isWithin) =>
        isWithin && within ? ":is(:scope,:has(:scope))" : !isWithin && own ? ":scope" : pseudo,
      ),
    );
  };
  const elements = view.Element?.prototype;
  const undo = [
    // Lumino keeps the browser's function from the start, and reaches it through `call`.
    standIn(view, asThePageSees(elements ?? {}).matches, "call", (_, proceed, [element, selector]) =>
      test(element, selector, proceed()),
    ),
    standIn(view, elements, "matches", (self, proceed, [selector]) => test(self, selector, proceed())),
  ];
  return { end: () => undo.map((each) => each()) };
}

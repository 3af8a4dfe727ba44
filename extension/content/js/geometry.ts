export function frameId(frame: Element | Window): number {
  try {
    return browser.runtime.getFrameId(frame);
  } catch {
    return -1;
  }
}

/** The element, the whole page or the viewport, as x, y, width and height on the page. */
export function measure(element: Element | undefined, fullPage: boolean): Float64Array {
  if (!element) {
    const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
    const left = Math.min(0, (window as Window & { scrollMinX?: number }).scrollMinX ?? 0);
    return fullPage
      ? Float64Array.of(left, 0, scrollWidth, Math.max(scrollHeight, innerHeight))
      : Float64Array.of(scrollX, scrollY, innerWidth, innerHeight);
  }
  let { x, y, width, height } = element.getBoundingClientRect();
  let frame = element.ownerDocument.defaultView?.frameElement;
  for (; frame; frame = frame.ownerDocument.defaultView?.frameElement) {
    const box = frame.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    x += box.x + frame.clientLeft + Number.parseFloat(paddingLeft);
    y += box.y + frame.clientTop + Number.parseFloat(paddingTop);
  }
  return Float64Array.of(x + scrollX, y + scrollY, width, height);
}

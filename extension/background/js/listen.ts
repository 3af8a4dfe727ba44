type Event<Listener, Rest extends unknown[]> = {
  addListener(listener: Listener, ...rest: Rest): void;
  removeListener(listener: Listener): void;
};

/** Adds a listener, and returns the undoing. */
export function listen<Listener extends (...args: never[]) => unknown, Rest extends unknown[]>(
  event: Event<Listener, Rest>,
  listener: NoInfer<Listener>,
  ...rest: NoInfer<Rest>
): () => void {
  // Firefox takes a function only once, even with another filter.
  const own = listener.bind(undefined) as Listener;
  event.addListener(own, ...rest);
  return () => event.removeListener(own);
}

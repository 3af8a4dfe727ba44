const waiting = new Map<number, () => void>();
let last = 0;
let channel: MessageChannel | undefined;

/** Also wakes the earlier ones, so that a message which was lost holds nothing up for good. */
function wake({ data: turn }: MessageEvent<number>): void {
  for (const [number, resolve] of waiting) if (number <= turn && waiting.delete(number)) resolve();
}

/** A timer would do, but a background tab throttles it. */
export function nextTask(): Promise<void> {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= wake;
  channel.port2.postMessage(++last);
  return new Promise((resolve) => waiting.set(last, resolve));
}

/** A page may have taken the name for a variable of its own. */
const clock = typeof performance?.now === "function" ? performance : Date;

export const now = (): number => clock.now();

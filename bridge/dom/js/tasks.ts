const waiting: Array<() => void> = [];
let channel: MessageChannel | undefined;

/** A timer would do, but a background tab throttles it. */
export function nextTask(): Promise<void> {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => waiting.shift()?.();
  }
  channel.port2.postMessage(null);
  return new Promise((resolve) => waiting.push(resolve));
}

// Gives a content script the engine, or tells it where a frame beside it lends one.

/** Without `bytes`, the engine is to be asked for on `channel`. With both, it is to be offered there. */
export type Supply = { bytes?: ArrayBuffer; channel?: string };
type Sender = browser.runtime.MessageSender & { origin?: string };

/**
 * For each origin in a tab, the lender and the name of its `BroadcastChannel`. What comes over that runs as the content
 * script, so the name is a secret: no API tells a page which channels are open.
 */
const lenders = new Map<string, { frameId: number; channel: string }>();

const keyOf = ({ tab, origin }: Sender) => `${tab?.id} ${origin}`;

/** Call this when a document's port closes. */
export function forgetLender(sender: Sender): void {
  if (lenders.get(keyOf(sender))?.frameId === sender.frameId) lenders.delete(keyOf(sender));
}

export async function supplyEngine(sender: Sender, mayBorrow: boolean): Promise<Supply> {
  const { frameId, origin = "null" } = sender;
  let channel: string | undefined;
  if (frameId && origin !== "null") {
    const lender = lenders.get(keyOf(sender));
    if (lender && mayBorrow) return { channel: lender.channel };
    channel = crypto.randomUUID();
    lenders.set(keyOf(sender), { frameId, channel });
  }
  return { bytes: await (await fetch(browser.runtime.getURL("/content.wasm"))).arrayBuffer(), channel };
}

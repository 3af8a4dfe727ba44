/** Has the content script in that frame open its port. */
export async function inject(tabId: number, frameId: number): Promise<void> {
  const where = { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
  for (const script of [
    { files: ["content.js"] },
    { func: () => globalThis.dombridgeJoin?.() as undefined },
  ]) {
    const [result] = await browser.scripting.executeScript({ ...where, ...script });
    if (!result || result.error) throw result?.error ?? new Error("Firefox ran no script there");
  }
}

type Injected = { result?: unknown; error?: unknown };

export async function runUserScript(injection: object): Promise<Injected | undefined> {
  const userScripts = browser.userScripts as unknown as { execute(injection: object): Promise<Injected[]> };
  const [injected] = await userScripts.execute(injection);
  // JSON would drop the `error` of a script that has thrown `undefined`.
  if (injected && "error" in injected) injected.error ??= String(injected.error);
  return injected;
}

type Script = { files: string[] } | { func: (...args: never[]) => unknown; args?: unknown[] };

/** Runs the scripts in that frame one after the other, and gives the result of the last. */
async function run(tabId: number, frameId: number, ...scripts: Script[]): Promise<unknown> {
  const where = { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
  let value: unknown;
  for (const script of scripts) {
    const [result] = await browser.scripting.executeScript({ ...where, ...(script as object) });
    if (!result || result.error) throw result?.error ?? new Error("Firefox ran no script there");
    value = result.result;
  }
  return value;
}

/** Has the content script in that frame open its port. */
export function inject(tab: number, frame: number): Promise<unknown> {
  return run(tab, frame, { files: ["content.js"] }, { func: () => globalThis.dombridgeJoin?.() });
}

export function ping(tab: number): Promise<unknown> {
  return run(tab, 0, { func: () => {} });
}

export async function objectsToLeaving(tab: number, frame: number, hasInput: boolean, until: number) {
  // Most frames have never been touched, and are spared the rest.
  if (!hasInput && !(await run(tab, frame, { func: () => navigator.userActivation.hasBeenActive })))
    return false;
  const func = (until: number) => Date.now() < until && globalThis.dombridgeUnsaved.objectsToLeaving(window);
  return run(tab, frame, { files: ["unsaved.js"] }, { func, args: [until] });
}

export function waiveObjection(tab: number, frame: number): Promise<unknown> {
  return run(tab, frame, { func: () => globalThis.dombridgeUnsaved.waiveObjection(window) });
}

type Injected = { result?: unknown; error?: unknown };

export async function runUserScript(injection: object): Promise<Injected | undefined> {
  const userScripts = browser.userScripts as unknown as { execute(injection: object): Promise<Injected[]> };
  const [injected] = await userScripts.execute(injection);
  // JSON would drop the `error` of a script that has thrown `undefined`.
  if (injected && "error" in injected) injected.error ??= String(injected.error);
  return injected;
}

// The views only render the background's state and send it intents.
import { useEffect, useState } from "preact/hooks";
import type { Inspection as AnyInspection, HostStatus, Intent, Node, Overview } from "./messages.ts";

export type * from "./messages.ts";
export type { AccessRecord as Access, GrantMode as Mode, Overview as State } from "./messages.ts";
export type Endpoint = Extract<HostStatus, { state: "listening" }>;
export type Group = Extract<Node, { children: unknown }>;
/** The root of a tree is always a group. */
export type Inspection = Omit<AnyInspection, "tree"> & { tree?: Group };

/** Rejects with a sentence for the user. */
export async function send<T = null>(intent: Intent): Promise<T> {
  const { Ok, Err } = await browser.runtime.sendMessage({ intent });
  if (Err !== undefined) throw new Error(Err);
  return Ok;
}

export function useBackground(): Overview | undefined {
  const [state, setState] = useState<Overview>();
  useEffect(() => {
    // Firefox suspends an idle background. Connecting again wakes it.
    (function connect() {
      const port = browser.runtime.connect({ name: "view" });
      port.onMessage.addListener((json) => setState(JSON.parse(String(json))));
      port.onDisconnect.addListener(() => setTimeout(connect, 200));
    })();
  }, []);
  return state;
}

/** The background's answer to the latest `question`. It is asked again whenever `occasion` changes. */
export function useAnswer<T>(question: Intent, occasion?: unknown): T | undefined {
  const [answer, setAnswer] = useState<T>();
  const json = JSON.stringify(question);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the answer can change though the question has not
  useEffect(() => {
    let isCurrent = true;
    send<T>(JSON.parse(json))
      .catch(() => undefined)
      .then((next) => isCurrent && setAnswer(next));
    return () => {
      isCurrent = false;
    };
  }, [json, occasion]);
  return answer;
}

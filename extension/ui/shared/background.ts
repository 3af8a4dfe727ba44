// The views only render the background's state and send it intents.
import { useEffect, useState } from "preact/hooks";

export type Capability = "READ" | "INTERACT" | "WRITE" | "SCRIPT" | "SCREENSHOT";
export type Lifetime = "once" | "document" | "tab_session" | "persistent";
export type Mode = "loose" | "strict";

export interface Terms {
  capabilities: Capability[];
  lifetime: Lifetime;
  mode: Mode;
}

/** A grant or a request. */
export interface Access extends Terms {
  id: string;
  clientId: string;
  tabId?: number;
  origin?: string;
  frame?: boolean;
  /** Of the rule behind a persistent grant. */
  name?: string;
  /** That rule is one that the user cannot revoke. */
  managed?: boolean;
  /** The address that the client wants to open in a new tab. */
  open?: string;
  reason?: string;
}

export interface Rule {
  id: string;
  name: string;
  enabled: boolean;
  expression: string;
  capabilities: Capability[];
  mode: Mode;
  client?: string;
}

export interface Endpoint {
  url: string;
  token: string;
  executable: string;
}

export type Host =
  | { state: "stopped" | "starting" }
  | { state: "failed"; reason: string }
  | ({ state: "listening" } & Endpoint);

/** A stored value that could not be read, and was set aside. */
export interface Unread {
  id: string;
  key: "rules" | "audit";
  reason: string;
}

export interface State {
  host: Host;
  problem: string | null;
  unread: Unread[];
  requests: Access[];
  grants: Access[];
  builtInRule: Rule;
  rules: Rule[];
  managedRules: Rule[];
}

export type Operator = "AND" | "OR" | "NAND" | "NOR";
export type Predicate = "host" | "glob" | "regex" | "scheme";
export type Condition = { predicate: Predicate; value: string };
export type Group = { operator: Operator; children: Array<Group | Condition> };

export interface Inspection {
  text: string;
  tree?: Group;
  fault?: { problem: string; position: number };
  matches?: boolean | null;
}

export interface AuditEntry extends Partial<Terms> {
  id: number;
  at: string;
  event: string;
  clientId?: string;
  origin?: string;
  tool?: string;
  widget?: boolean;
  error?: string;
}

export type Intent =
  | { kind: "start" | "stop" | "revoke_everything" | "export_rules" }
  | { kind: "read_audit" | "export_audit" | "clear_audit" }
  | { kind: "deny" | "revoke" | "delete_rule" | "export_unread" | "discard_unread"; id: string }
  | { kind: "approve"; id: string; terms: Terms }
  | { kind: "save_rule"; rule: Rule }
  | { kind: "import_rules"; bytes: number[] }
  | { kind: "inspect"; draft: string | Group; url: string }
  | { kind: "try_address"; url: string };

/** Rejects with a sentence for the user. */
export async function send<T = null>(intent: Intent): Promise<T> {
  const { Ok, Err } = await browser.runtime.sendMessage({ intent });
  if (Err !== undefined) throw new Error(Err);
  return Ok;
}

export function useBackground(): State | undefined {
  const [state, setState] = useState<State>();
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

// Made from extension/messages/src/view.rs by `cargo xtask generate`. Do not edit.

/** What the user does in a view. An error is a sentence to show them. */
export type Intent = {
  kind: "start";
} | {
  kind: "stop";
} | {
  kind: "approve";
  id: string;
  terms: Terms;
} | {
  kind: "deny";
  id: string;
} | {
  kind: "revoke";
  id: string;
} | {
  kind: "revoke_everything";
} | {
  kind: "save_rule";
  rule: Rule;
} | {
  kind: "delete_rule";
  id: string;
} | {
  kind: "import_rules";
  bytes: Array<number>;
} | {
  kind: "export_rules";
} | {
  kind: "inspect";
  draft: Draft;
  url: string;
} | {
  kind: "try_address";
  url: string;
} | {
  kind: "read_audit";
} | {
  kind: "export_audit";
} | {
  kind: "clear_audit";
} | {
  kind: "export_unread";
  id: string;
} | {
  kind: "discard_unread";
  id: string;
};

export type Terms = {
  capabilities: Array<Capability>;
  lifetime: Lifetime;
  mode: GrantMode;
};

/** What the user can grant to an MCP client. None implies another. */
export type Capability = "READ" | "INTERACT" | "WRITE" | "SCRIPT" | "SCREENSHOT" | "INSPECT";

/** From the shortest to the longest. */
export type Lifetime = "once" | "document" | "tab_session" | "persistent";

/** From the narrower to the wider. */
export type GrantMode = "strict" | "loose";

/** Standing access to every address that the expression matches. */
export type Rule = {
  id: string;
  name: string;
  enabled: boolean;
  expression: string;
  capabilities: Array<Capability>;
  mode: GrantMode;
  /** Without one, the rule holds for every client. */
  client?: string;
  /** An approval made it and nobody has edited it, so it holds nothing that the user wrote. */
  fromApproval?: boolean;
};

/** An expression that is being edited, in whichever form the user has changed. */
export type Draft = string | Node | Sites;

/** An expression as the visual editor shows it. `C` is how a condition is held. */
export type Node = {
  operator: Operator;
  children: Array<Node>;
} | Condition;

export type Operator = "AND" | "OR" | "NAND" | "NOR";

export type Condition = {
  predicate: Predicate;
  value: string;
};

export type Predicate = "host" | "glob" | "regex" | "scheme";

/** Two lists, as typed. White space or commas part their entries. */
export type Sites = {
  allowed: string;
  except: string;
};

/** All that a view shows. The background sends it anew after each change. */
export type Overview = {
  host: HostStatus;
  /** What is wrong with the storage. */
  problem: string | null;
  unread: Array<Unread>;
  requests: Array<AccessRecord>;
  grants: Array<AccessRecord>;
  builtInRule: Rule;
  rules: Array<Rule>;
  managedRules: Array<Rule>;
};

export type HostStatus = {
  state: "stopped";
} | {
  state: "starting";
} | {
  state: "listening";
  url: string;
  token: string;
  executable: string;
  /** The host's `XDG_CONFIG_HOME`, which a client does not pass on by itself. */
  configHome: string | null;
} | {
  state: "failed";
  reason: string;
};

/** A stored value that could not be read, and was set aside. */
export type Unread = {
  id: string;
  key: UnreadKey;
  reason: string;
};

export type UnreadKey = "rules" | "audit";

/** A grant or a request. `browser_grants` shows a client its own. */
export type AccessRecord = {
  tabId?: number;
  origin?: string;
  frame?: boolean;
  /** The address that the client wants to open in a new tab. */
  open?: string;
  reason?: string;
  /** Of the rule behind a persistent grant. */
  name?: string;
  expression?: string;
  /** That rule is one that the user cannot revoke. */
  managed?: boolean;
  id: string;
  clientId: string;
  capabilities: Array<Capability>;
  lifetime: Lifetime;
  mode: GrantMode;
};

/** A draft in all its forms, and its verdict on an address. */
export type Inspection = {
  text: string;
  tree?: Node;
  fault?: Fault;
  /** Left out if two lists cannot say the same. */
  sites?: Sites;
  /** Those lists in words. */
  summary?: string;
  warnings: Array<string>;
  matches?: boolean;
};

/** Why an expression was refused. */
export type Fault = {
  problem: string;
  /** Counts characters from 1. */
  position: number;
};

export type AuditEntry = {
  id: number;
  /** ISO 8601. */
  at: string;
  event: AuditEvent;
  clientId?: string;
  tabId?: number;
  origin?: string;
  tool?: string;
  /** Python in one of the client's widgets made the call. */
  widget?: boolean;
  error?: string;
  /** The ids of the grants and rules concerned. */
  grants?: Array<string>;
  capabilities?: Array<Capability>;
  lifetime?: Lifetime;
  mode?: GrantMode;
};

export type AuditEvent = "call.done" | "call.failed" | "call.denied" | "grant.requested" | "grant.approved" | "grant.denied" | "grant.revoked" | "everything.revoked" | "rules.changed" | "host.started" | "host.stopped";

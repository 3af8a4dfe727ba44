// Hears what a page writes to its console, and what it fails to catch.
import { describe, format } from "./describe.ts";
import { ownValue, replaceOn } from "./stand-in.ts";

type Level = "log" | "warn" | "error";
export type Message = { level: Level; text: { text: string; isCut: boolean }; source?: string };
type Listen = (type: string, listener: (event: Event) => void) => void;
type Thrown = { fileName?: string; filename?: string; lineNumber?: number };

/** More than the background keeps. */
const MAX_CHARS = 2500;

const LEVELS: Record<string, Level> = {
  log: "log",
  info: "log",
  debug: "log",
  dir: "log",
  table: "log",
  trace: "log",
  warn: "warn",
  error: "error",
  assert: "error",
};

/** Returns the undoing. */
export function overhearConsole(listen: Listen, hear: (message: Message) => void): () => void {
  let isOver = false;
  function tell(level: Level, write: () => string, source?: string): void {
    let text = "(a value that cannot be shown)";
    try {
      text = write();
    } catch {
      // A revoked proxy, say. The page's own call must not fail for that.
    }
    hear({ level, text: { text: text.slice(0, MAX_CHARS), isCut: text.length > MAX_CHARS }, source });
  }

  const onTrusted = <Kind extends Event>(type: string, listener: (event: Kind) => void) =>
    listen(type, (event) => event.isTrusted && listener(event as Kind));
  onTrusted<ErrorEvent>("error", ({ message, filename, lineno }) => {
    // An image that fails to load has an event of this name too.
    if (message === undefined) return;
    tell("error", () => `Uncaught ${message.replace(/^uncaught exception: /, "")}`, at(filename, lineno));
  });
  onTrusted<PromiseRejectionEvent>("unhandledrejection", ({ reason }) =>
    tell("error", () => `Uncaught (in promise) ${describe(reason)}`, originOf(reason)),
  );
  onTrusted<SecurityPolicyViolationEvent>("securitypolicyviolation", (event) => {
    const { disposition, effectiveDirective, blockedURI, sourceFile, lineNumber } = event;
    const text = `Content-Security-Policy: ${effectiveDirective} forbids ${blockedURI}`;
    tell(disposition === "enforce" ? "error" : "warn", () => text, at(sourceFile, lineNumber));
  });

  const pageConsole = ownValue(window.wrappedJSObject, "console");
  const undoings = Object.entries(LEVELS).map(([name, level]) =>
    replaceOn(window, pageConsole, name, ({ proceed }, ...args) => {
      const values = name === "assert" ? ["Assertion failed:", ...args.slice(1)] : args;
      if (!isOver && !(name === "assert" && args[0])) {
        tell(level, () => format(values), level === "log" ? undefined : caller());
      }
      return proceed();
    }),
  );
  return () => {
    isOver = true;
    for (const undo of undoings) undo();
  };
}

function at(file?: string, line?: number): string | undefined {
  return file && !file.startsWith("moz-extension:") ? `${file}:${line}` : undefined;
}

function originOf(reason: unknown): string | undefined {
  try {
    const { fileName, filename, lineNumber } = reason as Thrown;
    return at(fileName ?? filename, lineNumber);
  } catch {
    return undefined;
  }
}

function caller(): string | undefined {
  return /@((?:https?|blob|file):.*:\d+):\d+$/m.exec(new Error().stack ?? "")?.[1];
}

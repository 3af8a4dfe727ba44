/** @jsxImportSource preact */
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Capability, Mode, State } from "./background.ts";
import { CAPABILITIES, STRICT } from "./words.ts";

export function Brand({ children }: { children?: ComponentChildren }) {
  return (
    <header class="brand">
      <img src="icon.svg" alt="" />
      <h1>dombridge</h1>
      {children}
    </header>
  );
}

export function Alert({ text }: { text?: string | null }) {
  return text ? (
    <p class="alert" role="alert">
      {text}
    </p>
  ) : null;
}

export function Chips({ capabilities, mode }: { capabilities: Capability[]; mode?: Mode }) {
  return (
    <span>
      {capabilities.map((capability) => (
        <span key={capability} class={`chip ${capability.toLowerCase()}`}>
          {CAPABILITIES[capability][0]}
        </span>
      ))}
      {mode === "strict" && <span class="chip plain">strict</span>}
    </span>
  );
}

interface Choice<T> {
  value: T;
  onChange(value: T): void;
}

export function CapabilityChoice({
  offered,
  value,
  onChange,
}: Choice<Capability[]> & { offered: Capability[] }) {
  const toggle = (changed: Capability) =>
    offered.filter((each) => value.includes(each) !== (each === changed));
  return (
    <fieldset class="capabilities">
      <legend>It may</legend>
      {offered.map((capability) => (
        <label key={capability} class="check">
          <input
            type="checkbox"
            value={capability}
            checked={value.includes(capability)}
            onChange={() => onChange(toggle(capability))}
          />
          <b>{CAPABILITIES[capability][0]}</b> <span class="muted">{CAPABILITIES[capability][1]}</span>
        </label>
      ))}
    </fieldset>
  );
}

export function ModeChoice({ value, onChange, disabled }: Choice<Mode> & { disabled?: boolean }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        name="strict"
        checked={value === "strict"}
        disabled={disabled}
        onChange={() => onChange(value === "strict" ? "loose" : "strict")}
      />
      {STRICT}
    </label>
  );
}

/** Gives the last failure as text, and a function that runs a step and keeps its failure. */
export function useAttempt(): [string, (step: Promise<unknown>) => void] {
  const [failure, setFailure] = useState("");
  const attempt = (step: Promise<unknown>) =>
    step.then(
      () => setFailure(""),
      (error) => setFailure(error.message),
    );
  return [failure, attempt];
}

type Permissions = browser.permissions.Permissions;
export const USER_SCRIPTS = { permissions: ["userScripts"] } as Permissions;
const ALL_SITES: Permissions = { origins: ["<all_urls>"] };

export function usePermission(permissions: Permissions): boolean {
  const [permitted, setPermitted] = useState(true);
  useEffect(() => {
    const check = () => browser.permissions.contains(permissions).then(setPermitted);
    const events = [browser.permissions.onAdded, browser.permissions.onRemoved];
    for (const event of events) event.addListener(check);
    check();
    return () => {
      for (const event of events) event.removeListener(check);
    };
  }, [permissions]);
  return permitted;
}

/** Offers to ask Firefox for what the extension lacks. */
export function PermissionReminders({ state, onAsk }: { state: State; onAsk?(): void }) {
  const rules = [...state.rules, ...state.managedRules].filter((rule) => rule.enabled);
  const wantsScripts = [...state.grants, ...rules].some(({ capabilities }) =>
    capabilities.includes("SCRIPT"),
  );
  const [hasSites, hasScripts] = [usePermission(ALL_SITES), usePermission(USER_SCRIPTS)];
  const reminder = (permissions: Permissions, kind: string, text: string) => {
    // Firefox takes this request only straight from a click.
    function ask() {
      browser.permissions.request(permissions);
      onAsk?.();
    }
    return (
      <p class={`${kind} row`}>
        <span class="grow">{text}</span>
        <button type="button" onClick={ask}>
          Ask Firefox
        </button>
      </p>
    );
  };
  return (
    <>
      {!hasSites &&
        reminder(
          ALL_SITES,
          "alert",
          "Firefox does not let dombridge into sites yet, so clients cannot work there.",
        )}
      {wantsScripts &&
        !hasScripts &&
        reminder(USER_SCRIPTS, "note", "Script access also needs a permission from Firefox.")}
    </>
  );
}

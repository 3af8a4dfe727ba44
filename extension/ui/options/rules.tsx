/** @jsxImportSource preact */
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Inspection, type Rule, type State, send, useAnswer } from "../shared/background.ts";
import { Alert, Chips, useAttempt } from "../shared/parts.tsx";
import { download } from "./download.ts";
import { RuleEditor } from "./editor.tsx";
import { Warnings } from "./reach.tsx";

const MAX_IMPORT_BYTES = 5_000_000;

const NEW_RULE: Rule = {
  id: "",
  name: "",
  enabled: true,
  expression: "FALSE",
  capabilities: ["READ"],
  mode: "loose",
};

export function Rules({ state }: { state: State }) {
  const [editing, setEditing] = useState<Rule>();
  const [deleted, setDeleted] = useState<Rule>();
  const [imported, setImported] = useState(0);
  const [failure, attempt] = useAttempt();
  const picker = useRef<HTMLInputElement>(null);
  const save = (rule: Rule) => send({ kind: "save_rule", rule });
  const editor = editing && (
    <RuleEditor key={editing.id} rule={editing} onClose={() => setEditing(undefined)} />
  );

  async function importFile(input: HTMLInputElement) {
    const file = input.files?.[0];
    // So that the same file can be chosen again once it is mended.
    input.value = "";
    setImported(0);
    if (!file) return;
    if (file.size > MAX_IMPORT_BYTES)
      throw new Error("This file is over 5 MB, too large to be a list of rules.");
    const count = await send<number>({ kind: "import_rules", bytes: [...(await file.bytes())] });
    if (count === 0) throw new Error("There are no rules in this file.");
    setImported(count);
  }

  return (
    <section id="rules">
      <div class="row">
        <h2 class="grow">Rules</h2>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={(event) => attempt(importFile(event.currentTarget))}
        />
        <button type="button" onClick={() => picker.current?.click()}>
          Import
        </button>
        <button
          type="button"
          onClick={() =>
            attempt(send({ kind: "export_rules" }).then((file) => download("dombridge-rules.json", file)))
          }
        >
          Export
        </button>
        <button
          type="button"
          class="primary"
          disabled={Boolean(editing)}
          onClick={() => setEditing(NEW_RULE)}
        >
          New rule
        </button>
      </div>
      <p class="muted">A rule lets clients work on the pages that it matches, without asking you.</p>
      <Alert text={failure} />
      {imported > 0 && (
        <p class="note" role="status">
          Imported {imported === 1 ? "one rule" : `${imported} rules`}.
        </p>
      )}
      {deleted && (
        <p class="note row" role="status">
          <span class="grow">Deleted “{deleted.name}”.</span>
          <button type="button" onClick={() => attempt(save(deleted).then(() => setDeleted(undefined)))}>
            Undo
          </button>
        </p>
      )}
      {!state.rules.some(({ id }) => id === editing?.id) && editor}
      <RuleCard rule={state.builtInRule}>
        <span class="muted">Built in</span>
      </RuleCard>
      {state.managedRules.map((rule) => (
        <RuleCard key={rule.id} rule={rule}>
          <span class="muted">Managed</span>
        </RuleCard>
      ))}
      {state.rules.map((rule) =>
        rule.id === editing?.id ? (
          editor
        ) : (
          <RuleCard key={rule.id} rule={rule}>
            <label class="check">
              <input
                type="checkbox"
                checked={rule.enabled}
                onChange={() => attempt(save({ ...rule, enabled: !rule.enabled }))}
              />
              On
            </label>
            <button type="button" disabled={Boolean(editing)} onClick={() => setEditing(rule)}>
              Edit
            </button>
            <button
              type="button"
              class="danger"
              onClick={() => attempt(send({ kind: "delete_rule", id: rule.id }).then(() => setDeleted(rule)))}
            >
              Delete
            </button>
          </RuleCard>
        ),
      )}
    </section>
  );
}

function RuleCard({ rule, children }: { rule: Rule; children: ComponentChildren }) {
  const seen = useAnswer<Inspection>({ kind: "inspect", draft: rule.expression, url: "" });
  return (
    <article class={`card rule row ${rule.enabled ? "" : "off"}`}>
      <div class="grow">
        <h3>
          <bdi>{rule.name}</bdi> <Chips {...rule} />
          {rule.client && <span class="chip plain">only {rule.client}</span>}
        </h3>
        <p class="muted">
          {seen && (seen.summary ? `Covers ${seen.summary}.` : <code>{rule.expression}</code>)}
        </p>
        <Warnings of={seen} />
      </div>
      {children}
    </article>
  );
}

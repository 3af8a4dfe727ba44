/** @jsxImportSource preact */
import { useRef, useState } from "preact/hooks";
import { type Draft, type Inspection, type Rule, send, useAnswer } from "../shared/background.ts";
import { Alert, CapabilityChoice, ModeChoice, useAttempt } from "../shared/parts.tsx";
import { ALL_CAPABILITIES } from "../shared/words.ts";
import { isSites, Reach } from "./reach.tsx";

export function RuleEditor(props: { rule: Rule; onClose(): void }) {
  const [rule, setRule] = useState(props.rule);
  const [edited, setEdited] = useState<Draft>();
  const [url, setUrl] = useState("");
  const saved = useAnswer<Inspection>({ kind: "inspect", draft: props.rule.expression, url: "" });
  const draft = edited ?? saved?.sites ?? props.rule.expression;
  const seen = useAnswer<Inspection>({ kind: "inspect", draft, url });
  const [failure, attempt] = useAttempt();
  const textBox = useRef<HTMLTextAreaElement>(null);
  if (!saved || !seen) return null;

  function edit(changed: Draft) {
    setEdited(changed);
    // The last refusal was about another draft.
    attempt(Promise.resolve());
  }

  async function save() {
    const { text, fault, sites } = await send<Inspection>({ kind: "inspect", draft, url });
    if (fault && isSites(draft)) throw new Error(`${fault.problem}.`);
    if (sites?.allowed === "") throw new Error("Name at least one site.");
    if (fault) {
      const index = [...text].slice(0, fault.position - 1).join("").length;
      textBox.current?.focus();
      textBox.current?.setSelectionRange(index, index + 1);
    }
    await send({ kind: "save_rule", rule: edited === undefined ? rule : { ...rule, expression: text } });
    props.onClose();
  }

  function submit(event: Event) {
    event.preventDefault();
    attempt(save());
  }

  return (
    <form class="card editor" onSubmit={submit}>
      <div class="row">
        <label class="field grow">
          Name
          <input
            name="name"
            value={rule.name}
            onInput={(event) => setRule({ ...rule, name: event.currentTarget.value })}
          />
        </label>
        <label class="field">
          Only for this client
          <input
            name="client"
            placeholder="every client"
            value={rule.client ?? ""}
            onInput={(event) => setRule({ ...rule, client: event.currentTarget.value })}
          />
        </label>
      </div>
      <Reach draft={draft} seen={seen} onChange={edit} textBox={textBox} />
      <label class="field">
        Try an address
        <span class="row">
          <input
            name="url"
            class="grow"
            placeholder="https://example.com/docs"
            onInput={(event) => setUrl(event.currentTarget.value)}
          />
          <output class={`verdict ${seen.matches ? "yes" : "no"}`}>
            {typeof seen.matches === "boolean" && (seen.matches ? "Matches" : "No match")}
          </output>
        </span>
      </label>
      <CapabilityChoice
        offered={ALL_CAPABILITIES}
        value={rule.capabilities}
        onChange={(capabilities) => setRule({ ...rule, capabilities })}
      />
      <ModeChoice value={rule.mode} onChange={(mode) => setRule({ ...rule, mode })} />
      <Alert text={failure && `Not saved. ${failure}`} />
      <div class="row end">
        <button type="button" onClick={props.onClose}>
          Cancel
        </button>
        <button type="submit" class="primary">
          Save
        </button>
      </div>
    </form>
  );
}

/** @jsxImportSource preact */
// The three forms in which the editor shows where a rule holds.
import type { RefObject } from "preact";
import { useRef } from "preact/hooks";
import type { Draft, Group, Inspection, Sites } from "../shared/background.ts";
import { GroupEditor } from "./tree.tsx";

export const isSites = (draft: Draft): draft is Sites => typeof draft === "object" && "allowed" in draft;

const HAS_PATH = /[^/]\/[^/\s,;]/;

interface Props {
  /** The form that the user changed last. */
  draft: Draft;
  seen: Inspection;
  onChange(draft: Draft): void;
  textBox: RefObject<HTMLTextAreaElement | null>;
}

export function Reach({ draft, seen, onChange, textBox }: Props) {
  const isText = typeof draft === "string";
  const isTree = !isText && !isSites(draft);
  const { fault } = seen;
  // While one form has a fault, the others keep what was last good.
  const good = useRef(seen);
  if (!fault) good.current = seen;
  const sites = isSites(draft) ? draft : good.current.sites;
  const tree = (isTree ? draft : good.current.tree) as Group | undefined;
  const wasTooRich = useRef(false);
  wasTooRich.current ||= !sites;
  return (
    <>
      {sites ? (
        <fieldset disabled={!isSites(draft) && Boolean(fault)}>
          <SiteLists sites={sites} onChange={onChange} />
          <output class={fault ? "no" : ""}>
            {fault ? isSites(draft) && `${fault.problem}.` : sites.allowed && `Covers ${seen.summary}.`}
          </output>
        </fieldset>
      ) : (
        <p class="muted">This rule says more than “these sites, except those”, so it shows as groups.</p>
      )}
      <Warnings of={seen} />
      <details open={wasTooRich.current}>
        <summary>Nested groups and text</summary>
        <fieldset disabled={!isTree && Boolean(fault)}>
          <legend>On pages whose address fits</legend>
          {tree && <GroupEditor group={tree} onChange={onChange} />}
        </fieldset>
        <label class="field">
          The same as text
          <textarea
            ref={textBox}
            name="expression"
            rows={2}
            spellcheck={false}
            aria-invalid={Boolean(fault)}
            value={isText ? draft : seen.text}
            onInput={(event) => onChange(event.currentTarget.value)}
          />
          <output class="no">{fault && `At character ${fault.position}: ${fault.problem}.`}</output>
        </label>
      </details>
    </>
  );
}

export function Warnings({ of }: { of?: Inspection | undefined }) {
  return of?.warnings.map((warning) => (
    <p key={warning} class="note warning">
      {warning}
    </p>
  ));
}

function SiteLists({ sites, onChange }: { sites: Sites; onChange(sites: Sites): void }) {
  const list = (name: keyof Sites, label: string, example: string) => (
    <label class="field grow">
      {label}
      <textarea
        name={name}
        rows={3}
        spellcheck={false}
        placeholder={example}
        value={sites[name]}
        onInput={(event) => onChange({ ...sites, [name]: event.currentTarget.value })}
      />
    </label>
  );
  return (
    <>
      <div class="row lists">
        {list("allowed", "On these sites", "*.example.com")}
        {list("except", "Except these", "*.payroll.example.com\n*.billing.example.com")}
      </div>
      <p class="muted hint">
        One on each line. A name counts on every port, with http and https. Put <code>*.</code> before it to
        take in its subdomains.
        {HAS_PATH.test(sites.except) && " A path is a weak fence, since a site's pages can reach each other."}
      </p>
    </>
  );
}

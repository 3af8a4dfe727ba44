/** @jsxImportSource preact */
import { useMemo, useState } from "preact/hooks";
import { type AuditEntry, type State, send, useAnswer } from "../shared/background.ts";
import { Chips } from "../shared/parts.tsx";
import { LIFETIMES } from "../shared/words.ts";
import { download } from "./download.ts";

const PAGE = 50;

export function AuditLog({ state }: { state: State }) {
  const [shown, setShown] = useState(PAGE);
  const [refreshes, setRefreshes] = useState(0);
  const occasion = useMemo(() => [state, refreshes], [state, refreshes]);
  const entries = useAnswer<AuditEntry[]>({ kind: "read_audit" }, occasion) ?? [];
  return (
    <section id="audit">
      <div class="row">
        <h2 class="grow">Audit log</h2>
        <button type="button" onClick={() => setRefreshes(refreshes + 1)}>
          Refresh
        </button>
        <button
          type="button"
          onClick={() =>
            send({ kind: "export_audit" }).then((file) => download("dombridge-audit.json", file))
          }
        >
          Export
        </button>
        <button type="button" class="danger" onClick={() => send({ kind: "clear_audit" })}>
          Clear
        </button>
      </div>
      <p class="muted">
        The last 1,000 calls and 1,000 decisions. It holds no typed text and no page content.
      </p>
      {entries.length > 0 ? (
        <table class="card">
          <thead>
            <tr>
              <th>Time</th>
              <th>Client</th>
              <th>Event</th>
              <th>What</th>
              <th>Site</th>
            </tr>
          </thead>
          <tbody>
            {entries.slice(0, shown).map((entry) => (
              <Row key={entry.id} entry={entry} />
            ))}
          </tbody>
        </table>
      ) : (
        <p class="card muted">The log is empty.</p>
      )}
      {entries.length > shown && (
        <button type="button" onClick={() => setShown(shown * 4)}>
          Show more
        </button>
      )}
    </section>
  );
}

function Row({ entry }: { entry: AuditEntry }) {
  const { at, clientId, event, tool, widget, error, capabilities, lifetime, mode, origin } = entry;
  return (
    <tr>
      <td class="muted">{new Date(at).toLocaleString([], { dateStyle: "short", timeStyle: "medium" })}</td>
      <td>{clientId}</td>
      <td class={/denied|failed/.test(event) ? "no" : ""}>{event.replace(".", " ")}</td>
      <td>
        {tool && <code>{tool}</code>}
        {capabilities && <Chips capabilities={capabilities} mode={mode} />}{" "}
        <span class="muted">
          {[lifetime && LIFETIMES[lifetime][0], widget && "by a widget", event === "call.failed" && error]
            .filter(Boolean)
            .join(", ")}
        </span>
      </td>
      <td>{origin}</td>
    </tr>
  );
}

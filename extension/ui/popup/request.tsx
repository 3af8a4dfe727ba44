/** @jsxImportSource preact */
import { useState } from "preact/hooks";
import { type Access, type Lifetime, send, type Terms } from "../shared/background.ts";
import {
  Alert,
  CapabilityChoice,
  ModeChoice,
  USER_SCRIPTS,
  useAttempt,
  usePermission,
} from "../shared/parts.tsx";
import { LIFETIMES } from "../shared/words.ts";
import { Site } from "./site.tsx";

export function RequestCard({ request }: { request: Access }) {
  // What the client adds to its request while the popup is open appears unticked.
  const [terms, setTerms] = useState<Terms>({
    capabilities: request.capabilities,
    lifetime: request.lifetime === "once" ? "once" : "document",
    mode: request.mode,
  });
  const [failure, attempt] = useAttempt();
  const mayRunScripts = usePermission(USER_SCRIPTS);

  function allow(event: MouseEvent) {
    // The second click of a double click would land on the next request.
    if (event.detail > 1) return;
    const mustAsk = terms.capabilities.includes("SCRIPT") && !mayRunScripts;
    // Firefox takes this request only straight from a click.
    if (mustAsk) browser.permissions.request(USER_SCRIPTS);
    // Firefox's own prompt would lie behind the popup.
    attempt(send({ kind: "approve", id: request.id, terms }).then(() => mustAsk && window.close()));
  }

  return (
    <section class="card request">
      <h2>
        <bdi>{request.clientId}</bdi> {request.open ? "asks to open a tab" : "asks for access"}
      </h2>
      <Site access={request} />
      {request.reason && (
        <blockquote>
          <span class="muted">Its reason: </span>
          <bdi>{request.reason}</bdi>
        </blockquote>
      )}
      {!request.open && <TermsChoice request={request} terms={terms} onChange={setTerms} />}
      <Alert text={failure} />
      <div class="row end">
        <button type="button" onClick={() => attempt(send({ kind: "deny", id: request.id }))}>
          Deny
        </button>
        <button type="button" class="primary" disabled={terms.capabilities.length === 0} onClick={allow}>
          Allow
        </button>
      </div>
    </section>
  );
}

function reachOf({ frame, origin }: Access, lifetime: Lifetime): string {
  if (frame && lifetime === "tab_session")
    return "Survives navigation: it covers such frames on every page of this tab, until it closes.";
  const host = lifetime === "persistent" && URL.parse(origin ?? "")?.hostname;
  return host ? LIFETIMES.persistent[1].replace("this host", () => host) : LIFETIMES[lifetime][1];
}

function TermsChoice(props: { request: Access; terms: Terms; onChange(terms: Terms): void }) {
  const { request, terms, onChange } = props;
  const changesPage = request.capabilities.some((each) => each === "INTERACT" || each === "WRITE");
  return (
    <>
      <CapabilityChoice
        offered={request.capabilities}
        value={terms.capabilities}
        onChange={(capabilities) => onChange({ ...terms, capabilities })}
      />
      {changesPage && (
        <ModeChoice
          value={terms.mode}
          disabled={request.mode === "strict"}
          onChange={(mode) => onChange({ ...terms, mode })}
        />
      )}
      <fieldset>
        <legend>
          For how long
          {request.lifetime !== terms.lifetime && ` (it asked for “${LIFETIMES[request.lifetime][0]}”)`}
        </legend>
        <div class="segments">
          {(Object.keys(LIFETIMES) as Lifetime[]).map((lifetime) => (
            <label key={lifetime}>
              <input
                type="radio"
                name={request.id}
                value={lifetime}
                checked={lifetime === terms.lifetime}
                onChange={() => onChange({ ...terms, lifetime })}
              />
              {LIFETIMES[lifetime][0]}
            </label>
          ))}
        </div>
        <p class="muted reach">{reachOf(request, terms.lifetime)}</p>
      </fieldset>
    </>
  );
}

/** @jsxImportSource preact */
import { render } from "preact";
import { type Access, type HostStatus, send, useBackground } from "../shared/background.ts";
import { Alert, Brand, Chips, PermissionReminders } from "../shared/parts.tsx";
import { LIFETIMES } from "../shared/words.ts";
import { Connection } from "./connection.tsx";
import { RequestCard } from "./request.tsx";
import { Site } from "./site.tsx";
import "./popup.css";

const STATUS: Record<HostStatus["state"], string> = {
  stopped: "Stopped",
  starting: "Starting",
  listening: "Running",
  failed: "Not running",
};

function Popup() {
  const state = useBackground();
  if (!state) return <Brand />;
  const { host, requests, grants, rules, managedRules } = state;
  const isOn = host.state === "starting" || host.state === "listening";
  const standing = [...rules, ...managedRules].filter((rule) => rule.enabled && !rule.client).length;
  return (
    <>
      <Brand>
        <span class={`status ${host.state}`} role="status">
          {STATUS[host.state]}
        </span>
        <button
          type="button"
          class={isOn ? "" : "primary"}
          onClick={() => send({ kind: isOn ? "stop" : "start" })}
        >
          {isOn ? "Stop" : "Start"}
        </button>
      </Brand>
      <main>
        <Alert text={host.state === "failed" ? host.reason : state.problem} />
        {state.unread.length > 0 && <Alert text="Some saved data could not be read. See Rules and log." />}
        {host.state === "stopped" && (
          <p class="muted">No client can reach Firefox until you start dombridge.</p>
        )}
        {requests.map((request) => (
          <RequestCard key={request.id} request={request} />
        ))}
        <PermissionReminders state={state} onAsk={() => window.close()} />
        <section>
          <h2>Access</h2>
          <ul class="grants">
            {grants.map((grant) => (
              <GrantRow key={grant.id} grant={grant} />
            ))}
          </ul>
          <p class="muted">
            {grants.length === 0 && "No grants. "}Clients can list your tabs and read pages on localhost.
            {standing > 0 && ` ${standing === 1 ? "One rule allows" : `${standing} rules allow`} more.`}
          </p>
        </section>
        {host.state === "listening" && <Connection endpoint={host} />}
      </main>
      <footer class="row">
        <button type="button" onClick={() => browser.runtime.openOptionsPage().then(() => window.close())}>
          Rules and log
        </button>
        <button
          type="button"
          class="danger"
          title="Ends every grant and widget, denies every request, and switches your rules off"
          onClick={() => send({ kind: "revoke_everything" })}
        >
          Revoke everything
        </button>
      </footer>
    </>
  );
}

function GrantRow({ grant }: { grant: Access }) {
  return (
    <li class="card row">
      <div class="grow">
        <Site access={grant} />
        <div class="muted">
          <bdi>{grant.clientId}</bdi> · {LIFETIMES[grant.lifetime][0]}
        </div>
        <Chips {...grant} />
      </div>
      {grant.managed ? (
        <span class="muted">Managed</span>
      ) : (
        <button type="button" onClick={() => send({ kind: "revoke", id: grant.id })}>
          Revoke
        </button>
      )}
    </li>
  );
}

render(<Popup />, document.body);

/** @jsxImportSource preact */
import { render } from "preact";
import { useBackground } from "../shared/background.ts";
import { Alert, Brand, PermissionReminders } from "../shared/parts.tsx";
import { AuditLog } from "./audit.tsx";
import { Rules } from "./rules.tsx";
import { TryAddress } from "./try-address.tsx";
import { UnreadNote } from "./unread.tsx";
import "./options.css";

function Options() {
  const state = useBackground();
  return (
    <>
      <Brand />
      {state && (
        <main>
          <Alert text={state.problem} />
          {state.unread.map((unread) => (
            <UnreadNote key={unread.id} unread={unread} />
          ))}
          <PermissionReminders state={state} />
          <Rules state={state} />
          <TryAddress state={state} />
          <AuditLog state={state} />
        </main>
      )}
    </>
  );
}

render(<Options />, document.body);

/** @jsxImportSource preact */
import { send, type Unread } from "../shared/background.ts";
import { download } from "./download.ts";

const WHAT = {
  rules: "Some saved rules could not be read, and are not in force.",
  audit: "An earlier audit log could not be read.",
};

export function UnreadNote({ unread: { id, key, reason } }: { unread: Unread }) {
  const save = (value: unknown) => download(`dombridge-unread-${key}.json`, value);
  return (
    <p class="alert row" role="alert">
      <span class="grow">
        {WHAT[key]} {reason} A copy is kept.
      </span>
      <button type="button" onClick={() => send({ kind: "export_unread", id }).then(save)}>
        Export
      </button>
      <button type="button" class="danger" onClick={() => send({ kind: "discard_unread", id })}>
        Discard
      </button>
    </p>
  );
}

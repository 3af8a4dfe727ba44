/** @jsxImportSource preact */
import { useState } from "preact/hooks";
import type { Endpoint } from "../shared/background.ts";
import { Alert, useAttempt } from "../shared/parts.tsx";

/** The short list of tools, which leaves a model the most room. */
const TOOLS = "agent";

const json = (value: object) => JSON.stringify(value, null, 2);
const http = ({ url, token }: Endpoint) => ({ url, headers: { Authorization: `Bearer ${token}` } });
const stdio = ({ executable, configHome }: Endpoint) => ({
  command: executable,
  args: ["stdio", "--tools", TOOLS],
  ...(configHome && { env: { XDG_CONFIG_HOME: configHome } }),
});

const SNIPPETS: Record<string, (endpoint: Endpoint) => string> = {
  "Any HTTP client": (endpoint) => json({ type: "http", ...http(endpoint) }),
  "Claude Code": ({ url, token }) =>
    `claude mcp add --scope user --transport http dombridge "${url}" --header "Authorization: Bearer ${token}"`,
  "Claude Desktop, or any stdio client": (endpoint) => json({ mcpServers: { dombridge: stdio(endpoint) } }),
  "Codex (config.toml)": ({ url, token }) =>
    `[mcp_servers.dombridge]\nurl = "${url}"\nhttp_headers = { Authorization = "Bearer ${token}" }`,
  "Cursor (mcp.json)": (endpoint) => json({ mcpServers: { dombridge: http(endpoint) } }),
  "VS Code (mcp.json)": (endpoint) => json({ servers: { dombridge: { type: "http", ...http(endpoint) } } }),
};

export function Connection({ endpoint }: { endpoint: Endpoint }) {
  const [client, setClient] = useState(Object.keys(SNIPPETS)[0]);
  const [copied, setCopied] = useState("");
  const [failure, attempt] = useAttempt();
  const withToken = (token: string) =>
    SNIPPETS[client]({ ...endpoint, url: `${endpoint.url}?tools=${TOOLS}`, token });
  const snippet = withToken(endpoint.token);
  return (
    <details>
      <summary>Connect a client</summary>
      <div class="row">
        <select class="grow" aria-label="Client" onChange={(event) => setClient(event.currentTarget.value)}>
          {Object.keys(SNIPPETS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button
          type="button"
          onClick={() => attempt(navigator.clipboard.writeText(snippet).then(() => setCopied(snippet)))}
        >
          {copied === snippet ? "Copied" : "Copy"}
        </button>
      </div>
      <pre>{withToken("••••••••")}</pre>
      <Alert text={failure} />
      <p class="muted">
        The copy has the real token. To keep clients apart, give each its own:{" "}
        <code>dombridge token add NAME</code>
      </p>
    </details>
  );
}

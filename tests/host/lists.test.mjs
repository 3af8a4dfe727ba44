// The tool sets, and what each costs a model.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { BINARY, connect } from "../support/mcp.mjs";
import { newUser, startHost } from "./support.mjs";

let user, host;
before(async () => {
  user = await newUser();
  await user.configure();
  host = await startHost(user);
});
after(() => user.close());

async function list(connection) {
  const client = await connect(connection);
  return (await client.listTools().finally(() => client.close())).tools;
}
const at = (query) => ({ url: host.url + query, headers: host.headers });
const names = (tools) => tools.map(({ name }) => name);

for (const [query, mostTools, mostTokens] of [
  ["", 48, 5500],
  ["?tools=agent", 18, 2200],
]) {
  test(`/mcp${query} lists at most ${mostTools} tools, in ${mostTokens} tokens`, async (t) => {
    const tools = await list(at(query));
    const paidFor = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    const tokens = countTokens(JSON.stringify(paidFor));
    t.diagnostic(`${tools.length} tools, ${tokens} tokens`);
    assert.equal(new Set(names(tools)).size, tools.length);
    assert.ok(tools.length <= mostTools && tokens <= mostTokens, `${tools.length} tools, ${tokens} tokens`);
  });
}

test("the tools of the first release come first", async () => {
  const all = names(await list(at("")));
  assert.deepEqual(all.slice(0, 40), all.slice(0, 40).sort());
  assert.deepEqual([all[0], all[39]], ["browser_audit", "dom_widget_status"]);
});

test("the dom set has the 19 DOM tools and the way to a tab, and others can still be called", async (t) => {
  const listed = names(await list(at("?tools=dom")));
  assert.deepEqual(listed.slice(0, 2), ["browser_request_access", "browser_tabs"]);
  assert.equal(listed.filter((name) => name.startsWith("dom_")).length, 19);
  assert.equal(listed.length, 21);
  const client = await connect(at("?tools=dom"));
  t.after(() => client.close());
  const calling = client.call("browser_revoke", { grant_id: "g" });
  host.answer(await host.next(), { revoked: true });
  assert.equal((await calling).revoked, true);
});

test("connection and stdio take a set, and a wrong one is refused", async () => {
  const agent = names(await list(at("?tools=agent")));
  const connection = await user.json("connection", "--show-token", "--tools", "agent");
  assert.deepEqual(names(await list(connection)), agent);
  const args = ["stdio", "--tools", "agent"];
  const transport = new StdioClientTransport({ command: BINARY, args, env: user.env });
  assert.deepEqual(names(await list({ transport })), agent);
  await assert.rejects(list(at("?tools=agents")), /no such tool set/);
  assert.equal((await user.run("stdio", "--tools", "agents")).code, 2);
});

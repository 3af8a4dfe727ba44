// What the host makes of calls and answers, with the test in the extension's place.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, connect } from "../support/mcp.mjs";
import { run } from "../support/system.mjs";
import { newUser, occupyPort, startHost } from "./support.mjs";

const MIB = 2 ** 20;
const TARGET = { tab_id: 1, selector: "p" };
let user, host, client;

before(async () => {
  user = await newUser();
  await user.configure();
  host = await startHost({ ...user, env: { ...user.env, RUST_LOG: "trace" } });
  client = await connect(host);
});
after(() => client.close().then(user.close));

async function exchange(name, args, value, notices) {
  const result = client.callTool({ name, arguments: args });
  const call = await host.next();
  host.answer(call, value, notices);
  return { ...call, ...(await result) };
}

const overStdio = (env, ...args) =>
  connect({ transport: new StdioClientTransport({ command: BINARY, args: ["stdio", ...args], env }) });

test("the tools have flat schemas and annotations", async () => {
  const lister = await connect(host);
  const { tools } = await lister.listTools().finally(() => lister.close());
  assert.doesNotMatch(JSON.stringify(tools), /"(\$ref|oneOf|anyOf|allOf)"/);
  const named = (wanted) => tools.filter(wanted).map(({ name }) => name);
  assert.deepEqual(
    named((tool) => !tool.description || !tool.annotations),
    [],
  );
  assert.deepEqual(
    named((tool) => !tool.outputSchema),
    ["browser_screenshot", "browser_snapshot", "browser_console", "browser_do", "browser_network"],
  );
  assert.deepEqual(
    named((tool) => tool.inputSchema.properties.raw),
    ["dom_inject", "dom_set_html", "dom_set_style"],
  );
  const readOnly = named((tool) => tool.annotations.readOnlyHint);
  for (const name of ["browser_tabs", "dom_read", "browser_screenshot"])
    assert.ok(readOnly.includes(name), name);
  for (const name of ["browser_revoke", "dom_click", "browser_evaluate"])
    assert.ok(!readOnly.includes(name), name);
});

test("quoted numbers, booleans and lists are unquoted, and text stays text", async () => {
  const sent = async (name, args) => (await exchange(name, args, true)).request.args;
  assert.deepEqual(
    await sent("browser_type", { tab_id: " 7", selector: "1", text: "true", clear: "False" }),
    {
      tab_id: 7,
      selector: "1",
      text: "true",
      clear: false,
    },
  );
  assert.deepEqual(
    await sent("dom_show_modal", { tab_id: "2.0", opts: '{"autorun": "false", "title": "3"}' }),
    {
      tab_id: 2,
      opts: { autorun: false, title: "3" },
    },
  );
  assert.deepEqual(
    await sent("browser_request_access", { tab_id: "first", capabilities: '["READ"]', wait: "0.5" }),
    {
      tab_id: "first",
      capabilities: ["READ"],
      wait: 0.5,
    },
  );
  assert.equal((await sent("dom_set_text", { text: "cut \ud83d" })).text, "cut \ufffd");
});

test("each result has its shape", async () => {
  const notices = [{ kind: "cut", message: "some is left out" }];
  for (const [name, value, expected] of [
    ["dom_read", null, { value: null }],
    ["dom_click", true, { value: true }],
    ["browser_click", true, { performed: "click" }],
    ["browser_query", { elements: [] }, { elements: [] }],
    ["browser_snapshot", { title: "T" }, { title: "T" }],
  ]) {
    const { structuredContent, content } = await exchange(name, TARGET, value, notices);
    assert.deepEqual(structuredContent, { ...expected, notices });
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
  }
  const outline = await exchange("browser_snapshot", TARGET, "offset=5", notices);
  assert.deepEqual(
    [outline.content, outline.structuredContent],
    [[{ type: "text", text: "offset=5" }], undefined],
  );
  const picture = { data: "AAAA", mimeType: "image/png" };
  const plain = await exchange("browser_screenshot", TARGET, picture);
  assert.deepEqual([plain.content, plain.structuredContent], [[{ type: "image", ...picture }], undefined]);
  assert.match((await exchange("browser_screenshot", TARGET, picture, notices)).content[1].text, /left out/);
});

test("an unknown tool is a JSON-RPC error", async () => {
  await assert.rejects(client.call("dom_nonsense"), { code: -32602, message: /no tool "dom_nonsense"/ });
});

test("the log names calls, but holds no typed text, page content or token", async () => {
  await exchange("browser_type", { ...TARGET, text: "hunter2" }, true);
  await exchange("dom_read", TARGET, "private words");
  assert.match(host.log, /tool="type"/);
  assert.doesNotMatch(host.log, new RegExp(`hunter2|private words|${host.greeting.token}`));
});

test("large calls go in chunks, and past 16 MiB either way is too_large", async () => {
  const text = '"é😀\\'.repeat(300_000);
  const { request, structuredContent } = await exchange("dom_set_text", { ...TARGET, text }, text);
  assert.ok(request.args.text === text && structuredContent.value === text);
  assert.ok(Math.max(...host.frameSizes) <= MIB);
  assert.equal(
    (await client.call("dom_set_text", { ...TARGET, text: "x".repeat(16 * MIB) })).code,
    "too_large",
  );
  assert.match(
    (await exchange("dom_html", TARGET, "x".repeat(16 * MIB))).content[0].text,
    /^too_large: .*16 MiB/,
  );
});

test("a result that would flood a model is too_large, unless a program asks", async () => {
  const text = "x".repeat(2 * MIB);
  assert.match((await exchange("dom_html", TARGET, text)).content[0].text, /^too_large: .*250000/);
  const result = client.callTool({
    name: "dom_html",
    arguments: TARGET,
    _meta: { "dombridge/for-program": true },
  });
  host.answer(await host.next(), text);
  assert.ok((await result).structuredContent.value === text);
});

test("a model gets the end of a widget's long output, and is told so", async () => {
  const status = { state: "done", stdout: `${"é".repeat(MIB / 2)}end`, error: null };
  const { value, notices } = (await exchange("dom_widget_status", { tab_id: 1, ref: "@e1" }, status))
    .structuredContent;
  assert.ok(value.stdout === `${"é".repeat(99_998)}end`);
  assert.deepEqual(notices, [{ kind: "cut", message: "stdout has only its last 200000 bytes" }]);
});

test("a call that arrived late is sent again only if its client still waits", async () => {
  const abort = new AbortController();
  const calling = assert.rejects(client.call("dom_click", TARGET, { signal: abort.signal }));
  const { sent, ...call } = await host.next();
  assert.ok(Math.abs(Date.now() - sent) < 60_000);
  const late = JSON.stringify({ kind: "late", id: call.id });
  host.send(late);
  const { sent: resent = null, ...again } = await host.next();
  assert.deepEqual([again, resent], [call, null]);
  abort.abort();
  await calling;
  assert.equal((await host.next()).kind, "cancel");
  host.send(late);
  assert.equal((await exchange("browser_tabs", {}, { tabs: [] })).request.tool, "tabs");
});

test("a newer extension's notice kinds and error codes lose no answer", async () => {
  const notices = (kind) => [{ kind, message: "new" }];
  const { structuredContent } = await exchange("dom_remove", TARGET, 1, notices("invented"));
  assert.deepEqual(structuredContent, { value: 1, notices: notices("other") });
  const failing = client.call("dom_remove", TARGET);
  const outcome = { Err: { code: "invented", message: "its own words" } };
  host.send(JSON.stringify({ kind: "answer", id: (await host.next()).id, outcome }));
  assert.deepEqual(await failing, { code: "unavailable", message: "its own words" });
});

test("a malformed message ends its own call only", async () => {
  const doomed = client.call("dom_read", TARGET);
  const { id } = await host.next();
  for (const json of ["", "{", "null", '{"kind":"new"}', `{"kind":"answer","id":${id},"outcome":3}`])
    host.send(json);
  assert.equal((await doomed).code, "unavailable");
  host.answer({ id }, "late");
  assert.equal((await exchange("dom_read", TARGET, "fine")).structuredContent.value, "fine");
});

for (const [name, open] of Object.entries({ HTTP: () => connect(host), stdio: () => overStdio(user.env) })) {
  test(`over ${name}, a cancellation withdraws its call and not its twin with the same id`, async (t) => {
    const [quitter, stayer] = await Promise.all([open(), open()]);
    t.after(() => Promise.all([quitter.close(), stayer.close()]));
    const staying = stayer.call("dom_click", TARGET);
    const kept = await host.next();
    const abort = new AbortController();
    const quitting = quitter.call("dom_click", TARGET, { signal: abort.signal });
    const { id } = await host.next();
    abort.abort();
    await assert.rejects(quitting);
    assert.deepEqual(await host.next(), { kind: "cancel", id });
    host.answer(kept, true);
    assert.equal((await staying).value, true);
  });
}

test("a client that hangs up withdraws its call", async () => {
  const leaver = await connect(host);
  const calling = assert.rejects(leaver.call("browser_wait_for", { ...TARGET, timeout: 200 }));
  const { id, deadline } = await host.next();
  assert.ok(deadline > Date.now() + 200_000);
  await leaver.close();
  assert.deepEqual(await host.next(), { kind: "cancel", id });
  await calling;
});

test("stdio lists tools without Firefox, ignores proxies, and outlives the host", async (t) => {
  const lister = await connect(host);
  const overHttp = await lister.listTools().finally(() => lister.close());
  const user = await newUser(t);
  const proxy = await occupyPort(user);
  for (const name of ["http_proxy", "HTTP_PROXY", "ALL_PROXY"])
    user.env[name] = `http://127.0.0.1:${proxy.port}`;
  Object.assign(user.env, { no_proxy: "", NO_PROXY: "" });
  const client = await overStdio(user.env, "--client", "editor");
  t.after(() => client.close());
  assert.deepEqual(await client.listTools(), overHttp);
  assert.match((await client.call("browser_tabs")).message, /dombridge setup/);
  await user.configure({ clients: { editor: "e".repeat(32) } });

  for (const round of ["first", "second \ud83d"]) {
    assert.match((await client.call("browser_tabs")).message, /start Firefox/);
    const host = await startHost(user);
    const reading = client.call("dom_read", { ...TARGET, selector: round });
    const call = await host.next();
    assert.equal(call.client, "editor");
    host.answer(call, call.request.args.selector);
    assert.equal((await reading).value, round.toWellFormed());

    const cut = client.call("dom_read", TARGET);
    await host.next();
    host.child.stdin.end();
    assert.equal((await cut).code, "unavailable");
    assert.equal(await host.exited, 0);
  }
  assert.match((await user.run("doctor")).stdout, /nothing listens/);
  assert.equal(proxy.connections, 0);
  assert.equal((await run(BINARY, ["stdio"], { env: user.env })).code, 0);
  assert.equal((await user.run("stdio", "--client", "nobody")).code, 1);
});

// Who gets in at the endpoint, and what the config file decides.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { connect } from "../support/mcp.mjs";
import { put } from "../support/system.mjs";
import { newUser, occupyPort, startHost, TOKEN } from "./support.mjs";

async function started(t, config) {
  const user = await newUser(t);
  await user.configure(config);
  return { user, host: await startHost(user) };
}

async function ping(
  url,
  headers,
  { method = "POST", body = '{"jsonrpc":"2.0","id":1,"method":"ping"}' } = {},
) {
  const json = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const sent = request(url, { method, agent: false, headers: { ...json, ...headers } });
  const [response] = await once(sent.end(method === "POST" ? body : undefined), "response");
  return response.resume();
}
const status = async (...args) => (await ping(...args)).statusCode;

test("only a valid token on /mcp from no page gets in", async (t) => {
  const { url, headers } = (await started(t)).host;
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  assert.equal(await status(url, headers), 200);
  assert.equal(await status(url, { authorization: `bearer  ${TOKEN}` }), 200);
  assert.equal(await status(url, { ...headers, host: "localhost:1" }), 200);
  assert.equal(await status(url, {}), 401);
  for (const wrong of ["Bearer ", `Bearer ${TOKEN}x`, `Bearer ${TOKEN.slice(1)}`, `Basic ${TOKEN}`, TOKEN])
    assert.equal(await status(url, { authorization: wrong }), 401, wrong);
  for (const origin of ["https://site.example", "null", "", new URL(url).origin]) {
    assert.equal(await status(url, { ...headers, origin }), 403, origin);
    assert.equal(await status(url, { origin }), 403, origin);
  }
  for (const host of ["site.example", "127.0.0.1.site.example"])
    assert.equal(await status(url, { ...headers, host }), 403, host);
  for (const path of ["/", "/mcp/x", "/.well-known/oauth-protected-resource"])
    assert.equal(await status(new URL(path, url), {}, { method: "GET" }), 404, path);
  assert.equal(await status(url, headers, { body: "{" }), 400);
});

test("an allowed origin gets CORS, and still needs the token", async (t) => {
  const origin = "https://app.example";
  const { url, headers } = (await started(t, { allowed_origins: [`${origin}/`] })).host;
  const asking = { origin, "access-control-request-headers": "authorization" };
  const preflight = await ping(url, asking, { method: "OPTIONS" });
  assert.equal(preflight.headers["access-control-allow-headers"], "authorization");
  const answer = await ping(url, { ...headers, origin });
  assert.deepEqual([answer.statusCode, answer.headers["access-control-allow-origin"]], [200, origin]);
  assert.equal(await status(url, { origin }), 401);
  assert.equal(await status(url, { ...headers, origin: `${origin}:8443` }), 403);
});

test("a token names its client from the moment it is added until it is revoked", async (t) => {
  const { user, host } = await started(t, { note: "mine" });
  const editor = await user.json("token", "add", "editor");
  const client = await connect(editor);
  const listing = client.call("browser_tabs");
  const call = await host.next();
  assert.equal(call.client, "editor");
  host.answer(call, { tabs: [] });
  await listing;
  await client.close();

  assert.equal((await user.run("token", "list")).stdout, "default\neditor\n");
  assert.match((await user.run("token", "add", "editor")).stderr, /exists/);
  assert.equal((await user.run("token", "add", "two words")).code, 2);
  assert.equal((await user.run("token", "revoke", "nobody")).code, 1);
  await user.run("token", "revoke", "editor");
  assert.equal(await status(host.url, editor.headers), 401);
  assert.match(
    (await user.run("token", "revoke", "default")).stdout,
    /calls, widgets and grants end.*new token/s,
  );
  assert.equal(await status(host.url, host.headers), 401);
  assert.equal(await status(host.url, (await user.json("connection", "--show-token")).headers), 200);
  assert.equal(JSON.parse(await readFile(user.config)).note, "mine");
});

test("a request that is still arriving does not pass to a new token under its name", async (t) => {
  const { user, host } = await started(t);
  const { headers } = await user.json("token", "add", "editor");
  const accept = "application/json, text/event-stream";
  const slow = request(host.url, {
    method: "POST",
    headers: { ...headers, accept, "content-type": "application/json", expect: "100-continue" },
  });
  // The host asks for the body once it has accepted the token.
  await once(slow, "continue");
  await user.run("token", "revoke", "editor");
  await user.run("token", "add", "editor");
  slow.end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "browser_tabs" } }));
  const [response] = await once(slow, "response");
  assert.match((await json(response)).result.content[0].text, /^denied: /);
});

test("tokens added at the same time are all kept", async (t) => {
  const user = await newUser(t);
  const names = Array.from({ length: 8 }, (_, index) => `client${index}`);
  await Promise.all(names.map((name) => user.run("token", "add", name)));
  assert.deepEqual(await user.json("token", "list", "--json"), ["default", ...names]);
});

test("a new config is private and versioned, and its token is shown only on request", async (t) => {
  const user = await newUser(t);
  const { stdout } = await user.run("connection");
  const { token, ...rest } = JSON.parse(await readFile(user.config));
  assert.deepEqual(rest, { version: 1, port: 8765, allowed_origins: [], clients: {} });
  assert.match(token, /^[0-9a-f]{64}$/);
  assert.equal((await stat(user.config)).mode & 0o777, 0o600);
  assert.ok(!stdout.includes(token));
  assert.deepEqual(await user.json("connection", "--show-token"), {
    url: "http://127.0.0.1:8765/mcp",
    headers: { Authorization: `Bearer ${token}` },
  });
});

const windowsText = `\ufeff{\r\n  "token": "${TOKEN}",\r\n  "port": 0\r\n}\r\n`;
for (const [name, bytes] of Object.entries({
  "UTF-8": Buffer.from(windowsText),
  "UTF-16LE": Buffer.from(windowsText, "utf16le"),
  "UTF-16BE": Buffer.from(windowsText, "utf16le").swap16(),
})) {
  test(`a config in ${name} with a BOM and CRLF works`, async (t) => {
    const user = await newUser(t);
    await put(user.config, bytes);
    const host = await startHost(user);
    assert.equal(await status(host.url, { authorization: `Bearer ${TOKEN}` }), 200);
    assert.deepEqual(await readFile(user.config), bytes);
  });
}

for (const [content, reason] of [
  [`{"token": "${TOKEN}",\n"port": 0,}`, /not a JSON object.*line 2/],
  ["", /not a JSON object/],
  ['{"token": "short", "port": 0}', /too short/],
  ['{"port": 0}', /needs a string as "token"/],
  [`{"token": "${TOKEN}", "port": 70000}`, /0 to 65535/],
  [`{"token": "${TOKEN}", "port": 0, "version": 2}`, /version 2; install a newer dombridge$/],
  [`{"token": "${TOKEN}", "port": 0, "clients": {"twin": "${TOKEN}"}}`, /also that of "default"/],
]) {
  test(`a broken config tells the popup and doctor, and stays: ${reason.source}`, async (t) => {
    const user = await newUser(t);
    await put(user.config, content);
    const host = await startHost(user);
    assert.equal(host.greeting.kind, "failed");
    assert.match(host.greeting.reason, reason);
    assert.ok(host.greeting.reason.startsWith(user.config) && !host.greeting.reason.includes(TOKEN));
    assert.equal(await host.exited, 1);
    const { broken, checks } = await user.json("doctor", "--json");
    assert.deepEqual([broken, checks[0].detail], ["config", host.greeting.reason]);
    assert.equal((await user.run("token", "add", "editor")).code, 1);
    assert.equal(await readFile(user.config, "utf8"), content);
  });
}

test("a config that breaks while the host runs lets nobody in until it is mended", async (t) => {
  const { user, host } = await started(t);
  await put(user.config, "{");
  assert.equal(await status(host.url, host.headers), 503);
  await user.configure();
  assert.equal(await status(host.url, host.headers), 200);
});

test("a port in use tells the popup and doctor", async (t) => {
  const user = await newUser(t);
  const { port } = await occupyPort(user);
  await user.configure({ port });
  const inUse = new RegExp(`port ${port} is in use`);
  assert.match((await startHost(user)).greeting.reason, inUse);
  assert.match((await user.run("doctor")).stdout, inUse);
  const { code, stderr } = await user.run("demo", "--port", `${port}`);
  assert.deepEqual([code, /in use/.test(stderr)], [1, true]);
});

// A call that waits for a person keeps its client from giving up.
import assert from "node:assert/strict";
import { once } from "node:events";
import { describe, test } from "node:test";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, connect } from "../support/mcp.mjs";
import { newUser, startHost } from "./support.mjs";

const ASK = { tab_id: 1, capabilities: ["READ"], wait: 200 };
const GRANTED = { status: "granted", requestId: null, capabilities: ["READ"], mode: "loose" };

async function start(t) {
  const user = await newUser(t);
  await user.configure();
  return { user, host: await startHost(user) };
}

async function askWithProgress(t, connection) {
  const client = await connect(connection);
  t.after(() => client.close());
  const progress = new EventTarget();
  const onprogress = () => progress.dispatchEvent(new Event("made"));
  const asking = client.call("browser_request_access", ASK, { onprogress });
  return { client, asking, nextProgress: () => once(progress, "made") };
}

const askWithFetch = ({ url, headers }, signal) =>
  fetch(url, {
    method: "POST",
    signal,
    headers: {
      ...headers,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "browser_request_access", arguments: ASK },
    }),
  });

describe("a long wait", { concurrency: true, timeout: 60_000 }, () => {
  for (const over of ["HTTP", "stdio"]) {
    test(`sends progress over ${over} until its answer`, async (t) => {
      const { user, host } = await start(t);
      const transport = new StdioClientTransport({ command: BINARY, args: ["stdio"], env: user.env });
      const { asking, nextProgress } = await askWithProgress(t, over === "HTTP" ? host : { transport });
      const call = await host.next();
      for (let count = 0; count < 3; count++) await nextProgress();
      host.answer(call, GRANTED);
      assert.equal((await asking).status, "granted");
    });
  }

  test("without a progress token it starts its response early, and stays JSON", async (t) => {
    const { host } = await start(t);
    const response = await askWithFetch(host);
    assert.equal(response.headers.get("content-type"), "application/json");
    host.answer(await host.next(), GRANTED);
    assert.equal((await response.json()).result.structuredContent.status, "granted");
  });

  test("is withdrawn when its client hangs up on the event stream", async (t) => {
    const { host } = await start(t);
    const { client, asking, nextProgress } = await askWithProgress(t, host);
    const { id } = await host.next();
    await nextProgress();
    await Promise.all([assert.rejects(asking), client.close()]);
    assert.deepEqual(await host.next(), { kind: "cancel", id });
  });

  test("is withdrawn when its client hangs up on the early response", async (t) => {
    const { host } = await start(t);
    const abort = new AbortController();
    await askWithFetch(host, abort.signal);
    const { id } = await host.next();
    abort.abort();
    assert.deepEqual(await host.next(), { kind: "cancel", id });
  });
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { BINARY, scratchHome } from "../support/mcp.mjs";
import { put, run } from "../support/system.mjs";
import { until } from "../support/until.mjs";

export const TOKEN = "t".repeat(43);

/** A user with an empty home folder, which goes when the test ends. */
export async function newUser(t) {
  const { home, env, remove } = await scratchHome();
  const cleanups = [remove];
  t?.after(close);
  const config = join(home, ".config/dombridge/config.json");
  async function close() {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  }
  return {
    home,
    env,
    config,
    close,
    defer: (cleanup) => cleanups.push(cleanup),
    configure: (keys) => put(config, JSON.stringify({ token: TOKEN, port: 0, ...keys }), { mode: 0o600 }),
    run: (...args) => run(BINARY, args, { env, cwd: home }),
    json: async (...args) => JSON.parse((await run(BINARY, args, { env, cwd: home })).stdout),
  };
}

/** Starts the host as Firefox does, and plays the extension on its pipes. */
export async function startHost(user) {
  const child = spawn(BINARY, ["/any/dombridge.json", "bridge@dombridge"], { env: user.env });
  const exited = once(child, "close").then(([code]) => code);
  const host = { child, exited, inbox: [], frameSizes: [], log: "" };
  user.defer(() => child.stdin.on("error", () => {}).end() && exited);
  child.stderr.on("data", (data) => {
    host.log += data;
  });
  let bytes = Buffer.alloc(0);
  let pieces = "";
  child.stdout.on("data", (data) => {
    bytes = Buffer.concat([bytes, data]);
    while (bytes.length >= 4 && bytes.length >= 4 + bytes.readUInt32LE()) {
      const size = bytes.readUInt32LE();
      const message = JSON.parse(bytes.subarray(4, 4 + size));
      bytes = bytes.subarray(4 + size);
      host.frameSizes.push(size);
      if (message.kind === "chunk") pieces += message.text;
      if (message.kind !== "chunk" || message.last) {
        host.inbox.push(pieces ? JSON.parse(pieces) : message);
        pieces = "";
      }
    }
  });
  host.next = () => until(() => host.inbox.shift());
  host.send = (json) => {
    const length = Buffer.alloc(4);
    length.writeUInt32LE(Buffer.byteLength(json));
    child.stdin.write(Buffer.concat([length, Buffer.from(json)]));
  };
  host.answer = ({ id }, value, notices = []) =>
    host.send(JSON.stringify({ kind: "answer", id, outcome: { Ok: { value, notices } } }));
  host.greeting = await host.next();
  host.url = host.greeting.url;
  host.headers = { Authorization: `Bearer ${host.greeting.token}` };
  return host;
}

/** Holds a port as another program would, and counts who connects. */
export async function occupyPort(user) {
  const taken = { connections: 0 };
  const server = createServer((socket) => {
    taken.connections++;
    socket.on("error", () => {}).end("not HTTP\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  user.defer(() => server.close());
  return Object.assign(taken, { port: server.address().port });
}

/** The live processes that have this home folder. */
export async function processesIn(home) {
  const found = [];
  for (const pid of (await readdir("/proc")).filter((name) => /^\d+$/.test(name))) {
    const read = (name) => readFile(`/proc/${pid}/${name}`, "utf8").catch(() => "");
    if ((await read("environ")).split("\0").includes(`HOME=${home}`))
      found.push({ pid: Number(pid), args: (await read("cmdline")).split("\0") });
  }
  return found;
}

export const ON_LINUX = { skip: process.platform !== "linux" && "this reads /proc and Linux's folders" };
export const isHost = ({ args }) => args[2] === "bridge@dombridge";

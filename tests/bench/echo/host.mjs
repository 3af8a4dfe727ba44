// A native host that hands each `tools/call` to its extension, and answers with what comes back. It checks nothing.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";

const waiting = [];
let unread = Buffer.alloc(0);

process.stdin.on("end", () => process.exit());
process.stdin.on("data", (data) => {
  unread = Buffer.concat([unread, data]);
  while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32LE()) {
    const end = 4 + unread.readUInt32LE();
    waiting.shift()({ content: [{ type: "text", text: JSON.parse(unread.subarray(4, end)) }] });
    unread = unread.subarray(end);
  }
});

function relay(text, answer) {
  const frame = Buffer.from(`    ${JSON.stringify(text)}`);
  frame.writeUInt32LE(frame.length - 4);
  waiting.push(answer);
  process.stdout.write(frame);
}

function serve({ id, method, params }, response) {
  const answer = (result) =>
    response
      .setHeader("content-type", "application/json")
      .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  const serverInfo = { name: "echo", version: "1" };
  if (id === undefined) response.writeHead(202).end();
  else if (method === "tools/call") relay(params.arguments.text, answer);
  else if (method === "initialize") answer({ ...params, capabilities: { tools: {} }, serverInfo });
  else answer({});
}

const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  let body = "";
  request.on("data", (part) => {
    body += part;
  });
  request.on("end", () => serve(JSON.parse(body), response));
});
server.listen(0, "127.0.0.1", () => writeFileSync(process.argv[2], `${server.address().port}`));

// `dombridge call` and `dombridge skill`, with the test in the extension's place.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { newUser, startHost, TOKEN } from "./support.mjs";

let user, host;
before(async () => {
  user = await newUser();
  await user.configure({ clients: { editor: "e".repeat(32) } });
  host = await startHost(user);
});
after(() => user.close());

async function call(args, value) {
  const running = user.run("call", ...args);
  const sent = await host.next();
  host.answer(sent, value);
  return { ...sent, ...(await running) };
}

test("arguments get their tool's types, and text stays text", async () => {
  const args = ["browser_type", "tab_id=3", "selector=[a=b]", "text=12", "clear=false", "--client", "editor"];
  const { request, client, stdout, code } = await call(args, true);
  assert.deepEqual(request.args, { tab_id: 3, selector: "[a=b]", text: "12", clear: false });
  assert.deepEqual([client, code, JSON.parse(stdout)], ["editor", 0, { performed: "type", notices: [] }]);
});

test("an outline is printed as text or as JSON, and an image goes to its file", async () => {
  const snapshot = ["browser_snapshot", "tab_id=1", "--url", host.url, "--token", TOKEN];
  assert.equal((await call(snapshot, 'page "A"')).stdout, 'page "A"\n');
  assert.deepEqual(JSON.parse((await call([...snapshot, "--json"], "x")).stdout), {
    value: "x",
    notices: [],
  });
  await call(["browser_screenshot", "tab_id=1", "--out", "a.png"], {
    data: btoa("PNG"),
    mimeType: "image/png",
  });
  assert.equal(await readFile(join(user.home, "a.png"), "utf8"), "PNG");
  assert.match((await user.run("call", "browser_screenshot", "tab_id=1")).stderr, /--out FILE/);
});

test("a failure goes to stderr with its code, and a wrong command line says what is right", async () => {
  const running = user.run("call", "dom_read", "tab_id=1", "selector=p");
  const outcome = { Err: { code: "denied", message: "ask first" } };
  host.send(JSON.stringify({ kind: "answer", id: (await host.next()).id, outcome }));
  assert.deepEqual(await running, { code: 1, stdout: "", stderr: "denied: ask first\n" });
  assert.match((await user.run("call", "tabs")).stderr, /browser_tabs/);
  assert.match((await user.run("call", "dom_read", "p")).stderr, /KEY=VALUE/);
});

test("each command in the skill reaches the extension with its arguments", async () => {
  const { stdout: skill } = await user.run("skill");
  assert.match(skill, /^---\nname: dombridge\ndescription: .+\n---\n/);
  const commands = skill.match(/^dombridge call .*/gm);
  assert.ok(commands.length >= 5);
  for (const command of commands) {
    const words = command.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ""));
    const { request } = await call(words.slice(2), { data: "" });
    const usage = new RegExp(`^- \`${words[2]}\\b(.*?)\``, "m").exec(skill)[1];
    for (const [name, value] of Object.entries(request.args)) {
      assert.ok(usage.includes(`${name}=`), `${words[2]} takes no ${name}`);
      assert.ok(!/^[[{]/.test(value) || typeof value === "object", `${name} is not JSON`);
    }
  }
});

// What the host makes of an upload's paths, with the test in the extension's place.
import assert from "node:assert/strict";
import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { connect } from "../support/mcp.mjs";
import { put } from "../support/system.mjs";
import { newUser, startHost } from "./support.mjs";

let user, host, client;
const at = (path) => `${user.home}/${path}`;
const upload = (...files) => ({ selector: "input", files });
const single = (...files) => client.call("browser_upload", { tab_id: 1, ...upload(...files) });

before(async () => {
  user = await newUser();
  await user.configure({ upload_dirs: ["~/shared"] });
  await Promise.all([
    put(at("shared/sub/Grüße.png"), Buffer.from([0, 255, 1])),
    put(at("shared/large"), Buffer.alloc(7 * 2 ** 20)),
    put(at("shared-not/secret.txt"), "secret"),
  ]);
  await symlink(at("shared-not"), at("shared/out"));
  await symlink(at("shared/sub"), join(user.home, "in"));
  host = await startHost(user);
  client = await connect(host);
});
after(() => client.close().then(user.close));

async function relayed(calling, value) {
  const call = await host.next();
  host.answer(call, value);
  await calling;
  return call.request.args;
}

test("a file under upload_dirs goes on with its name and contents, also in a step", async () => {
  const expected = { name: "Grüße.png", type: null, text: null, base64: "AP8B", path: null };
  for (const path of [at("shared/sub/Grüße.png"), at("in/Grüße.png"), "~/shared/sub/../sub/Grüße.png"])
    assert.deepEqual((await relayed(single({ path }), true)).files, [expected]);
  const steps = [{ do: "upload", ...upload({ path: at("in/Grüße.png"), name: "b.png" }) }];
  const batch = await relayed(client.call("browser_do", { tab_id: 1, steps }), "");
  assert.deepEqual(batch.steps[0].files, [{ ...expected, name: "b.png" }]);
});

test("a path outside is denied, however it is spelt and whether or not it exists", async () => {
  const outside = [
    "shared-not/secret.txt",
    "shared/../shared-not/secret.txt",
    "shared/out/secret.txt",
    "shared/out/no",
  ];
  for (const path of [...outside.map(at), "shared/large", ""])
    assert.equal((await single({ path })).code, "denied", path);
  const steps = [
    { do: "press_key", key: "a" },
    { do: "upload", ...upload({ path: at(outside[0]) }) },
  ];
  const { code, message } = await client.call("browser_do", { tab_id: 1, steps });
  assert.deepEqual([code, message.slice(0, 6), host.inbox], ["denied", "step 2", []]);
});

test("a missing file, a folder and too many bytes each say so", async () => {
  assert.match((await single({ path: at("shared/no") })).message, /cannot be read/);
  assert.match((await single({ path: at("shared/sub") })).message, /not a file/);
  assert.equal((await single({ path: "/a".repeat(1_000_000) })).code, "too_large");
  const large = { path: at("shared/large") };
  assert.equal((await single(large, large)).code, "too_large");
});

test("without upload_dirs no file is read, and a relative folder is a fault of the config", async () => {
  await user.configure();
  assert.equal((await single({ path: at("shared/large") })).code, "denied");
  await user.configure({ upload_dirs: ["shared"] });
  assert.match((await user.run("connection")).stderr, /whole paths as "upload_dirs"/);
});

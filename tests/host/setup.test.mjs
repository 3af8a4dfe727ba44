// The way of an everyday user: setup, an ordinary start of Firefox ESR, an MCP read.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { openMarionette, WITH_MARIONETTE } from "../extension/support/marionette.mjs";
import { connect } from "../support/mcp.mjs";
import { proxyPreferences, startRefusingProxy } from "../support/proxy.mjs";
import { startSite } from "../support/site.mjs";
import { until } from "../support/until.mjs";
import { isHost, newUser, ON_LINUX, processesIn } from "./support.mjs";

const ESR = process.env.FIREFOX_ESR_BINARY;
const skip = ON_LINUX.skip || (!ESR && "Firefox ESR is not installed");

/** A new user who has run `setup`. Their Firefox stays off the network. */
async function afterSetup(t, preferences = {}) {
  const user = await newUser(t);
  user.env.FIREFOX_BINARY = ESR;
  await user.configure();
  const { selected_profile: profile } = await user.json("setup", "--json");
  assert.deepEqual(await processesIn(user.home), []);
  const all = Object.entries({ ...proxyPreferences(await startRefusingProxy()), ...preferences });
  const lines = all.map((entry) => `user_pref(${JSON.stringify(entry).slice(1, -1)});\n`);
  await appendFile(join(profile.path, "user.js"), lines.join(""));
  return { user, profile };
}

test("after setup, Firefox ESR serves a client, and goes on doing so after a restart", {
  skip,
}, async (t) => {
  const { user } = await afterSetup(t);
  const site = await startSite();
  user.defer(site.close);
  const connection = await user.json("connection", "--show-token");

  let client;
  for (const heading of ["First start", "Second start"]) {
    const url = site.page(`<h1>${heading}</h1>`);
    const firefox = spawn(ESR, ["--headless", url], { env: user.env, stdio: "ignore" });
    user.defer(() => firefox.kill("SIGKILL"));
    client ??= await until(() => connect(connection).catch(() => null), { timeout: 120_000 });
    const tabs = () =>
      client.call("browser_tabs").then(
        ({ tabs }) => tabs ?? [],
        () => [],
      );
    const tab = await until(async () =>
      (await tabs()).find((tab) => tab.url === url && tab.status === "complete"),
    );
    assert.equal((await client.call("dom_read", { tab_id: tab.id, selector: "h1" })).value, heading);
    assert.equal((await client.call("dom_remove", { tab_id: tab.id, selector: "h1" })).code, "denied");
    // Firefox saves its add-ons and their permissions a moment after its start.
    await until(async () => (await user.run("doctor")).code === 0);
    await until(async () =>
      (await user.json("profiles", "--json")).some(({ extension }) => extension === "enabled"),
    );
    assert.equal((await processesIn(user.home)).filter(isHost).length, 1);
    firefox.kill("SIGKILL");
    await until(async () => (await processesIn(user.home)).length === 0);
  }
  await client.close();
  assert.equal((await user.json("doctor", "--json")).broken, "host");
});

test("in a profile that has been used before, one start after setup is enough", { skip }, async (t) => {
  const { user, profile } = await afterSetup(t);
  async function startUntil(isDone) {
    const firefox = spawn(ESR, ["--headless"], { env: user.env, stdio: "ignore" });
    user.defer(() => firefox.kill("SIGKILL"));
    await until(isDone);
    firefox.kill("SIGKILL");
    await until(async () => (await processesIn(user.home)).length === 0);
  }
  const saved = (name) => readFile(join(profile.path, name), "utf8").catch(() => "");
  await user.json("uninstall", "--json");
  // With these two, Firefox takes its add-ons to be known, and does not look for new files.
  await startUntil(
    async () => (await saved("prefs.js")).includes("lastAppBuildId") && saved("addonStartup.json.lz4"),
  );
  await user.json("setup", "--json");
  await startUntil(async () => (await user.run("doctor")).code === 0);
});

test("doctor notices an extension that was enabled by hand, and profiles a new group", {
  skip,
}, async (t) => {
  // With this, Firefox treats the file as it does a signed one, for which setup changes no preference.
  const { user, profile } = await afterSetup(t, {
    "extensions.autoDisableScopes": 15,
    ...WITH_MARIONETTE.preferences,
  });
  const child = spawn(ESR, ["--headless"], { env: { ...user.env, ...WITH_MARIONETTE.env }, stdio: "ignore" });
  user.defer(() => child.kill("SIGKILL") && until(async () => (await processesIn(user.home)).length === 0));
  const firefox = await openMarionette(profile.path);
  user.defer(firefox.close);
  const scopes = await firefox.run(() =>
    Services.prefs.getDefaultBranch("").getIntPref("extensions.autoDisableScopes"),
  );
  assert.match(
    await readFile(join(profile.path, "user.js"), "utf8"),
    new RegExp(`Scopes", ${scopes & ~1}\\); //`),
  );
  const doctor = () => user.json("doctor", "--json");
  await until(async () => /about:addons/.test((await doctor()).checks[3].detail));
  await firefox.run(async () => (await AddonManager.getAddonByID("bridge@dombridge")).enable());
  await until(
    async () =>
      (await doctor()).checks
        .filter(({ ok }) => !ok)
        .map(({ link }) => link)
        .join() === "sites",
  );
  assert.equal(
    await firefox.run(() =>
      WebExtensionPolicy.getByID("bridge@dombridge").allowedOrigins.matches("https://a.test/"),
    ),
    false,
  );

  const second = await firefox.run(async () => (await SelectableProfileService.createNewProfile(false)).path);
  const paths = async () => (await user.json("profiles", "--json")).map(({ path }) => path);
  await until(async () => (await paths()).includes(second));
  assert.ok((await paths()).includes(profile.path));
});

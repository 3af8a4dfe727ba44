// The set-up commands on home folders as users have them. setup.test.mjs has the real Firefox.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readdir, readFile, realpath, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { BINARY } from "../support/mcp.mjs";
import { ROOT } from "../support/site.mjs";
import { put, run } from "../support/system.mjs";
import { newUser, ON_LINUX, TOKEN } from "./support.mjs";

const XPI = "extensions/bridge@dombridge.xpi";
const MANIFEST = "native-messaging-hosts/dombridge.json";

/** A user whose Firefox only tells its version, with the profiles "main" (the default) and "work". */
async function userOf(t, version, root = ".mozilla/firefox") {
  const user = await newUser(t);
  const at = (...path) => join(user.home, ...path);
  await user.configure();
  user.env.FIREFOX_BINARY = await put(at("bin/firefox"), `#!/bin/sh\necho Mozilla Firefox ${version}\n`, {
    mode: 0o755,
  });
  const [main, work] = [at(root, "a1.main"), at("Mein Büro #2")];
  const list = `[Install4F96]\nDefault=a1.main\n[Profile0]\nName=main\nIsRelative=1\nPath=a1.main
[Profile1]\nName=work\nIsRelative=0\nPath=${work}\nDefault=1\n[Profile2]\nName=deleted\nPath=gone\n`;
  await put(at(root, "profiles.ini"), `\ufeff${list.replaceAll("\n", "\r\n")}`);
  for (const profile of [main, work]) await lastUsedBy(profile, version.replace(/esr|b\d+/, ""), at("bin"));
  const finding = async (link) =>
    (await user.json("doctor", "--json")).checks.find((check) => check.link === link);
  return { ...user, at, main, work, finding };
}

/** The archives of a Firefox in `folder`, with the two files that tell how it was built. */
async function archivesIn(folder, { requiresSigning = true, disabledScopes = 15 }) {
  const zip = "import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'w') as z: z.writestr(*sys.argv[2:])";
  for (const [archive, name, text] of [
    ["omni.ja", "modules/AppConstants.sys.mjs", `{\n  MOZ_REQUIRE_SIGNING: ${requiresSigning},\n}`],
    [
      "browser/omni.ja",
      "defaults/preferences/firefox.js",
      `pref("extensions.autoDisableScopes", ${disabledScopes});\n`,
    ],
  ]) {
    const path = await put(join(folder, archive), "");
    await run(process.env.DOMBRIDGE_PYTHON ?? "python3", ["-c", zip, path, name, text]);
  }
}

const lastUsedBy = (profile, version, folder) =>
  put(
    join(profile, "compatibility.ini"),
    `[Compatibility]\nLastVersion=${version}_1/1\nLastPlatformDir=${folder}\n`,
  );

describe("set-up commands", ON_LINUX, () => {
  test("profiles lists those that exist, with the installation's default", async (t) => {
    const user = await userOf(t, "153.0esr", ".config/mozilla/firefox");
    const common = { browser: "firefox", extension: "absent" };
    assert.deepEqual(await user.json("profiles", "--json"), [
      { name: "main", path: user.main, default: true, ...common },
      { name: "work", path: user.work, default: false, ...common },
    ]);
  });

  test("on ESR, setup installs the XPI, and uninstall restores the user's files", async (t) => {
    const user = await userOf(t, "153.0esr");
    const own = Buffer.from('// café\r\nuser_pref("mine", 1);\r\n', "latin1");
    const userJs = await put(join(user.main, "user.js"), own);
    for (const _twice of [1, 2]) assert.match((await user.run("setup")).stdout, /unsigned/);
    assert.ok(existsSync(join(user.main, XPI)) && !existsSync(join(user.work, XPI)));
    assert.equal((await readFile(userJs, "latin1")).match(/signatures\.required/g).length, 1);
    assert.equal(JSON.parse(await readFile(user.at(".mozilla", MANIFEST))).path, await realpath(BINARY));
    assert.match((await user.finding("extension")).detail, /restart Firefox/);

    const prefsJs = await put(
      join(user.main, "prefs.js"),
      'a\nuser_pref("xpinstall.signatures.required", false);\nb\n',
    );
    assert.equal((await user.json("uninstall", "--json")).removed.length, 3);
    assert.deepEqual([await readFile(userJs), await readFile(prefsJs, "utf8")], [own, "a\nb\n"]);
    assert.ok(existsSync(user.config));
    assert.match((await user.run("uninstall")).stdout, /Nothing was installed/);
  });

  test("a setting in a comment does not count, and an editor may change the line ends", async (t) => {
    const user = await userOf(t, "153.0esr");
    const own = 'user_pref("mine", 1);\n/*\nuser_pref("xpinstall.signatures.required", false);\n*/\n';
    for (const end of ["\r\n", "\r"]) {
      const userJs = await put(join(user.main, "user.js"), own);
      await user.run("setup");
      const added = await readFile(userJs, "utf8");
      assert.match(added.slice(own.length), /signatures\.required", false/);
      await put(userJs, added.replaceAll("\n", end));
      await user.run("uninstall");
      assert.equal(await readFile(userJs, "utf8"), own.replaceAll("\n", end));
    }
  });

  test("uninstall turns signature checks on again after an editor has added a BOM", async (t) => {
    const user = await userOf(t, "153.0esr");
    await user.run("setup");
    const added = await readFile(join(user.main, "user.js"), "utf8");
    await put(join(user.main, "user.js"), `\ufeff${added}`);
    const prefsJs = await put(join(user.main, "prefs.js"), added.replace(/ \/\/.*/g, ""));
    await user.run("uninstall");
    assert.equal(await readFile(prefsJs, "utf8"), "");
  });

  test("uninstall keeps the host for as long as another profile uses it", async (t) => {
    const user = await userOf(t, "153.0esr");
    for (const profile of ["main", "work"]) await user.run("setup", "--profile", profile);
    for (const [profile, stays] of [
      ["main", true],
      ["work", false],
    ]) {
      await user.run("uninstall", "--profile", profile);
      assert.equal(existsSync(user.at(".mozilla", MANIFEST)), stays);
    }
  });

  test("uninstall keeps the host for a temporary add-on, until it is told to remove everything", async (t) => {
    const user = await userOf(t, "157.0");
    const { extension } = await user.json("setup", "--profile", "work", "--json");
    const preset = user.at(".mozilla/managed-storage/bridge@dombridge.json");
    await put(preset, JSON.stringify({ ...JSON.parse(await readFile(preset)), description: "Other words" }));
    const present = () => [user.at(".mozilla", MANIFEST), extension.path, preset].map(existsSync);
    assert.match((await user.run("uninstall", "--profile", "main")).stdout, /The host stays/);
    assert.deepEqual(present(), [true, true, true]);
    await user.run("uninstall");
    assert.deepEqual(present(), [false, false, false]);
  });

  test("a preference or preset that the user made stays", async (t) => {
    const user = await userOf(t, "153.0esr");
    const files = {
      [join(user.work, "prefs.js")]: 'user_pref("xpinstall.signatures.required", false);\n',
      [user.at(".mozilla/managed-storage/bridge@dombridge.json")]: '{"data": {"rules": []}}',
    };
    for (const [path, content] of Object.entries(files)) await put(path, content);
    assert.equal((await user.json("setup", "--profile", "work", "--json")).selected_profile.path, user.work);
    await user.run("uninstall");
    for (const [path, content] of Object.entries(files)) assert.equal(await readFile(path, "utf8"), content);
  });

  test("the user's own autoDisableScopes loses only the profile's scope, and comes back", async (t) => {
    const user = await userOf(t, "153.0esr");
    const line = (value) => `user_pref("extensions.autoDisableScopes", ${value});`;
    for (const [own, needed] of [
      [0, 0],
      [3, 2],
    ]) {
      const prefsJs = await put(join(user.main, "prefs.js"), `${line(own)}\n`);
      await user.run("setup");
      const added = (await readFile(join(user.main, "user.js"), "utf8")).match(/^.*autoDisable.*;/m);
      assert.equal(added?.[0] ?? line(own), line(needed));
      // Firefox copies user.js to there.
      await put(prefsJs, `${line(needed)}\n`);
      await user.run("uninstall");
      assert.equal(await readFile(prefsJs, "utf8"), `${line(own)}\n`);
    }
  });

  test("the build's own default of autoDisableScopes loses only the profile's scope", async (t) => {
    const user = await userOf(t, "153.0esr");
    const scopes = async () => {
      await user.run("setup");
      return (await readFile(join(user.main, "user.js"), "utf8")).match(/(?<=autoDisableScopes", )\d+/g);
    };
    assert.deepEqual(await scopes(), ["14"]);
    await archivesIn(user.at("bin"), { disabledScopes: 3 });
    assert.deepEqual(await scopes(), ["2"]);
  });

  test("Developer Edition and Nightly keep the unsigned extension, and Beta does not", async (t) => {
    for (const [version, build, behindWrapper, stays] of [
      ["158.0b3", { requiresSigning: false }, false, true],
      ["158.0b3", { requiresSigning: false }, true, true],
      ["158.0b3", { requiresSigning: true }, false, false],
      ["159.0a1", null, false, true],
    ]) {
      const user = await userOf(t, version);
      const folder = user.at(behindWrapper ? "lib/firefox" : "bin");
      if (build) await archivesIn(folder, build);
      if (behindWrapper) await lastUsedBy(user.main, "158.0", folder);
      const { extension } = await user.json("setup", "--json");
      assert.deepEqual([extension.temporary, existsSync(join(user.main, XPI))], [!stays, stays], version);
    }
  });

  test("in a macOS bundle, a profile and its program find each other", async (t) => {
    const user = await userOf(t, "153.0esr");
    const contents = user.at("Firefox Developer Edition.app/Contents");
    const script = "#!/bin/sh\necho Mozilla Firefox 158.0b3\n";
    const program = await put(join(contents, "MacOS/firefox"), script, { mode: 0o755 });
    await archivesIn(join(contents, "Resources"), { requiresSigning: false });
    await lastUsedBy(user.main, "157.0", join(contents, "Resources"));
    delete user.env.FIREFOX_BINARY;
    for (const flags of [[], ["--firefox-binary", program]]) {
      const { firefox, selected_profile, extension } = await user.json("setup", "--json", ...flags);
      assert.deepEqual([firefox.path, selected_profile?.name, extension.temporary], [program, "main", false]);
    }
  });

  test("a profile group's members are listed and cleaned, whichever of them ran last", async (t) => {
    const user = await userOf(t, "153.0esr");
    const at = (...path) => user.at(".mozilla/firefox", ...path);
    const ranLast = (path) =>
      put(
        at("profiles.ini"),
        `[Install4F96]\nDefault=${path}\n[Profile0]\nName=main\nPath=${path}\nStoreID=5e1f\n`,
      );
    const groups = {
      "a1.main": "5e1f",
      "b2.Profile 1": "5e1f",
      "Profiles/c3.Büro": "5e1f",
      "d4.forgotten": "0000",
    };
    for (const [folder, group] of Object.entries(groups))
      await put(at(folder, "prefs.js"), `user_pref("toolkit.profiles.storeID", "${group}");\n`);
    await ranLast("a1.main");
    const names = async () => (await user.json("profiles", "--json")).map(({ name }) => name).sort();
    assert.deepEqual(await names(), ["b2.Profile 1", "c3.Büro", "main"]);
    await user.run("setup");
    assert.match(await readFile(at("a1.main/user.js"), "utf8"), /signatures/);
    await ranLast("b2.Profile 1");
    assert.deepEqual(await names(), ["a1.main", "c3.Büro", "main"]);
    await user.run("uninstall");
    assert.deepEqual(
      [await readFile(at("a1.main/user.js"), "utf8"), existsSync(at("a1.main", XPI))],
      ["", false],
    );
  });

  test("on release Firefox, setup unpacks the extension and explains about:debugging", async (t) => {
    const user = await userOf(t, "157.0");
    const { extension, notes, connection } = await user.json("setup", "--json");
    assert.equal(JSON.parse(await readFile(extension.path)).manifest_version, 3);
    assert.match(notes.join(), /about:debugging/);
    assert.ok(!JSON.stringify(connection).includes(TOKEN));
    assert.deepEqual(await readdir(user.main), ["compatibility.ini"]);
  });

  test("a signed XPI goes into the profile and changes no preference", async (t) => {
    const user = await userOf(t, "157.0");
    const signed = await put(user.at("signed.xpi"), await readFile(join(ROOT, "build/dombridge.xpi")));
    const sign =
      "import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'a') as z: z.writestr('META-INF/cose.sig', '')";
    await run(process.env.DOMBRIDGE_PYTHON ?? "python3", ["-c", sign, signed]);
    assert.match(
      (await user.run("setup", "--xpi", "signed.xpi", "--profile", user.work)).stdout,
      /about:addons/,
    );
    assert.deepEqual(await readdir(user.work), ["compatibility.ini", "extensions"]);
  });

  test("a wrong flag or an old Firefox is refused before anything is written", async (t) => {
    const user = await userOf(t, "140.3esr");
    assert.match((await user.run("setup")).stderr, /140\.3esr; install Firefox 150/);
    for (const [flag, value, reason] of [
      ["--profile", "nope", /no profile "nope"/],
      ["--xpi", user.config, /not dombridge's extension/],
      ["--executable", "nope", /correct --executable/],
      ["--firefox-binary", "nope", /correct --firefox-binary/],
    ]) {
      const { code, stderr } = await user.run("setup", flag, value);
      assert.equal(code, 1);
      assert.match(stderr, reason);
    }
    assert.deepEqual(await readdir(user.at(".mozilla")), ["firefox"]);
  });

  test("setup offers ff-mcp's token and port, and takes them only when told", async (t) => {
    const user = await userOf(t, "157.0");
    const theirs = { token: "f".repeat(43), port: 4321, allowed_origins: ["https://app.example"] };
    await put(user.at(".config/ff-mcp/config.json"), JSON.stringify(theirs));
    assert.match((await user.run("setup")).stdout, /--import-ff-mcp/);
    assert.equal(JSON.parse(await readFile(user.config)).token, TOKEN);
    await user.configure({ allowed_origins: ["https://mine.example"] });
    for (const _twice of [1, 2]) await user.run("setup", "--import-ff-mcp");
    assert.deepEqual(JSON.parse(await readFile(user.config)), {
      version: 1,
      ...theirs,
      allowed_origins: ["https://mine.example", "https://app.example"],
      clients: {},
    });
    assert.doesNotMatch((await user.run("setup")).stdout, /ff-mcp/);
  });

  test("a config that is not UTF-8 is refused, and not written back with its letters lost", async (t) => {
    const user = await userOf(t, "157.0");
    const saved = Buffer.from(JSON.stringify({ token: TOKEN, clients: { büro: "b".repeat(32) } }), "latin1");
    await put(user.config, saved);
    assert.match((await user.run("token", "add", "editor")).stderr, /not UTF-8 text; save it as UTF-8/);
    assert.deepEqual(await readFile(user.config), saved);
  });

  test("doctor names each broken link in turn", async (t) => {
    const user = await userOf(t, "153.0esr");
    const broken = async () => (await user.json("doctor", "--json")).broken;
    assert.equal((await user.run("doctor")).code, 1);
    assert.equal(await broken(), "manifest");
    const moved = await put(user.at("old/dombridge"), "", { mode: 0o755 });
    await user.run("install-native", "--executable", "old/dombridge");
    assert.equal(await broken(), "extension");
    await rm(dirname(moved), { recursive: true });
    assert.match((await user.finding("manifest")).detail, /old\/dombridge, which is not a program/);
    await user.run("setup");
    const known = (active) => JSON.stringify({ addons: [{ id: "bridge@dombridge", active }] });
    await put(join(user.main, "extensions.json"), known(false));
    assert.match((await user.finding("extension")).detail, /about:addons/);
    await put(join(user.main, "extensions.json"), known(true));
    assert.equal(await broken(), "sites");
    const granted = (origins) =>
      put(join(user.main, "extension-preferences.json"), JSON.stringify({ "bridge@dombridge": { origins } }));
    await granted(["*://one.test/*"]);
    assert.match((await user.finding("sites")).detail, /Ask Firefox/);
    await granted(["<all_urls>"]);
    assert.equal(await broken(), "host");
  });

  for (const [root, advice] of [
    ["snap/firefox/common/.mozilla/firefox", /Snap.*portal/],
    [".var/app/org.mozilla.firefox/.mozilla/firefox", /Flatpak.*157/],
  ]) {
    test(`doctor explains the sandbox of ${root}`, async (t) => {
      const user = await userOf(t, "157.0", root);
      assert.ok((await user.json("setup", "--json")).extension.path.startsWith(user.main));
      assert.match((await user.finding("sandbox")).detail, advice);
    });
  }

  test("LibreWolf gets a manifest in its own folder", async (t) => {
    const user = await userOf(t, "157.0-1", ".librewolf");
    assert.match((await user.finding("manifest")).detail, /where LibreWolf looks/);
    await user.run("install-native");
    assert.ok(existsSync(user.at(".librewolf", MANIFEST)) && (await user.finding("manifest")).ok);
  });
});

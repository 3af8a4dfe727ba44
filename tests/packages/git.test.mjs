// The two installs from the repository. They build its last commit from nothing, so only --full runs them.
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { NEEDS_FIREFOX, startFirefox } from "../support/mcp.mjs";
import { ROOT, startSite } from "../support/site.mjs";
import { doTheBinarysJob, doTheWheelsJob } from "./jobs.mjs";
import { outside, pythonWith, succeed } from "./support.mjs";

const REPOSITORY = pathToFileURL(ROOT).href.replace(/\/$/, "");
// What `cargo xtask` has set for itself is not in a user's shell.
const isOurs = (name) => /^(DOMBRIDGE_|CARGO_(MANIFEST|PKG|TARGET)_|CARGO$|LD_LIBRARY_PATH$)/.test(name);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name)));

if (process.env.DOMBRIDGE_FULL) {
  test("cargo install --git gives a binary with its assets", NEEDS_FIREFOX, async (t) => {
    const { folder, remove } = await outside();
    t.after(remove);
    await succeed("cargo", ["install", "--locked", "--git", REPOSITORY, "dombridge", "--root", folder], {
      cwd: folder,
      env,
    });
    await doTheBinarysJob(t, join(folder, "bin/dombridge"));
  });

  test("pip install git+… gives the Python package", NEEDS_FIREFOX, async (t) => {
    const { folder, remove } = await outside();
    t.after(remove);
    const python = await pythonWith(folder, `git+${REPOSITORY}#subdirectory=worker/python`, {
      cwd: folder,
      env,
    });
    const [site, firefox] = await Promise.all([startSite(), startFirefox()]);
    t.after(() => firefox.close().finally(site.close));
    await doTheWheelsJob(python, firefox, site.page("<h2>One</h2><h2>Two</h2>"));
  });
}

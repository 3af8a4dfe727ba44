// Five jobs as an agent does them: over MCP, in a background tab, with everyday preferences. The app's own data judges each.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { NEEDS_FIREFOX, startFirefox } from "../support/mcp.mjs";
import { put } from "../support/system.mjs";
import { LOGIN, startDjango, startGitea, startJupyter, startSmallApps } from "./apps.mjs";
import { CELLS, checkDjango, checkGitea, checkJupyter, ISSUE, UPLOAD } from "./outcomes.mjs";

const click = (selector, more) => ({ do: "click", selector, ...more });
const type = (selector, text) => ({ do: "type", selector, text });
const press = (key) => ({ do: "press_key", key });
const waitFor = (what) => ({ do: "wait_for", timeout: 60, ...what });
const signIn = (button) => [
  type('textbox "Username"', LOGIN.name),
  type('textbox "Password"', LOGIN.password),
  click(`button "${button}"`),
];

const needs = (variable) => ({ skip: !process.env[variable] && "this app comes with --full" });

describe("an agent's jobs", NEEDS_FIREFOX, () => {
  let firefox;
  before(async () => {
    firefox = await startFirefox({ allow: ["READ", "INTERACT", "INSPECT"], urls: ["about:blank"] });
  });
  after(() => firefox?.close());

  function tab(tab_id) {
    async function ask(tool, args) {
      const { content, message } = await firefox.call(tool, { tab_id, ...args });
      assert.ok(content, message);
      return content[0].text;
    }
    return { ask, do: (...steps) => ask("browser_do", { steps }) };
  }

  /** Starts the app and opens it. When the job is over, the user's tab must still be the active one. */
  async function begin(t, start, path) {
    const app = await start();
    const active = async () => (await firefox.call("browser_tabs")).tabs.find((tab) => tab.active).id;
    const users = await active();
    const { tabId } = await firefox.call("browser_open_tab", { url: app.origin + path(app) });
    t.after(async () => {
      const activeNow = await active();
      await firefox.call("browser_close_tab", { tab_id: tabId });
      await app.close();
      assert.equal(activeNow, users);
    });
    return [app, tab(tabId)];
  }

  test(
    "Gitea: make a repository, edit and upload a file, open an issue",
    needs("GITEA_BINARY"),
    async (t) => {
      const [gitea, page] = await begin(t, startGitea, () => "/user/login");
      const code = 'def f(x):\n    if x:\n        return ["a", (1, 2)]\n    return {}\n';
      const path = await put(join(firefox.home, "uploads/data.bin"), UPLOAD);
      const config = join(firefox.home, ".config/dombridge/config.json");
      await writeFile(
        config,
        JSON.stringify({ ...JSON.parse(await readFile(config)), upload_dirs: ["~/uploads"] }),
      );

      await page.do(
        ...signIn("Sign In"),
        click('link "New Repository"'),
        type('textbox "Repository Name"', "notes"),
        type('checkbox "Initialize Repository"', "true"),
        click('button "Create Repository"'),
      );
      await page.do(
        click('button "Add File"'),
        click('"New File"'),
        type('textbox "Name your file"', "f.py"),
        waitFor({ selector: 'textbox "Editor content"' }),
        type('textbox "Editor content"', code),
        click('button "Commit Changes"'),
      );
      await page.do(
        click('link "Code"'),
        click('button "Add File"'),
        click('"Upload File"'),
        { do: "upload", selector: 'button "Drop files"', files: [{ path }] },
        waitFor({ text: "Copy link" }),
        click('button "Commit Changes"'),
      );
      await page.do(
        click('main >> link "Issues"'),
        click('"New Issue"'),
        type('textbox "Title"', ISSUE.title),
        type('textbox "Leave a comment"', ISSUE.body),
        click('button "Create Issue"'),
      );

      await checkGitea(gitea, code);
    },
  );

  test("Django admin: add a user and a group, assign permissions", needs("DOMBRIDGE_APPS"), async (t) => {
    const [django, page] = await begin(t, startDjango, () => "/admin/");
    const opened = await page.do(
      ...signIn("Log in"),
      click('row "Users" >> link "Add"'),
      type('textbox "Username"', "bo"),
      type('textbox "Password:"', "staple-battery-7"),
      type('textbox "Password confirmation"', "staple-battery-7"),
      click('button "Save and continue editing"'),
      click('link "Add another group"'),
    );
    await tab(Number(/tab (\d+) was opened/.exec(opened)[1])).do(
      type('textbox "Name"', "editors"),
      click('option "Can add user"'),
      click('option "Can view user"', { modifiers: ["Control"] }),
      click('button "Choose selected permissions"'),
      click('button "Save"'),
    );
    await page.do(
      waitFor({ selector: 'listbox "Chosen groups" >> option "editors"' }),
      click('button "Save"'),
    );

    await checkDjango(django);
  });

  test("JupyterLab: write and run two cells, save", needs("DOMBRIDGE_APPS"), async (t) => {
    const [jupyter, page] = await begin(t, startJupyter, ({ token }) => `/lab?token=${token}`);
    const emptyCell = (outline) => /textbox (@e\d+)\b(?! value)/.exec(outline.replace(/^-.*/gm, ""))[1];
    const launcher = await page.do(waitFor({ selector: 'heading "Notebook"' }));
    const notebook = await page.do(
      click(/button "Python 3.*?(@e\d+)/.exec(launcher)[1]),
      waitFor({ text: "Idle" }),
    );
    const ran = await page.do(type(emptyCell(notebook), CELLS[0]), press("Shift+Enter"));
    await page.do(
      type(emptyCell(ran), CELLS[1]),
      press("Shift+Enter"),
      waitFor({ selector: 'code "42"' }),
      press("Control+s"),
      type('textbox "File name"', "sums.ipynb"),
      click('button "Rename and Save"'),
    );

    await checkJupyter(jupyter);
  });

  test("a to-do app: add, rename, delete", async (t) => {
    const [app, page] = await begin(t, startSmallApps, () => "/todo.html");
    const add = (title) => [
      type('textbox "What needs doing?"', title),
      press("Enter"),
      waitFor({ text: title }),
    ];
    await page.do(
      ...add("Buy milk"),
      ...add("Call Bo"),
      click('"Buy milk"', { count: 2 }),
      type('textbox "Title"', "Buy tea"),
      press("Enter"),
      waitFor({ text: "Buy tea" }),
      { do: "hover", selector: '"Call Bo"' },
      click('listitem "Call Bo" >> button "Delete"'),
    );
    assert.deepEqual(app.todos, ["Buy tea"]);
  });

  test("find out why a button fails", async (t) => {
    const [, page] = await begin(t, startSmallApps, () => "/orders.html");
    await page.do(click('button "Load orders"'));
    assert.match(await page.ask("browser_console", { level: "error" }), /TypeError.*orders\.html:8/s);
    const requests = await page.ask("browser_network", { find: "orders" });
    const [, id] = /(\d+) GET \S*\/api\/orders 422/.exec(requests) ?? assert.fail(requests);
    assert.match(await page.ask("browser_network", { id }), /region is required/);
  });
});

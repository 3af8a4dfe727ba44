// The five jobs, each as what a user would ask for and one route that both sides take.
// `see(words)` looks at the page, and gives a way to pick an element from that answer alone. The words are
// what an agent searches for. With `lists` it wants to pick options.
import assert from "node:assert/strict";
import { LOGIN, startDjango, startGitea, startJupyter, startSmallApps } from "../../jobs/apps.mjs";
import { CELLS, checkDjango, checkGitea, checkJupyter, ISSUE } from "../../jobs/outcomes.mjs";

const SIGN_IN = `Sign in with the username "${LOGIN.name}" and the password "${LOGIN.password}".`;
/** One line, because the peer's typing has Gitea's editor indent each further one again. */
const SOURCE = 'f = lambda x: ["a", (1, 2)] if x else {}';
const NEW_PASSWORD = "staple-battery-7";

const named = (role, name) => ({ role, name });
const text = (name) => ({ name });

async function signIn(agent, see) {
  const login = await see("textbox");
  await agent.type(login(/textbox "Username/), LOGIN.name);
  await agent.type(login(/textbox "Password/), LOGIN.password);
  await agent.press("Enter");
}

export const TASKS = {
  Gitea: {
    start: startGitea,
    path: () => "/user/login",
    statement: ({ upload }) => `${SIGN_IN} Create a new repository with the name "notes", and initialize it.
      Add file "f.py" as a new file with this code, and commit it: ${SOURCE} Upload the file ${upload} and commit it.
      Create a new issue with the title "${ISSUE.title}" and the comment "${ISSUE.body}".`,
    async route(agent, see, { origin, upload }) {
      await signIn(agent, see);
      await agent.click((await see("new repository"))(/link "New Repository/));
      const form = await see("textbox|initialize|create");
      await agent.type(form(/textbox "Repository Name/), "notes");
      await agent.check(form(/checkbox "Initialize/));
      await agent.click(form(/button "Create Repository/));
      await agent.click((await see("add file|issue"))(/Add File/));
      await agent.click((await see("new file|upload"))(/menuitem "Upload File/));
      const uploads = await see("upload|commit");
      await agent.upload(uploads(/button "Drop files/), upload);
      await agent.click(uploads(/button "Commit Changes/));
      await agent.click(text("Add File"));
      await agent.click(text("New File"));
      const editor = await see("textbox");
      await agent.type(editor(/textbox "Name your file/), "f.py");
      await agent.type(editor(/textbox "Editor content/), SOURCE);
      await agent.click(named("button", "Commit Changes"));
      await agent.go(`${origin}/ada/notes/issues`);
      await agent.click((await see("new issue"))(/New Issue/));
      const issue = await see("textbox|create");
      await agent.type(issue(/textbox "Title/), ISSUE.title);
      await agent.type(issue(/textbox "Leave a comment/), ISSUE.body);
      await agent.click(issue(/button "Create Issue/));
    },
    check: (gitea) => checkGitea(gitea, SOURCE),
  },

  "Django admin": {
    start: startDjango,
    path: () => "/admin/",
    statement:
      () => `${SIGN_IN} Add a group with the name "editors", choose the permissions "Can add user" and
      "Can view user" for it, and save it. Add a user "bo" with the password "${NEW_PASSWORD}" to that group.`,
    async route(agent, see, { origin }) {
      await signIn(agent, see);
      await see("add");
      await agent.go(`${origin}/admin/auth/group/add/`);
      const group = await see("textbox|can add user|can view user|choose|save");
      await agent.type(group(/textbox "Name/), "editors");
      await agent.pick(() => group(/listbox "Available/), [group(/Can add user/), group(/Can view user/)]);
      await agent.click(group(/button "Choose selected/));
      await agent.click(group(/button "Save"/));
      await agent.go(`${origin}/admin/auth/user/add/`);
      const user = await see("textbox");
      await agent.type(user(/textbox "Username/), "bo");
      await agent.type(user(/textbox "Password:/), NEW_PASSWORD);
      await agent.type(user(/textbox "Password confirmation/), NEW_PASSWORD);
      await agent.press("Enter");
      const groups = await see("editors|choose selected", { lists: true });
      await agent.pick(() => groups(/listbox "Available groups/), [groups(/option "editors/)]);
      await agent.click(groups(/button "Choose selected groups/));
      await agent.click(named("button", "Save"));
    },
    check: checkDjango,
  },

  JupyterLab: {
    start: startJupyter,
    path: ({ token }) => `/lab?token=${token}`,
    statement:
      () => `Make a notebook for Python 3. Once the status bar ends in | Idle, run a cell with ${CELLS[0]} and one
      with ${CELLS[1]}, which gives 42. Save it as "sums.ipynb".`,
    async route(agent, see) {
      await agent.waitFor("Python 3");
      await agent.click((await see("python 3"))(/Python 3/));
      await agent.waitFor("| Idle");
      for (const cell of CELLS) {
        await agent.type((await see("textbox"))(/^\W*textbox(?! ")/, -1), cell);
        await agent.press("Shift+Enter");
      }
      await agent.waitFor("42");
      await agent.press("Control+s");
      await agent.type((await see("textbox"))(/textbox "File name/i), "sums.ipynb");
      await agent.press("Enter");
    },
    check: checkJupyter,
  },

  "To-do list": {
    start: startSmallApps,
    path: () => "/todo.html",
    statement:
      () => `Add "Buy milk" and "Call Bo". Double-click the first to rename it to "Buy tea", and hover
      over the second to delete it.`,
    async route(agent, see) {
      const field = (await see("textbox"))(/textbox/);
      for (const title of ["Buy milk", "Call Bo"]) {
        await agent.type(field, title);
        await agent.press("Enter");
      }
      await agent.doubleClick(text("Buy milk"));
      await agent.type((await see("textbox"))(/textbox "Title/), "Buy tea");
      await agent.press("Enter");
      await agent.hover(text("Call Bo"));
      await agent.click((await see("delete"))(/button "Delete/));
    },
    check: ({ todos }) => assert.deepEqual(todos, ["Buy tea"]),
  },

  "A failing button": {
    start: startSmallApps,
    path: () => "/orders.html",
    statement: () => "Find out why the button fails: the page's error, and what the server says.",
    async route(agent, see) {
      await agent.click((await see("button"))(/button/));
      return agent.diagnose();
    },
    check: (_, found) => assert.match(found, /TypeError.*orders\.html:8.*region is required/s),
  },
};

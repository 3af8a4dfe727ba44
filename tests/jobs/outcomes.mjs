// What the jobs put in, and what each app's own data must be afterwards.
import assert from "node:assert/strict";
import { until } from "../support/until.mjs";

export const UPLOAD = Buffer.from(Array.from({ length: 2_000_000 }, (_, index) => index % 251));
export const ISSUE = { title: "f is wrong", body: "It gives {} for 0." };
export const CELLS = ["def times(x):\n    return x * 7", "times(6)"];

export async function checkGitea({ api }, source) {
  assert.equal(await (await api("repos/ada/notes/raw/f.py")).text(), source);
  assert.ok(UPLOAD.equals(Buffer.from(await (await api("repos/ada/notes/raw/data.bin")).arrayBuffer())));
  const { title, body } = await (await api("repos/ada/notes/issues/1")).json();
  assert.deepEqual({ title, body }, ISSUE);
}

export async function checkDjango({ ask }) {
  const bo = 'User.objects.get(username="bo")';
  assert.deepEqual(await ask(`[[g.name for g in ${bo}.groups.all()], sorted(${bo}.get_all_permissions())]`), [
    ["editors"],
    ["auth.add_user", "auth.view_user"],
  ]);
}

export async function checkJupyter({ notebook }) {
  const saved = () => notebook("sums.ipynb").catch(() => ({ cells: [] }));
  const { cells } = await until(() => saved().then((file) => file.cells.length > 1 && file));
  assert.deepEqual([cells[0].source.join(""), cells[1].source.join("")], CELLS);
  assert.deepEqual(cells[1].outputs[0].data["text/plain"], ["42"]);
}

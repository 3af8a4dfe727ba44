import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { before, test } from "node:test";
import { attachBridge } from "../support/bridge.mjs";
import { SCRIPT, widget, widgetIn } from "../support/widgets.mjs";

/** Real wheels of numpy and six, which `cargo xtask test` downloads. */
const FOLDER = process.env.PYODIDE_WHEELS;

function define(world) {
  const wheels = {};
  const serve = (path, body) => world.site.route(path, (_, response) => response.end(body));

  before(async () => {
    for (const file of (await readdir(FOLDER)).filter((file) => file.endsWith(".whl"))) {
      wheels[file.split("-")[0]] = file;
      serve(`/files/${file}`, await readFile(join(FOLDER, file)));
    }
    for (const [name, file] of Object.entries(wheels))
      serve(`/simple/${name}/`, `<a href="../../files/${file}">`);
  });

  test("strict mode imports numpy from a Pyodide distribution, with what it depends on", async () => {
    const packages = {
      numpy: { file_name: wheels.numpy, imports: ["numpy"], depends: ["six"] },
      six: { file_name: wheels.six, imports: ["six"], depends: [] },
    };
    serve("/files/pyodide-lock.json", JSON.stringify({ packages }));
    const bridge = await attachBridge(await world.open(""), { mode: "strict", packageIndex: "/files" });
    const result = await bridge.run(
      "import numpy as np\nprint(np.linalg.det(np.eye(3) * 2).round(), __import__('six').PY3)",
    );
    assert.deepEqual([result.error, result.stdout], [null, "8.0 True\n"]);

    const { error } = await bridge.run("import a_secret_of_the_page");
    assert.match(error.message, /No module named 'a_secret_of_the_page'/);
    assert.ok(!world.site.requests.some((path) => path.includes("secret")));
  });

  test("`packages` takes wheel addresses and names in a simple index, and names a missing one", async () => {
    const six = "print(__import__('six').PY3)";
    const page = await world.open(`${SCRIPT}
      ${widget("import numpy", "id=none session=s")}${widget(six, `id=address session=s packages=/files/${wheels.six}`)}
      ${widget(six, "id=name packages=six session=s")}${widget("", "id=absent packages=six,absent session=s")}`);
    const run = async (id) => (await widgetIn(page, `#${id}`)).run();
    assert.match((await run("none")).error.message, /No module named 'numpy'.*configure\(\{ packageIndex/);
    assert.equal((await run("address")).stdout, "True\n");
    await page.evaluate(async () =>
      (await import("/web/dombridge.js")).configure({ packageIndex: "/simple/" }),
    );
    assert.equal((await run("name")).stdout, "True\n");
    assert.match((await run("absent")).error.message, /^unavailable: .* has no wheel of absent/);
  });
}

export const packages = { title: "packages", define };

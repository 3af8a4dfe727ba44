// The three ways to run Python in a worker that the benchmark compares. Each gives `run(code) -> stdout`.
import { attachBridge } from "../support/bridge.mjs";
import { startSite } from "../support/site.mjs";
import { until } from "../support/until.mjs";

const FOLDERS = {
  "/pyodide/": "node_modules/pyodide",
  "/pyscript/": "tests/bench/node_modules/@pyscript/core/dist",
};
const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/**
 * `ask` is the barest round trip to the page, and `ask_port` the same over a `MessagePort`. `context` is a canvas behind
 * Pyodide's own proxy. Like ours, it has one frame under way at a time.
 */
const STOCK_WORKER = `
  import { loadPyodide } from "/pyodide/pyodide.mjs";
  const loading = loadPyodide({ stdout: (line) => postMessage({ line }) });
  let answer;
  self.ask = (selector) => new Promise((resolve) => { answer = resolve; postMessage({ selector }); });
  const { port1, port2 } = new MessageChannel();
  postMessage({ port: port2 }, [port2]);
  port1.onmessage = ({ data }) => answer(data.text);
  self.ask_port = (selector) => new Promise((resolve) => { answer = resolve; port1.postMessage({ selector }); });
  self.context = new OffscreenCanvas(640, 400).getContext("2d");
  let showing = false;
  self.present = () => {
    if (showing) return;
    showing = true;
    createImageBitmap(context.canvas).then((frame) => postMessage({ frame }, [frame]));
  };
  onmessage = async ({ data }) => {
    if (data.shown) showing = false;
    else if (data.code) (await loading).runPythonAsync(data.code);
    else answer(data.text);
  };`;

export const STOCK_PAGE = `<script>
  const worker = new Worker("/stock.js", { type: "module" });
  let printed;
  worker.onmessage = ({ target, data: { selector, port, frame, line } }) => {
    if (selector) target.postMessage({ text: document.querySelector(selector).textContent });
    else if (port) port.onmessage = worker.onmessage;
    else if (frame) frame.close(), requestAnimationFrame(() => worker.postMessage({ shown: true }));
    else printed(line);
  };
  window.run = (code) => new Promise((resolve) => { printed = resolve; worker.postMessage({ code }); });
</script>`;

const PYSCRIPT_WORKER = `
import io, contextlib, pyodide.code
from pyscript import sync
async def run(code):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        await pyodide.code.eval_code_async(code, globals())
    return out.getvalue()
sync.run = run`;

/** Everything may be cached, as on a well-kept static host. */
export async function startHost(headers = {}) {
  const all = { "cache-control": "max-age=3600", ...headers };
  const site = await startSite({ headers: all, folders: FOLDERS });
  site.route("/stock.js", (_, response) =>
    response.writeHead(200, { "content-type": "text/javascript", ...all }).end(STOCK_WORKER),
  );
  site.route("/pyscript.py", (_, response) => response.writeHead(200, all).end(PYSCRIPT_WORKER));
  return site;
}

/** A window of its own, since a tab in the background is slowed down. Firefox slows covered windows' timers too. */
export async function open(browser, url) {
  const page = await (await browser.createBrowserContext()).newPage();
  await page.goto(url);
  return page;
}

export async function ours(browser, site, html, mode) {
  const page = await open(browser, site.page(html));
  const bridge = await attachBridge(page, { mode });
  async function run(code) {
    const { stdout, error } = await bridge.run(code);
    if (error) throw new Error(error.traceback || error.message);
    return stdout;
  }
  return Object.assign(run, { page });
}

export async function stock(browser, site, html) {
  const page = await open(browser, site.page(html + STOCK_PAGE));
  return (code) => page.evaluate((code) => run(code), code);
}

export async function pyscript(browser, html) {
  const site = await startHost(ISOLATED);
  const config = JSON.stringify({ interpreter: `${site.origin}/pyodide/pyodide.mjs` });
  const scripts = `<script type=module src=/pyscript/core.js></script>
    <script id=peer type=py worker config='${config}' src=/pyscript.py></script>`;
  const page = await open(browser, site.page(html + scripts, ISOLATED));
  const run = (code) => page.evaluate((code) => peer.xworker.sync.run(code), code);
  // The worker is handed out before its script has set `run`.
  await until(() => run("print(1)").catch(() => false));
  site.close();
  return run;
}

import { SCRIPT, widget } from "../support/widgets.mjs";
import { inEachBrowser, interleave, show, verdict } from "./measure.mjs";
import { open, ours, pyscript, startHost, stock } from "./pythons.mjs";

const list = (id, count) =>
  `<div id=${id}>${Array.from({ length: count }, (_, n) => `<a href="/${n}">Link ${n}</a>`).join(" ")}</div>`;
const HTML = `<h1>Title</h1><p id=out></p>${list("links", 1000)}`;

/** A sample is the mean time of `statement`, repeated often enough for a coarse clock. */
const sample = (run, repeats, statement) => async () =>
  Number(
    await run(`import asyncio, time
start = time.perf_counter()
for frame in range(${repeats}):
    ${statement.replaceAll("\n", "\n    ")}
print((time.perf_counter() - start) * 1000 / ${repeats})`),
  );

const writes = (count) => `await asyncio.gather(*[dom.set_text("#out", str(n)) for n in range(${count})])`;
const links = (count) =>
  `assert len([(a.text, a.href) for a in await dom.query_all("#links a")]) == ${count}`;

/** From when the visitor would press Stop, since a page that is flooded with output hears that late. */
export async function stop(page, code) {
  await page.bringToFront();
  return page.$eval(
    "dombridge-python",
    async (element, code) => {
      element.code = "pass";
      await element.run();
      element.code = code;
      const [running, due] = [element.run(), performance.now() + 200];
      await new Promise((resolve) => setTimeout(resolve, 200));
      element.stop();
      const { error } = await running;
      if (error.type !== "Stopped") throw new Error(error.message);
      return performance.now() - due;
    },
    code,
  );
}

async function measure(browser) {
  const site = await startHost();
  const [us, strict] = [await ours(browser, site, HTML), await ours(browser, site, HTML, "strict")];
  const [bare, peer] = [await stock(browser, site, HTML), await pyscript(browser, HTML)];
  for (const run of [us, strict]) await run("from dombridge import dom, ctx");
  await bare("from js import ask, ask_port, context, present\nprint()");
  await peer("from pyscript import document");

  const read = await interleave(20, {
    dombridge: sample(us, 300, 'assert await dom.read("h1") == "Title"'),
    "dombridge, strict": sample(strict, 300, 'assert await dom.read("h1") == "Title"'),
    "bare postMessage": sample(bare, 300, 'assert await ask("h1") == "Title"'),
    "bare MessagePort": sample(bare, 300, 'assert await ask_port("h1") == "Title"'),
    PyScript: sample(peer, 30, 'assert document.querySelector("h1").textContent == "Title"'),
  });
  show("One read from Python", read);
  verdict("times a bare round trip", read.dombridge.median / read["bare postMessage"].median, { most: 1.5 });
  verdict(
    "times a bare port, in strict mode",
    read["dombridge, strict"].median / read["bare MessagePort"].median,
    { most: 1.5 },
  );
  verdict("times faster than PyScript", read.PyScript.median / read.dombridge.median, { least: 8 });

  const listed = await interleave(5, {
    dombridge: sample(us, 10, links(1000)),
    PyScript: sample(
      peer,
      1,
      'assert len([(a.textContent, a.href) for a in document.querySelectorAll("#links a")]) == 1000',
    ),
  });
  show("Text and href of 1,000 links", listed);
  verdict("times faster than PyScript", listed.PyScript.median / listed.dombridge.median, { least: 100 });

  const written = await interleave(10, {
    gathered: sample(us, 3, writes(1000)),
    "one by one": sample(us, 1, 'for n in range(1000): await dom.set_text("#out", str(n))'),
    "10,000 gathered": sample(us, 1, writes(10_000)),
  });
  show("1,000 writes", written);
  verdict("times faster when gathered", written["one by one"].median / written.gathered.median, { least: 4 });
  verdict(
    "times as long for ten times the calls",
    written["10,000 gathered"].median / written.gathered.median,
    { most: 12 },
  );

  const rectangles = (context) => `for n in range(500): ${context}.fillRect(n * 1.25, frame, 8, 8)`;
  const drawn = await interleave(10, {
    dombridge: sample(us, 40, `${rectangles("ctx")}\nawait asyncio.sleep(0)`),
    "Pyodide's proxy": sample(bare, 40, `${rectangles("context")}\npresent()\nawait asyncio.sleep(0)`),
  });
  show("A frame of 500 fillRect calls", drawn);
  verdict("times faster than the proxy", drawn["Pyodide's proxy"].median / drawn.dombridge.median, {
    least: 2,
  });

  const shown = await open(browser, site.page(SCRIPT + widget("", "mode=strict")));
  const stopped = await interleave(7, {
    silent: () => stop(shown, "while True: pass"),
    printing: () => stop(shown, "for n in range(10**9): print(n)"),
  });
  show("Stop of a busy loop", stopped);
  for (const [name, { p95 }] of Object.entries(stopped)) verdict(`p95 in ms, ${name}`, p95, { most: 250 });
  await shown.close();

  const large = await ours(browser, site, list("links", 10_000));
  await large("from dombridge import dom");
  const grown = await interleave(10, {
    "1,000": sample(us, 10, links(1000)),
    "10,000": sample(large, 2, links(10_000)),
  });
  show("Links in one query_all", grown);
  verdict("times as long for ten times the page", grown["10,000"].median / grown["1,000"].median, {
    most: 12,
  });
  site.close();
}

export default () => inEachBrowser("Calls from Python", measure);

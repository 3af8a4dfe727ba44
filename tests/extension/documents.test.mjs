// Popups, and documents that are not HTML, in background tabs of a Firefox with everyday settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { overMcp } from "../support/mcp.mjs";
import { until } from "../support/until.mjs";
import { openTab, tabHandle, tabsOf, textOf } from "./support/tabs.mjs";

overMcp("popups and documents", (world) => {
  const open = (html) => openTab(world, world.site.page(html));
  const isOpen = async (id) => (await tabsOf(world)).some((tab) => tab.id === id);
  async function popupOf(tab) {
    const { notices } = await tab.call("browser_click", { selector: "#go" });
    const told = notices.map(({ message }) => message).join("\n");
    return { told, popup: tabHandle(world, Number(/^tab (\d+)/m.exec(told)[1])) };
  }

  test("a popup hands its result to its opener after a load of its own, and is closed", async () => {
    const saved = world.site.page(`<script>
      opener.document.querySelector("#out").title = name;
      opener.dismiss(window, { name: new URLSearchParams(location.search).get("name") })</script>`);
    const form =
      world.site.page(`<form action="${saved}"><input name=name><button>Save</button></form><p id=p></p>
      <script>try { p.textContent = opener.document.title } catch (error) { p.textContent = error.message }</script>`);
    const tab =
      await open(`<button id=go onclick="popup = window.open('${form}', 'group__1', 'width=500'); popup.focus()">Add</button>
      <p id=out></p><script>function dismiss(from, { name }) {
        out.textContent = [name, from === popup, from.name, from.location.search, out.title]; from.close() }</script>`);
    const { told, popup } = await popupOf(tab);
    assert.match(told, /opener.*cannot read/);
    assert.match(await popup.read("#p"), /^opener.document.title cannot be read/);
    assert.equal((await tabsOf(world)).find(({ id }) => id === popup.id).active, false);
    const steps = [
      { do: "type", selector: "input", text: "editors" },
      { do: "click", selector: "button" },
    ];
    assert.match(textOf(await popup.call("browser_do", { steps })), /^step 2: .*the tab has closed$/);
    assert.equal(await tab.read("#out"), "editors,true,group__1,?name=editors,group__1");
    assert.equal(await isOpen(popup.id), false);
  });

  test("a popup of another origin can only exchange messages, and close", async () => {
    const foreign = world.site.page(`<script>
      opener.out.textContent = "forged";
      opener.postMessage("misdirected", "https://other.test");
      opener.postMessage({ code: 7 }, "${world.site.origin}");
      onmessage = ({ data, source }) => data === "thanks" && source === opener && close()</script>`);
    const url = foreign.replace("127.0.0.1", "localhost");
    const tab =
      await open(`<button id=go onclick="popup = window.open('${url}')">Sign in</button><p id=out></p><script>
      onmessage = ({ data, origin, source }) => {
        out.append([data.code, origin, source === popup]); source.postMessage("thanks", origin) }</script>`);
    const { popup } = await popupOf(tab);
    await until(async () => !(await isOpen(popup.id)));
    assert.equal(await tab.read("#out"), `7,${new URL(url).origin},true`);
  });

  test("a new tab has an opener only where Firefox would give it one", async () => {
    const url = world.site.page("<p id=p></p><script>p.textContent = Boolean(opener)</script>");
    for (const [html, expected] of [
      [`<a id=go href="${url}" target=_blank>Go</a>`, "false"],
      [`<button id=go onclick="window.open('${url}', 'a', 'noopener')">Go</button>`, "false"],
      [`<a id=go href="${url}" target=picker>Go</a>`, "true"],
    ]) {
      assert.equal(await (await popupOf(await open(html))).popup.read("p"), expected, html);
    }
  });

  test("a popup keeps its opener only where Cross-Origin-Opener-Policy lets it", async () => {
    const policy = (value) => (value ? { "Cross-Origin-Opener-Policy": value } : {});
    for (const [ours, theirs, host, expected] of [
      ["same-origin", "same-origin", "127.0.0.1", true],
      ["same-origin", "same-origin", "localhost", false],
      ["same-origin", "", "localhost", false],
      ["", 'same-origin; report-to="a"', "localhost", false],
      ["same-origin-allow-popups", "", "localhost", true],
    ]) {
      const told = `/told-${crypto.randomUUID()}`;
      const page = world.site.page(`<script>fetch("${told}?" + Boolean(opener))</script>`, policy(theirs));
      const html = `<button id=go onclick="popup = window.open('${page.replace("127.0.0.1", host)}')">Go</button>
        <button id=ask onclick="this.textContent = !popup.closed">Ask</button>`;
      const tab = await openTab(world, world.site.page(html, policy(ours)));
      await popupOf(tab);
      const request = await until(() => world.site.requests.find((url) => url.startsWith(told)));
      await tab.call("browser_click", { selector: "#ask" });
      const seen = [request.split("?")[1], await tab.read("#ask")];
      assert.deepEqual(seen, [`${expected}`, `${expected}`], `${ours} opens ${theirs} on ${host}`);
    }
  });

  test("a popup that posts its form under Django's opener policy still reaches its opener", async () => {
    const page = (html) => world.site.page(html, { "cross-origin-opener-policy": "same-origin" });
    const saved = page("<script>opener.dismiss(window, 7)</script>");
    const form = page(`<form method=post action="${saved}"><button>Save</button></form>`);
    const html = `<button id=go onclick="window.open('${form}', 'id_group')">Add</button><p id=out></p>
      <script>function dismiss(from, id) { out.textContent = id; from.close() }</script>`;
    const tab = await openTab(world, page(html));
    const { popup } = await popupOf(tab);
    await popup.call("browser_click", { selector: "button" });
    await until(async () => !(await isOpen(popup.id)));
    assert.equal(await tab.read("#out"), "7");
  });

  test("a JSON or text document is read however a call comes to it, and the site's scripts still get JSON", async () => {
    const serve = (path, type, body) =>
      world.site.route(path, (_, response) =>
        response.writeHead(200, { "content-type": type, "cache-control": "max-age=600" }).end(body),
      );
    const body = '{"name":"Zoë <b>"}';
    const url = serve("/data", "application/json", body);
    const tab = await openTab(world, url);
    assert.equal(await tab.read("body"), body);
    await tab.call("browser_navigate", { url: serve("/problem", "application/problem+json", "[1]") });
    assert.match(textOf(await tab.call("browser_snapshot")), /\[1\]/);
    await tab.call("browser_navigate", { url: serve("/notes", "text/plain", "Buy milk") });
    assert.match(textOf(await tab.call("browser_snapshot")), /Buy milk/);
    const page = await open(`<a href="${url}">Data</a><p id=p></p>
      <script>fetch("${url}").then(({ headers }) => p.textContent = headers.get("content-type"))</script>`);
    assert.equal(await until(() => page.read("p")), "application/json");
    await page.call("browser_click", { selector: "a" });
    assert.equal(await page.read("body"), body);
    const viewed = await world.visit(serve("/viewed", "application/json", body));
    assert.match(textOf(await viewed.call("browser_snapshot")), /^restricted_page: .*browser_history/);
    await viewed.call("browser_history", { action: "reload" });
    assert.equal((await viewed.call("dom_read", { selector: "body" })).value, body);
    // After the call, what the user loads there is Firefox's to show again.
    await until(async () => {
      await viewed.page.goto(serve(`/own-${Date.now()}`, "application/json", body));
      return (await viewed.call("dom_read", { selector: "body" })).code === "restricted_page";
    });
  });
});

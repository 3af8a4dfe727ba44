// The console and the network, in background tabs of a Firefox with everyday settings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { overMcp } from "../support/mcp.mjs";
import { until } from "../support/until.mjs";
import { openTab, textOf } from "./support/tabs.mjs";
import { withUser } from "./support/user.mjs";

const look = async (tab, tool, args) => textOf(await tab.call(`browser_${tool}`, args));
const json = (status, body, headers) => (_, response) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

overMcp(
  "inspection under a rule",
  (world) => {
    test("an error during the load, a rejection and the response behind it are seen", async () => {
      world.site.route("/api/orders", json(422, { error: "no customer" }, { "set-cookie": "id=c00kie" }));
      const url =
        world.site.page(`<script>console.info("%c%s is", "", "first", { a: [1, "b"] }); missing()</script>
        <button onclick="load()">Load</button><script>async function load() {
          console.warn(new RangeError("far"));
          (await (await fetch("/api/orders")).json()).orders.length;
        }</script>`);
      const tab = await openTab(world, url);
      await tab.call("browser_do", { steps: [{ do: "click", selector: "button" }] });
      const lines = (await look(tab, "console")).split("\n");
      assert.deepEqual(lines.slice(0, 3), [
        'log: first is {a: [1, "b"]}',
        `error: Uncaught ReferenceError: missing is not defined (${url}:1)`,
        `warn: RangeError: far (${url}:3)`,
      ]);
      assert.match(lines[3], /^error: Uncaught \(in promise\) TypeError: .*orders.*html:4\)$/);
      assert.match(await look(tab, "network"), /^1 GET \S+html 200 document \d+ms$/m);
      const [, id] = /^(\d+) GET \S+\/api\/orders 422 fetch \d+ms$/.exec(
        await look(tab, "network", { find: "API" }),
      );
      const response = await look(tab, "network", { id });
      assert.match(response, /content-type: application\/json.*\n\n\{"error":"no customer"\}$/s);
      assert.doesNotMatch(response, /c00kie/);
    });

    test("a password stays masked in the console, an address and a response, and a long body arrives whole", async () => {
      const echo = world.site.route("/echo", (request, response) => {
        const word = new URL(request.url, echo).searchParams.get("word");
        response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
        response.end(`<p>${word}</p><!--${"x".repeat(500_000)}--><h1>End</h1>`);
      });
      const form = `<form action="/echo" onsubmit="console.log('sent', word.value)"><input type=password name=word>`;
      const tab = await openTab(world, world.site.page(form));
      const steps = [
        { do: "type", selector: "input", text: "tr0ub4 &dör" },
        { do: "press_key", key: "Enter" },
      ];
      await tab.call("browser_do", { steps });
      assert.equal(await tab.read("h1"), "End");
      assert.equal(await look(tab, "console"), "log: sent ********");
      const line = await look(tab, "network", { find: "echo" });
      assert.match(line, /^\d+ GET \S+echo\?word=\*{8} 200/);
      const [id] = line.split(" ");
      assert.match(await look(tab, "network", { id }), /\n\n<p>\*{8}<\/p><!--x+… \(cut\)$/);
      await tab.call("browser_history", { action: "back" });
      await tab.call("browser_do", { steps: [{ ...steps[0], text: "second try" }, steps[1]] });
      assert.match(await look(tab, "console"), /^log: sent \*{8}( ×2|\nlog: sent \*{8})$/);
    });

    test("fields in shadow roots are masked, prefilled or typed in, and the start of a typed value is not", async () => {
      const tab = await openTab(
        world,
        world.site.page(`<video controls></video><details></details><div id=host></div><input type=password id=word>
        <button onclick="console.log('hunt hunte hunter2 deep-down')">Log</button><script>
          const outer = host.attachShadow({ mode: "open" });
          outer.innerHTML = "<input type=password value=prefilled><p></p>";
          outer.lastChild.attachShadow({ mode: "closed" }).innerHTML = "<input autocomplete=cc-name value=deep-down>";
          console.log("prefilled deep-down");
        </script>`),
      );
      assert.equal(await look(tab, "console"), "log: ******** ********");
      const keys = [..."ter2"].map((key) => ({ do: "press_key", key }));
      const steps = [
        { do: "type", selector: "#word", text: "hun" },
        ...keys,
        { do: "click", selector: "button" },
      ];
      await tab.call("browser_do", { steps });
      assert.equal((await look(tab, "console")).split("\n")[1], "log: hunt hunte ******** ********");
    });

    test("a frame and a tab of an origin without INSPECT are not recorded", async () => {
      const foreign = world.site
        .page(`<script>console.log("foreign"); fetch("/private")</script>`)
        .replace("127.0.0.1", "localhost");
      const own = world.site.page(`<script>console.log("own")</script>`);
      const tab = await openTab(
        world,
        world.site.page(`<iframe src="${foreign}"></iframe><iframe src="${own}"></iframe>`),
      );
      await until(() => world.site.requests.includes("/private"));
      assert.equal(await look(tab, "console"), "log: own");
      assert.doesNotMatch(await look(tab, "network"), /localhost/);
      await tab.call("browser_navigate", { url: foreign });
      assert.match(await look(tab, "network"), /^denied: browser_network needs INSPECT/);
    });
  },
  { allow: ["READ", "INTERACT", "INSPECT"] },
);

withUser("inspection under a grant", (world) => {
  test("recording starts with the user's approval, and ends with the grant", async () => {
    const tab = await world.user.open(
      world.site.page(`<p></p><script>const own = console.log; console.log("before"); let count = 0;
        setInterval(() => { console.log("tick"); document.querySelector("p").textContent = console.log === own }, 50)</script>`),
    );
    assert.match(await look(tab, "console"), /^denied: /);
    const asking = tab.call("browser_request_access", { capabilities: ["INSPECT"], wait: 60 });
    const popup = await world.user.popup();
    await popup.sees("Inspect");
    await popup.portray("request-inspect");
    await popup.click("Allow");
    const { requestId } = await asking;
    await until(async () => (await tab.read("p")) === "false");
    assert.match(await look(tab, "console"), /^log: tick( ×\d+)?$/);
    await world.call("browser_revoke", { grant_id: requestId });
    await until(async () => (await tab.read("p")) === "true");
    assert.match(await look(tab, "console"), /^denied: /);
  });
});

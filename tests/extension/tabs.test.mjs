// Tabs, loads and dialogs, in a Firefox with everyday settings: no remote session hides the popup blocker or
// dismisses dialogs.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, test } from "node:test";
import { overMcp } from "../support/mcp.mjs";
import { until } from "../support/until.mjs";
import { openTab, tabsOf } from "./support/tabs.mjs";

const kinds = ({ notices }) => notices.map(({ kind }) => kind);

overMcp(
  "tabs",
  (world) => {
    const open = (html, headers) => openTab(world, world.site.page(html, headers));
    /** An address on a server of ours that hangs up on everyone. */
    async function brokenAddress(t) {
      const server = createServer((socket) => socket.once("data", () => socket.resetAndDestroy()));
      await once(server.listen(0, "127.0.0.1"), "listening");
      t.after(() => server.close());
      return `http://127.0.0.1:${server.address().port}/`;
    }
    const slowPage = (path, html) =>
      world.site.route(path, (_, response) => {
        setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end(html), 400);
      });

    test("a tab opens in the background, is listed, and closes", async () => {
      const active = async () => (await tabsOf(world)).filter((tab) => tab.active).map((tab) => tab.id);
      const before = await active();
      const tab = await open("<title>Fresh</title><h1>Hello</h1>");
      assert.equal(await tab.read("h1"), "Hello");
      const listed = (await tabsOf(world)).find(({ id }) => id === tab.id);
      assert.deepEqual([listed.title, listed.status, listed.pinned], ["Fresh", "complete", false]);
      assert.deepEqual(await active(), before);
      assert.equal((await tab.call("browser_close_tab")).value, true);
      assert.equal((await tab.call("dom_read", { selector: "h1" })).code, "no_such_tab");
    });

    test("navigate answers once the page has loaded, with the address after redirects", async () => {
      const tab = await open("<h1>Old</h1>");
      const target = slowPage("/slow", "<h1>New</h1>");
      const url = world.site.route("/moved", (_, response) =>
        response.writeHead(302, { location: target }).end(),
      );
      assert.deepEqual(await tab.call("browser_navigate", { url }), {
        tabId: tab.id,
        url: target,
        notices: [],
      });
      assert.equal(await tab.read("h1"), "New");
      assert.equal((await tab.call("browser_navigate", { url: `${target}#part` })).url, `${target}#part`);
    });

    test("a failed load is an error, and the tab can go on from there", async (t) => {
      const broken = await brokenAddress(t);
      const tab = await open(`<a href="${broken}">Go</a>`);
      const clicked = await tab.call("browser_click", { selector: "a" });
      assert.equal(clicked.code, "unavailable");
      assert.match(clicked.message, /failed to load/);
      const read = await tab.call("dom_read", { selector: "a" });
      assert.equal(read.code, "restricted_page", read.message);
      assert.equal((await tab.call("browser_navigate", { url: `${broken}again` })).code, "unavailable");
      await tab.call("browser_navigate", { url: world.site.page("<h1>Back</h1>") });
      assert.equal(await tab.read("h1"), "Back");
    });

    test("an error status or an image is a page like any other", async () => {
      const tab = await open("");
      const missing = world.site.route("/missing", (_, response) =>
        response.writeHead(404, { "content-type": "text/html" }).end("<h1>Not here</h1>"),
      );
      await tab.call("browser_navigate", { url: missing });
      assert.equal(await tab.read("h1"), "Not here");
      const gif = Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64");
      const url = world.site.route("/dot.gif", (_, response) =>
        response.writeHead(200, { "content-type": "image/gif" }).end(gif),
      );
      assert.equal((await tab.call("browser_navigate", { url })).url, url);
    });

    describe("after an action", () => {
      for (const [name, html] of Object.entries({
        link: (url) => `<a id=go href="${url}">Go</a>`,
        form: (url) => `<form action="${url}" method=post><button id=go>Go</button></form>`,
        script: (url) => `<button id=go onclick="location = '${url}'">Go</button>`,
        "script-link": (url) =>
          `<form action="${url}" method=post></form><a id=go href="javascript:document.forms[0].submit()">Go</a>`,
        "window.open": (url) => `<button id=go onclick="window.open('${url}', '_self')">Go</button>`,
      })) {
        test(`a load by ${name} has ended`, async () => {
          const url = slowPage(`/after-${name}`, "<h1>Arrived</h1>");
          const tab = await open(html(url));
          const { notices } = await tab.call("browser_click", { selector: "#go" });
          assert.deepEqual(notices, [{ kind: "navigated", message: `the tab went to ${url}` }]);
          assert.equal(await tab.read("h1"), "Arrived");
        });
      }

      test("a load on another site has ended, and that site needs its own access", async () => {
        const url = slowPage("/elsewhere", "<h1>Elsewhere</h1>").replace("127.0.0.1", "localhost");
        const tab = await open(`<a href="${url}">Go</a>`);
        assert.deepEqual(kinds(await tab.call("dom_click", { selector: "a" })), ["navigated"]);
        assert.equal(await tab.read("h1"), "Elsewhere");
        assert.equal((await tab.call("dom_click", { selector: "h1" })).code, "denied");
      });

      test("a step through the history has ended", async () => {
        const first = world.site.page('<h1>First</h1><button onclick="history.forward()">Go</button>');
        const tab = await openTab(world, first);
        const click = async (selector) => (await tab.call("dom_click", { selector })).notices;
        assert.deepEqual(await click("button"), []);
        const url = world.site.page(`<h1>Second</h1><button onclick="history.back()">Back</button>
          <a href="#part">Part</a><script>onpopstate = () => (document.title = location.hash || "top")</script>`);
        await tab.call("browser_navigate", { url });
        await click("a");
        assert.deepEqual([await click("button"), await tab.read("title")], [[], "top"]);
        assert.deepEqual(await click("button"), [{ kind: "navigated", message: `the tab went to ${first}` }]);
        assert.equal(await tab.read("h1"), "First");
      });

      test("a load in a frame has ended", async () => {
        const url = slowPage("/framed", "<body onload=\"parent.document.title = 'loaded'\">");
        const tab = await open(
          `<title>no</title><a href="${url}" target=inner>Go</a><iframe name=inner></iframe>`,
        );
        assert.deepEqual(kinds(await tab.call("dom_click", { selector: "a" })), ["navigated"]);
        assert.equal(await tab.read("title"), "loaded");
      });

      test("a fragment or a cancelled link is no load", async () => {
        const tab = await open('<a id=a href="#x">A</a> <a id=b href="/b" onclick="return false">B</a>');
        for (const selector of ["#a", "#b"])
          assert.deepEqual(kinds(await tab.call("dom_click", { selector })), []);
      });

      test("a link for another program, or with a script, leaves the page where it is", async () => {
        const tab = await open(`<h1>Stays</h1><a id=mail href="mailto:a@example.test">A</a>
          <a id=script href="javascript:void 0">B</a> <a id=save href="data:text/plain,x" download>C</a>`);
        for (const selector of ["#script", "#save", "#mail"]) {
          assert.equal((await tab.call("dom_click", { selector })).value, true);
          assert.equal(await tab.read("h1"), "Stays");
        }
      });

      test("a download or a 204 is no error, and the page stays", async () => {
        world.site.route("/empty", (_, response) => response.writeHead(204).end());
        world.site.route("/file", (_, response) =>
          response.writeHead(200, { "content-disposition": "attachment; filename=a.bin" }).end("x"),
        );
        const tab = await open('<h1>Stays</h1><a id=empty href="/empty">A</a> <a id=file href="/file">B</a>');
        for (const selector of ["#empty", "#file"]) {
          const { value, notices } = await tab.call("dom_click", { selector });
          assert.equal(value, true);
          assert.match(notices[0].message, /kept its page/);
          assert.equal(await tab.read("h1"), "Stays");
        }
      });

      test("reset has reloaded the page", async () => {
        const tab = await open("<h1>First</h1>");
        await tab.call("dom_set_text", { selector: "h1", text: "Changed" });
        assert.deepEqual(await tab.call("dom_reset"), { value: true, notices: [] });
        assert.equal(await tab.read("h1"), "First");
      });

      for (const [name, html, query = ""] of [
        ["a link", (url) => `<a href="${url}" target=_blank><b id=go>Go</b></a>`],
        [
          "a link whose click is stopped",
          (url) => `<a id=go href="${url}" target=x onclick="event.stopPropagation()">Go</a>`,
        ],
        ["window.open", (url) => `<button id=go onclick="window.open('${url}')">Go</button>`],
        [
          "a detached link",
          (url) =>
            `<button id=go onclick="Object.assign(document.createElement('a'), { href: '${url}', target: '_blank' }).click()">Go`,
        ],
        [
          "form.submit()",
          (url) =>
            `<form action="${url}" target=_blank><input name=q value=1><b id=go onclick="parentNode.submit()">Go`,
          "?q=1",
        ],
        [
          "a form",
          (url) => `<form action="${url}" target=_blank><input name=q value=1><button id=go>Go`,
          "?q=1",
        ],
      ]) {
        test(`${name} has opened one new tab`, async () => {
          const url = world.site.page("<h1>Opened</h1>");
          const tab = await open(html(url));
          const { notices } = await tab.call("dom_click", { selector: "#go" });
          const opened = (await tabsOf(world)).filter((other) => other.url === url + query);
          assert.deepEqual(
            opened.map(({ active }) => active),
            [false],
          );
          assert.deepEqual(notices, [
            { kind: "new_tab", message: `tab ${opened[0].id} was opened with ${url}${query}` },
          ]);
        });
      }

      test("a link to a new tab that the page cancels opens none", async () => {
        const tab = await open('<body onclick="return false"><a href="/never" target=_blank>Go</a>');
        assert.deepEqual(kinds(await tab.call("dom_click", { selector: "a" })), []);
        assert.ok(!world.site.requests.includes("/never"));
      });
    });

    describe("dialogs", () => {
      const PAGE = `<output></output><script>const show = (value) => document.querySelector("output").value = String(value)</script>
        <button id=alert onclick="alert('Saved'); show('went on')">A</button>
        <button id=confirm onclick="show(confirm('Delete?'))">C</button>
        <button id=prompt onclick="show(prompt('Name?', 'Ada'))">P</button>
        <a id=link href="javascript:void show(confirm('Leave?'))">L</a>
        <button id=check onclick="setTimeout(() => show(confirm === original), 100)">O</button>
        <script>const original = confirm</script>`;

      test("are dismissed and reported, unless their answer was set", async () => {
        const tab = await open(PAGE);
        for (const [selector, answer, shown, report] of [
          ["#alert", null, "went on", /alert "Saved" was dismissed/],
          ["#confirm", { accept: true }, "true", /confirm "Delete\?" was accepted/],
          ["#link", { accept: true }, "true", /confirm "Leave\?" was accepted/],
          ["#confirm", null, "false", /dismissed; .*browser_dialog/],
          ["#prompt", { accept: true, text: "Grace" }, "Grace", /accepted/],
          ["#prompt", { accept: true }, "Ada", /accepted/],
          ["#prompt", { accept: false, text: "x" }, "null", /dismissed/],
        ]) {
          if (answer) assert.equal((await tab.call("browser_dialog", answer)).value, true);
          const result = await tab.call("dom_click", { selector });
          assert.deepEqual(kinds(result), ["dialog"]);
          assert.match(result.notices[0].message, report);
          assert.equal(await tab.read("output"), shown);
        }
      });

      if (process.env.DOMBRIDGE_FULL) {
        test("that open later are the user's, and a call that they block says so", async () => {
          const tab = await open(
            `<h1>Before</h1><button onclick="setTimeout(() => alert(document.title = 'open'), 200)">Go`,
          );
          await tab.call("dom_click", { selector: "button" });
          await until(async () => (await tabsOf(world)).some(({ title }) => title === "open"));
          const blocked = await tab.call("dom_set_text", { selector: "h1", text: "After" });
          assert.equal(blocked.code, "timeout");
          assert.match(blocked.message, /dialog/);
          assert.equal((await tab.call("browser_close_tab")).value, true);
        });
      }

      test("belong to the page again after the action", async () => {
        const tab = await open(PAGE);
        await tab.call("dom_click", { selector: "#check" });
        assert.equal(await until(() => tab.read("output")), "true");
      });
    });

    test("a call that is cancelled while the page is busy is not carried out later", async () => {
      const tab = await open(`<h1>Before</h1><button onclick="setTimeout(freeze, 50)">Freeze</button><script>
        function freeze() { for (const end = Date.now() + 6000; Date.now() < end; ); }
      </script>`);
      await tab.call("dom_click", { selector: "button" });
      const hangs = () =>
        tab.call("dom_exists", { selector: "h1" }, { timeout: 1500 }).then(
          () => false,
          () => true,
        );
      await until(hangs);
      await assert.rejects(tab.call("dom_set_text", { selector: "h1", text: "After" }, { timeout: 500 }));
      assert.equal(await tab.read("h1"), "Before");
    });

    test("a wait goes on when its page goes away, and ends when its tab does", async () => {
      for (const [tool, code] of [
        ["dom_reset", undefined],
        ["browser_close_tab", "no_such_tab"],
      ]) {
        const tab = await open(
          "<h1>Here</h1><script>document.write(performance.getEntries()[0].type)</script>",
        );
        await tab.read("h1");
        const waiting = tab.call("browser_wait_for", { text: "reload", timeout: 20 });
        await tab.read("h1");
        await tab.call(tool);
        assert.equal((await waiting).code, code);
      }
    });

    test("32 clients make 320 clicks, and the page counts 320", async () => {
      const tab = await open('<button onclick="this.value++" value=0>Count</button>');
      const clients = [];
      for (let index = 0; index < 32; index++) clients.push(await world.addClient(`clicker-${index}`));
      const clickTenTimes = async (client) => {
        for (let click = 0; click < 10; click++) {
          const result = await client.call("browser_click", { tab_id: tab.id, selector: "button" });
          assert.equal(result.performed, "click");
        }
      };
      await Promise.all(clients.map(clickTenTimes));
      assert.equal((await tab.call("dom_attr", { selector: "button", name: "value" })).value, "320");
    });
  },
  { preferences: { "remote.prefs.recommended": false } },
);

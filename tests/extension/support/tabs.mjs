import assert from "node:assert/strict";

export async function tabsOf(client) {
  return (await client.call("browser_tabs")).tabs;
}

/** One client's handle on a tab. `read` gives the text, or the code of the error. */
export function tabHandle(client, id) {
  const call = (name, args, options) => client.call(name, { tab_id: id, ...args }, options);
  async function read(selector) {
    const { value, code } = await call("dom_read", { selector });
    return code ?? value;
  }
  return { id, call, read };
}

/** Opens a tab as a client does, with no remote session. */
export async function openTab(client, url) {
  const opened = await client.call("browser_open_tab", { url });
  assert.equal(opened.url, url, opened.message);
  return tabHandle(client, opened.tabId);
}

/** The text of an answer that is text, or of an error with its code. */
export function textOf({ content, code, message }) {
  return code ? `${code}: ${message}` : content[0].text;
}

// The floor under every MCP call: the same client, HTTP, native messaging and a port to the tab, with no work done.
// It has an extension and a host of its own, so the product needs no way around its authority.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { connect, startFirefox } from "../../support/mcp.mjs";
import { ROOT } from "../../support/site.mjs";
import { until } from "../../support/until.mjs";

const HERE = join(ROOT, "tests/bench/echo");

async function registerHost(home, portFile) {
  const path = join(home, "echo-host");
  const script = `#!/bin/sh\nexec "${process.execPath}" "${HERE}/host.mjs" "${portFile}"\n`;
  await writeFile(path, script, { mode: 0o700 });
  const manifest = { name: "echo", description: "", path, type: "stdio" };
  await writeFile(
    join(home, ".mozilla/native-messaging-hosts/echo.json"),
    JSON.stringify({ ...manifest, allowed_extensions: ["echo@dombridge"] }),
  );
}

/** Its Firefox has the settings of ours, but is another: in the same one, each echo would warm our call's way. */
export async function echo(page) {
  const firefox = await startFirefox({ urls: [page], allow: [] });
  const portFile = join(firefox.home, "echo-port");
  await registerHost(firefox.home, portFile);
  const browser = await firefox.attach();
  await browser.installExtension(join(HERE, "extension"));
  await browser.disconnect();
  const port = await until(() => readFile(portFile, "utf8").catch(() => ""));
  const client = await connect({ url: `http://127.0.0.1:${port}/mcp` });
  return {
    client,
    close: () => client.close().then(() => firefox.close()),
    read: async (text) => (await client.callTool({ name: "echo", arguments: { text } })).content[0].text,
  };
}

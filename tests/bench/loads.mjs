// What a page's load pays for WebMCP, which the background must decide on before the page's first script runs.
import assert from "node:assert/strict";
import { startFirefox } from "../support/mcp.mjs";
import { interleave, show } from "./measure.mjs";

const PAGE = `<link rel=icon href=data:,><script>var first = [performance.now(), "modelContext" in document]</script>`;
// Every client may read loopback addresses, so this name leads there without being one.
const UNCOVERED = "other.test";
const preferences = { "network.dns.localDomains": UNCOVERED, "network.proxy.no_proxies_on": UNCOVERED };

async function loader(firefox, url, isCovered) {
  const { page } = await firefox.visit(url);
  let loads = 0;
  return async () => {
    await page.bringToFront();
    await page.goto(`${url}?${++loads}`);
    const [time, hasWebMcp] = await page.evaluate("first");
    assert.equal(hasWebMcp, isCovered);
    return time;
  };
}

/** Without any rule or grant only loopback waits for the background. With one, every document does. */
export async function loads(site) {
  const covered = site.page(PAGE);
  for (const [title, allow] of Object.entries({ "no rule": [], "a rule": ["READ"] })) {
    const firefox = await startFirefox({ allow, preferences });
    try {
      const results = await interleave(25, {
        "a page that gets WebMCP": await loader(firefox, covered, true),
        "another site's": await loader(firefox, covered.replace("127.0.0.1", UNCOVERED), false),
      });
      show(`From a load's start to its first script, with ${title}`, results);
    } finally {
      await firefox.close();
    }
  }
}

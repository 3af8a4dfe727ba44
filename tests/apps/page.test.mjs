import { attachBridge } from "../support/bridge.mjs";
import { inBrowsers } from "../support/browsers.mjs";
import { defineCases } from "./cases/index.mjs";
import { drive } from "./drive.mjs";

// Firefox runs these cases over MCP.
const only = process.env.DOMBRIDGE_FULL ? ["chromium", "firefox"] : ["chromium"];

inBrowsers(
  "interaction in a page",
  (world) => {
    async function visit(url) {
      const page = await world.visit(url);
      return drive(page, (await attachBridge(page)).call);
    }
    const open = (html) => visit(world.site.page(html));
    defineCases({
      visit,
      open,
      openBehind: open,
      site: () => world.site,
      otherHost: "localhost",
    });
  },
  { only },
);

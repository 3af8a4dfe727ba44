// `<script src="dombridge.js" data-upgrade>` turns Markdown's Python blocks into widgets.
import { OPTIONS } from "./element.ts";
import { pageScriptsRan } from "./timing.ts";

const BLOCKS =
  "pre > code:is(.language-python, .language-py), :is(.language-python, .language-py) pre > code";

export async function upgradeCodeBlocks(): Promise<void> {
  await pageScriptsRan();
  const script = document.querySelector<HTMLElement>("script[type=module][src][data-upgrade]");
  if (!script) return;
  for (const code of document.querySelectorAll(BLOCKS)) {
    // Code may write what it likes into a sandbox, so a block there must not gain the page's rights.
    if (code.closest("[data-mcp-sandbox], dombridge-python")) continue;
    const widget = document.createElement("dombridge-python");
    for (const name of OPTIONS) {
      const value = script.dataset[name];
      if (value !== undefined) widget.setAttribute(name, value);
    }
    widget.textContent = code.textContent;
    if (code.parentElement?.id) widget.id = code.parentElement.id;
    code.parentElement?.replaceWith(widget);
  }
}

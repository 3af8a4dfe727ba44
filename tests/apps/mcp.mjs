import { drive } from "./drive.mjs";

const BROWSER_TOOLS = [
  "snapshot",
  "wait_for",
  "scroll",
  "click",
  "hover",
  "type",
  "press_key",
  "drag",
  "upload",
];

/** What `drive` returns for a tab that `world.visit` has opened, with `mcp(name, args)` for raw calls. */
export function driveOverMcp({ page, call: mcp }) {
  async function call(tool, args) {
    const result = await mcp(`${BROWSER_TOOLS.includes(tool) ? "browser" : "dom"}_${tool}`, args);
    if (result.code) return result;
    if (!result.content)
      return { value: result.value ?? true, notices: result.notices.map(({ kind }) => kind) };
    const [{ text }] = result.content;
    return { value: text, notices: /offset=\d+$/.test(text) ? ["cut"] : [] };
  }
  return { ...drive(page, call), mcp };
}

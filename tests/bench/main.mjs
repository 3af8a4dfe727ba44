// `cargo xtask bench [PART…]` runs this on release builds. It prints figures and asserts no timing.
import { cpus, totalmem } from "node:os";

const PARTS = ["size", "calls", "start", "soak", "mcp", "outline", "frames", "undo", "jobs"];
/** These take so long that they run only when they are named. */
const ALL = [...PARTS, "games"];
const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !ALL.includes(name));
if (unknown) throw new Error(`there is no part "${unknown}"; use ${ALL.join(", ")}`);

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
for (const name of chosen.length ? chosen : PARTS) await (await import(`./${name}.mjs`)).default();

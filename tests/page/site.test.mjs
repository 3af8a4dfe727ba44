// What a site's owner sets up.
import { blocks } from "./blocks.mjs";
import { demo } from "./demo.mjs";
import { embedding } from "./embedding.mjs";
import { isolation } from "./isolation.mjs";
import { inOneBrowser, inSharedBrowsers } from "./support.mjs";

// `embedding` comes first, because it looks at what a first visit downloads.
inSharedBrowsers("a site", [embedding, ...[blocks, demo].map(inOneBrowser), isolation]);

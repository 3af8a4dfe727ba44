// Models whose answers and files the tests make up.
import { inOneBrowser, inSharedBrowsers } from "../page/support.mjs";
import { downloads } from "./downloads.mjs";
import { endpoints } from "./endpoint.mjs";
import { game } from "./game.mjs";
import { gestures } from "./gestures.mjs";
import { ownModel } from "./own-model.mjs";
import { providers } from "./providers.mjs";
import { script } from "./script.mjs";

// `endpoints` looks at what a first use downloads, and `downloads` ends with a full disk.
inSharedBrowsers(
  "scripted models",
  [
    endpoints,
    ...[script, providers, ownModel].map(inOneBrowser),
    gestures,
    ...[game, downloads].map(inOneBrowser),
  ],
  {
    // Firefox gives a site a fifth of this many kilobytes.
    preferences: { "dom.quotaManager.temporaryStorage.fixedLimit": 5_000_000 },
  },
);

// What programs draw.
import { charts } from "./charts.mjs";
import { games } from "./games.mjs";
import { pygame } from "./pygame.mjs";
import { snake } from "./snake.mjs";
import { sprites } from "./sprites.mjs";
import { inOneBrowser, inSharedBrowsers } from "./support.mjs";
import { turtles } from "./turtles.mjs";

inSharedBrowsers("pictures", [games, snake, turtles, pygame, sprites, charts].map(inOneBrowser));

if (process.env.DOMBRIDGE_FULL)
  inSharedBrowsers("pictures without JSPI", [games, turtles, pygame], {
    only: ["firefox"],
    preferences: { "javascript.options.wasm_js_promise_integration": false },
  });

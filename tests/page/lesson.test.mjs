// What a teacher sets up.
import { savedEdits } from "./edits.mjs";
import { garbage } from "./garbage.mjs";
import { lesson } from "./lesson.mjs";
import { inOneBrowser, inSharedBrowsers } from "./support.mjs";

inSharedBrowsers("a course", [...[lesson, savedEdits].map(inOneBrowser), garbage]);

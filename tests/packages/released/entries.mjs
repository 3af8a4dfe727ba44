// A surface as entries by path, such as `browser_click (selector)` or `browser_tabs -> tabs [] id`.
// An entry may have `types`, and that of an argument also `position`, `default` and `required`.
import { isDeepStrictEqual } from "node:util";

export const toText = (entries) =>
  Object.entries(entries)
    .map(([path, entry]) => `${path}\t${JSON.stringify(entry)}\n`)
    .join("");

export const fromText = (text) =>
  Object.fromEntries([...text.matchAll(/^(.+)\t(.+)$/gm)].map(([, path, json]) => [path, JSON.parse(json)]));

const ABSENCES = ["null", "undefined", "None"];
const parentOf = (path) => path.replace(/ ?\S+$/, "");

/** What a program that was written against `released` would trip over in `current`. */
export function breaks(released, current) {
  const found = [];
  for (const [path, was] of Object.entries(released)) {
    const is = current[path];
    if (is) found.push(...changes(path, was, is).map((change) => `${path}: ${change}`));
    else if (current[parentOf(path)] || !released[parentOf(path)]) found.push(`${path}: is gone`);
  }
  for (const [path, { required }] of Object.entries(current)) {
    if (required && released[parentOf(path)] && !released[path]?.required)
      found.push(`${path}: is now required`);
  }
  return found;
}

function changes(path, was, is) {
  const [oldTypes, newTypes] = [was.types ?? [], is.types ?? []];
  const isResult = !path.includes("(");
  const isNewAbsence = (type) => isResult && ABSENCES.includes(type) && !oldTypes.includes(type);
  return [
    ...["position", "default"]
      .filter((key) => key in was && !isDeepStrictEqual(was[key], is[key]))
      .map((key) => `its ${key} is no longer ${JSON.stringify(was[key])}`),
    ...oldTypes.filter((type) => !newTypes.includes(type)).map((type) => `can no longer be ${type}`),
    ...newTypes.filter(isNewAbsence).map((type) => `can now be ${type}`),
  ];
}

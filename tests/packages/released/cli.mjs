import { join } from "node:path";
import { put, run } from "../../support/system.mjs";
import { succeed } from "../support.mjs";

const section = (help, title) => new RegExp(`^${title}:\n(.*?)(\n\n|$(?!\n))`, "ms").exec(help)?.[1] ?? "";

/** The commands, arguments and flags that `-h` tells of. */
export async function helpEntries(binary, command = []) {
  const help = await succeed(binary, [...command, "-h"]);
  const path = ["dombridge", ...command].join(" ");
  const usage = /^Usage: .*/m.exec(help)[0].split(" ");
  const entries = { [path]: {} };
  const values = (text) => ({
    types: /\[possible values: (.*?)\]/.exec(text)?.[1].split(", "),
    // A default that is told in a sentence is prose.
    default: /\[default: (\S+)\]/.exec(text)?.[1],
  });
  const positional = section(help, "Arguments").matchAll(/^ {2}([<[])\S+?(\.\.\.)?(?: .*)?$/gm);
  for (const [position, [text, bracket, repeats]] of [...positional].entries()) {
    entries[`${path} (${position})`] = { ...values(text), required: bracket === "<" || undefined };
    if (repeats) entries[`${path} (${position}) ...`] = {};
  }
  for (const text of section(help, "Options").split(/\n(?= {2,6}-)/)) {
    const [, short, long, value] = /^ +(?:(-\w), )?(--\S+)( <)?/.exec(text);
    const { types = [], ...rest } = values(text);
    const entry = { types: [value ? "value" : "switch", ...types], ...rest };
    entries[`${path} (${long})`] = { ...entry, required: usage.includes(long) || undefined };
    if (short) entries[`${path} (${short})`] = entry;
  }
  for (const name of section(help, "Commands").match(/(?<=^ {2})(?!help)[\w-]+/gm) ?? [])
    Object.assign(entries, await helpEntries(binary, [...command, name]));
  return entries;
}

/** The fields of the JSON that each command prints, for a user with one profile of Firefox ESR. */
export async function outputEntries(binary, user) {
  const firefox = join(user.home, "firefox");
  await put(firefox, "#!/bin/sh\necho Mozilla Firefox 153.0esr\n", { mode: 0o755 });
  await put(join(user.home, ".mozilla/firefox/profiles.ini"), "[Profile0]\nName=main\nPath=main\n");
  await put(join(user.home, ".mozilla/firefox/main/prefs.js"), "");
  await user.configure();
  const entries = {};
  function add(path, value) {
    entries[path] = { types: [Array.isArray(value) ? "array" : value === null ? "null" : typeof value] };
    if (Array.isArray(value)) for (const item of value) add(`${path} []`, item);
    else if (typeof value === "object")
      for (const [name, field] of Object.entries(value ?? {})) add(`${path} ${name}`, field);
  }
  for (const [command, ...flags] of [
    ["doctor", "--json"],
    ["setup", "--json", "--profile", "main", "--install-addon"],
    ["install-native", "--json"],
    ["profiles", "--json"],
    ["connection", "--json"],
    ["token add", "editor"],
    ["token list", "--json"],
    ["uninstall", "--json"],
  ]) {
    const env = { ...user.env, FIREFOX_BINARY: firefox };
    const { stdout } = await run(binary, [...command.split(" "), ...flags], { env });
    add(`dombridge ${command} ->`, JSON.parse(stdout));
  }
  return entries;
}

// Links that save files: those that a program wrote, and those that a lesson gives it.
import downloadsCss from "./downloads.css";
import { addStyles, element } from "./elements.ts";
import { german } from "./labels.ts";
import type { WrittenFile } from "./screen.ts";

const ENGLISH = { written: "Files written", omitted: "more, too many or too large to download" };
const GERMAN = {
  written: "Geschriebene Dateien",
  omitted: "weitere, zu viele oder zu groß zum Herunterladen",
};

/**
 * A link's address keeps its file in memory, so it goes with the link's listener. The link itself will not do:
 * Chromium collects the JavaScript object of an element that is still on the page.
 */
const addresses = new FinalizationRegistry<string>((address) => URL.revokeObjectURL(address));

export class FileLinks {
  readonly node: HTMLElement;
  readonly #label: HTMLElement;
  readonly #widget: Element;
  #files: WrittenFile[] = [];

  constructor(label: string, widget: Element) {
    this.#label = element("span", {}, label);
    this.#widget = widget;
    this.node = element("div", {
      class: "files",
      part: "files",
      role: "group",
      "aria-label": label,
      hidden: "",
    });
    addStyles(widget, downloadsCss);
  }

  show(files: WrittenFile[], remark = ""): void {
    const isShown = ({ name, blob }: WrittenFile, index: number) =>
      name === this.#files[index].name && blob === this.#files[index].blob;
    if (files.length && files.length === this.#files.length && files.every(isShown)) return;
    this.#files = files;
    for (const { href } of this.node.querySelectorAll("a")) URL.revokeObjectURL(href);
    this.node.replaceChildren(this.#label, ...files.map((file) => this.#link(file)), remark);
    this.node.hidden = !files.length && !remark;
  }

  #link({ name, blob }: WrittenFile): HTMLElement {
    // The address has the page's origin. With this type a browser saves the file, even from a new tab, and never shows it.
    const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
    const size = element("small", {}, sizeOf(blob, language(this.#widget)));
    const link = element("a", { href, download: name.replace(/.*\//, ""), part: "file" }, name, " ", size);
    // Code may operate a widget that it opened, but only the visitor saves a file.
    const listener = (event: Event) => event.isTrusted || event.preventDefault();
    link.addEventListener("click", listener);
    addresses.register(listener, href);
    return link;
  }
}

function language(widget: Element): "de" | "en" {
  return german((widget.getRootNode() as ShadowRoot).host) ? "de" : "en";
}

function sizeOf({ size }: Blob, locale: string): string {
  const [unit, bytes] = size < 1e3 ? ["B", 1] : size < 1e6 ? ["kB", 1e3] : ["MB", 1e6];
  return `${(size / bytes).toLocaleString(locale, { maximumFractionDigits: 1 })} ${unit}`;
}

/** Puts the list of a run's files before `next`. The result fills it. */
export function listWritten(widget: Element, next: Element): (files: WrittenFile[], omitted: number) => void {
  const text = language(widget) === "de" ? GERMAN : ENGLISH;
  const links = new FileLinks(text.written, widget);
  next.before(links.node);
  return (files, omitted) => links.show(files, omitted ? `${omitted} ${text.omitted}` : "");
}

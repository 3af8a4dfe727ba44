// Carries out an element's lesson. Only a page that has one loads this folder.
import type { Lesson } from "#bridge/widget/js/screen.ts";
import type { View } from "#bridge/widget/js/view.ts";
import { coded } from "../core.ts";
import { SavedEdits } from "./edits.ts";
import { downloadFiles } from "./files.ts";
import { type LessonLabels, lessonLabels } from "./labels.ts";
import { Panel } from "./panel.ts";
import { mistakeIn, partsFor, sourceFor } from "./roles.ts";

export class Tutor {
  readonly panel: Panel;
  readonly #host: Element;
  readonly #view: View;
  readonly #text: LessonLabels;
  #edits?: SavedEdits;

  constructor(host: Element, view: View, check: () => void) {
    this.#host = host;
    this.#view = view;
    this.#text = lessonLabels(host);
    this.panel = new Panel(host, view, this.#text, check);
  }

  /** Catches up with the element's attributes and children. Resolves once saved edits are in the editor. */
  async follow(): Promise<void> {
    const host = this.#host;
    this.panel.offer({
      hasCheck: Boolean(sourceFor(host, "check")),
      hasFiles: Boolean(host.getAttribute("files")?.trim()),
      hints: partsFor(host, "hint"),
      solution: sourceFor(host, "solution"),
      mistake: mistakeIn(host),
    });
    const key = host.getAttribute("persist") ?? undefined;
    if (key !== this.#edits?.key) this.#keepEditsUnder(key);
    if (host.isConnected) await this.#edits?.join();
  }

  /** What a run needs besides the code. */
  async lesson(checks: boolean): Promise<Lesson> {
    const host = this.#host;
    const files = await downloadFiles(host.getAttribute("files") ?? "");
    this.panel.files.show(Object.entries(files).map(([name, blob]) => ({ name, blob })));
    const check = checks ? sourceFor(host, "check") : undefined;
    if (checks && !check)
      throw coded("invalid_argument", 'there is no check; add a child with data-role="check"');
    return { files, check, setup: sourceFor(host, "setup"), fresh: host.hasAttribute("fresh") };
  }

  noteEdit(): void {
    this.panel.noteEdit();
    this.#edits?.save();
  }

  leave(): void {
    this.panel.solutionField.downgrade();
    this.#edits?.leave();
  }

  #keepEditsUnder(key: string | undefined): void {
    const earlier = this.#edits;
    earlier?.leave();
    this.#edits = undefined;
    this.panel.remark("");
    if (key === undefined) return;
    // Another key is another exercise. The edits so far stay under the old one.
    if (earlier) this.#view.code = this.#view.starter;
    const edits: SavedEdits = new SavedEdits(key, this.#host, this.#view, (remark) => {
      if (edits === this.#edits) this.panel.remark(remark ? this.#text[remark] : "");
    });
    this.#edits = edits;
    if (this.#view.isEdited) edits.save();
  }
}

// CodeMirror, set up for Python. A bundle of its own, since it is larger than all the rest.
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { TOOLS } from "#bridge/page/js/tools.ts";

export interface Editor {
  read(): string;
  write(code: string): void;
  focus(): void;
  /** Takes the editor off the page, whose window and document it listens to. */
  detach(): void;
  /** Puts it back, with its history, and with what the text area has had since. */
  attach(draft: Draft): void;
}

interface Draft {
  code: string;
  selection: { anchor: number; head: number } | undefined;
}

interface Options extends Draft {
  label: string;
  hint: string;
  /** Without it, the code can only be read. */
  changed: (() => void) | undefined;
}

const EVENTS = {
  label: "events",
  detail: "(selector, type)",
  info: "Yields the page's events, for `async for`.",
};

function completeTools(context: CompletionContext): CompletionResult | null {
  const [, object, typed] = /(\w+)\.(\w*)/.exec(context.matchBefore(/\w+\.\w*/)?.text ?? "") ?? [];
  const options: Completion[] = TOOLS.flatMap(({ name, description, inputSchema }) => {
    const [owner, label] = name.includes(".") ? name.split(".") : ["dom", name];
    const detail = `(${Object.keys(inputSchema.properties).join(", ")})`;
    return owner === object ? [{ label, detail, info: description }] : [];
  });
  if (object === "dom") options.push(EVENTS);
  return options.length ? { from: context.pos - typed.length, options, validFor: /^\w*$/ } : null;
}

export function createEditor(
  parent: HTMLElement,
  { code, selection, label, hint, changed }: Options,
): Editor {
  const place = { parent, root: parent.getRootNode() as ShadowRoot };
  let view = new EditorView({
    ...place,
    doc: code,
    selection,
    extensions: [
      lineNumbers(),
      history(),
      python(),
      pythonLanguage.data.of({ autocomplete: completeTools }),
      syntaxHighlighting(classHighlighter),
      indentUnit.of(/^\t/m.test(code) ? "\t" : "    "),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      autocompletion({ icons: false }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        indentWithTab,
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": label, "aria-description": hint, tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && changed?.()),
      EditorState.readOnly.of(!changed),
      EditorView.editable.of(Boolean(changed)),
    ],
  });
  return {
    read: () => view.state.doc.toString(),
    write: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    focus: () => view.focus(),
    detach: () => view.destroy(),
    attach({ code, selection }) {
      const { doc } = view.state;
      const changes = code === doc.toString() ? [] : { from: 0, to: doc.length, insert: code };
      view = new EditorView({ ...place, state: view.state.update({ changes, selection }).state });
    },
  };
}

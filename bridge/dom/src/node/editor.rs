//! Code editors. Each keeps its text in a model, draws the lines that are in view, and takes keys in a field of
//! its own, so neither the drawn lines nor that field are its value.

use web_sys::Element;

use super::native::Native;
use super::props::Props;
use super::tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Monaco,
    CodeMirror5,
    CodeMirror6,
    Ace,
}

/// Selectors of an editor's parts.
struct Parts {
    library: Library,
    root: &'static str,
    input: &'static str,
    line: &'static str,
}

const LIBRARIES: [Parts; 4] = [
    Parts {
        library: Library::Monaco,
        root: ".monaco-editor:has(>.overflow-guard)",
        input: ".native-edit-context,textarea.inputarea",
        line: ":scope>.overflow-guard>*>.lines-content>.view-lines>.view-line",
    },
    Parts {
        library: Library::CodeMirror5,
        root: ".CodeMirror",
        input: "textarea,[contenteditable=true]",
        line: ".CodeMirror-code .CodeMirror-line",
    },
    Parts { library: Library::CodeMirror6, root: ".cm-editor", input: ".cm-content", line: ".cm-line" },
    Parts { library: Library::Ace, root: ".ace_editor", input: ".ace_text-input", line: ".ace_line" },
];

pub struct CodeEditor {
    pub library: Library,
    pub root: Element,
    /// What takes the focus and the keys.
    pub input: Element,
    line: &'static str,
}

impl CodeEditor {
    /// The editor that this element is, or is a part of. Another field in it, as for a search, is no such part.
    pub fn around(element: &Element) -> Option<Self> {
        let editor = LIBRARIES.iter().find_map(|parts| {
            let root = tree::closest_in_root(element, parts.root)?;
            let input = root.dom_query_selector(parts.input).ok()??;
            Some(Self { library: parts.library, root, input, line: parts.line })
        })?;
        (*element == editor.input || !tree::is(element, "input,textarea,select,button")).then_some(editor)
    }

    /// The lines that are drawn. A long text has more, and a background tab may not have drawn the newest.
    pub fn drawn_text(&self) -> String {
        let mut lines = tree::descendants(&self.root, self.line);
        if self.library == Library::Monaco {
            // Monaco reuses the elements of lines in any order.
            lines.sort_by_cached_key(|line| line.number("offsetTop") as i64);
        }
        let text = |line: &Element| line.dom_text_content().unwrap_or_default();
        lines.iter().map(text).collect::<Vec<_>>().join("\n").replace('\u{a0}', " ").replace('\u{200b}', "")
    }
}

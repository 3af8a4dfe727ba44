//! Code editors. Each keeps its text in a model, draws the lines that are in view, and takes keys in a field of
//! its own, so neither the drawn lines nor that field are its value.

use wasm_bindgen::JsValue;
use web_sys::Element;

use super::native::Native;
use super::props::{Props, items, unwrapped};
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

    /// The editor that an outline shows as this element: CodeMirror 6's content, or the root of any other.
    pub fn shown_as(element: &Element) -> Option<Self> {
        tree::is(element, ".monaco-editor,.CodeMirror,.cm-content,.ace_editor")
            .then(|| Self::around(element))?
            .filter(|editor| editor.root == *element || editor.input == *element)
    }

    /// Its text, and whether that is all of it. Only the drawn lines are known if the page keeps the model to itself.
    pub fn text(&self) -> (String, bool) {
        self.model_text().map_or_else(|| (self.drawn_text(), self.draws_all()), |text| (text, true))
    }

    fn model_text(&self) -> Option<String> {
        let model = match self.library {
            Library::CodeMirror5 => unwrapped(&self.root).prop("CodeMirror"),
            Library::Ace => unwrapped(&self.root).prop("env").prop("editor"),
            Library::CodeMirror6 => {
                let content = unwrapped(&self.input);
                let drawn: JsValue = content.object("cmTile").or_else(|| content.object("cmView"))?;
                return drawn.prop("view").prop("state").prop("doc").invoke("toString", &[]).as_string();
            }
            Library::Monaco => {
                let (window, uri) = (
                    self.root.dom_owner_document()?.dom_default_view()?,
                    self.root.dom_get_attribute("data-uri"),
                );
                let models =
                    items(&unwrapped(&window).prop("monaco").prop("editor").invoke("getModels", &[]));
                models
                    .into_iter()
                    .find(|model: &JsValue| model.prop("uri").invoke("toString", &[]).as_string() == uri)?
            }
        };
        model.invoke("getValue", &[]).as_string()
    }

    /// Whether the drawn lines leave no room for others.
    fn draws_all(&self) -> bool {
        let lines = tree::descendants(&self.root, self.line);
        let height = |element: &Element| element.number("offsetHeight");
        let fills_the_view = lines.iter().map(height).sum::<f64>() > height(&self.root);
        let is_scrolled = self.library == Library::Monaco
            && lines.iter().all(|line| line.number("offsetTop") > height(line));
        !fills_the_view && !is_scrolled
    }

    /// The lines that are drawn. A long text has more, and a background tab may not have drawn the newest.
    pub fn drawn_text(&self) -> String {
        let mut lines = tree::descendants(&self.root, self.line);
        if self.library == Library::Monaco {
            // Monaco reuses the elements of lines in any order.
            lines.sort_by_cached_key(|line| line.number("offsetTop") as i64);
        }
        let numbered = self.tops_of_numbered_lines();
        let mut text = String::new();
        for (index, line) in lines.iter().enumerate() {
            let drawn =
                line.dom_text_content().unwrap_or_default().replace('\u{a0}', " ").replace('\u{200b}', "");
            let is_wrapped = !numbered.is_empty() && !numbered.contains(&(line.number("offsetTop") as i64));
            match (index, is_wrapped) {
                (_, true) => text.push_str(drawn.trim_start()),
                (0, _) => text.push_str(&drawn),
                _ => text.extend(["\n", &drawn]),
            }
        }
        text
    }

    /// Monaco draws each part of a wrapped line as a line, and only the missing number tells it from one.
    fn tops_of_numbered_lines(&self) -> Vec<i64> {
        let rows = tree::descendants(&self.root, ".margin-view-overlays>:has(>.line-numbers:not(:empty))");
        rows.iter().map(|row| row.number("offsetTop") as i64).collect()
    }
}

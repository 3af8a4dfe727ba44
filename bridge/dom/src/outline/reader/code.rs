//! A code editor as one textbox.

use web_sys::Element;

use super::content::LONGEST_NAME;
use super::name::{self, Labels};
use super::states::States;
use crate::node::editor::{CodeEditor, Library};
use crate::node::native::Native;
use crate::node::text::{collapsed, shortened};
use crate::node::tree;
use crate::node::walk::Seen;
use crate::outline::model::Line;

/// Of a code editor that is not itself what the snapshot is of.
const LONGEST_CODE: usize = 4000;

/// `None` unless the element stands for an editor.
pub fn line(seen: &Seen, labels: &Labels, focused: Option<&Element>, is_root: bool) -> Option<Line> {
    let may_be =
        (seen.clips || seen.has("role")) && seen.has("class") && matches!(seen.tag.as_str(), "div" | "pre");
    let editor = may_be.then(|| CodeEditor::shown_as(&seen.element))??;
    // Ace's field is named for the row that the caret is in.
    let of_input = || editor.input.dom_get_attribute("aria-label").filter(|_| editor.library != Library::Ace);
    let name = name::declared(seen, "textbox", labels).or_else(of_input).unwrap_or_default();
    let mut states = States::default();
    if let Some(id) = seen.attribute("id").filter(|_| name.is_empty()) {
        states.pair("id", &shortened(id, 60));
    }
    let (text, is_whole) = editor.text();
    states.pair("value", &shortened(text, if is_root { usize::MAX } else { LONGEST_CODE }));
    states.flag_if(!is_whole, "partial");
    states.flag_if(
        tree::is(&editor.input, "[readonly],[aria-readonly=true],[contenteditable=false]"),
        "readonly",
    );
    states.flag_if(focused == Some(&editor.input), "focused");
    Some(Line { name: shortened(collapsed(&name), LONGEST_NAME), states: states.0, ..Line::note("textbox") })
}

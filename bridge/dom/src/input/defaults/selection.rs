//! What the mouse selects: a word with two clicks, a paragraph with three, and up to the pointer with Shift.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

use super::editing;
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::ready::Aim;
use crate::node::native::Native;
use crate::node::props::{Props, options};
use crate::node::tree;

#[wasm_bindgen(raw_module = "#bridge/dom/js/words.ts")]
extern "C" {
    #[wasm_bindgen(js_name = wordAt)]
    fn word_at(text: &JsValue, caret: u32) -> Vec<u32>;
}

fn caret_at(aim: &Aim) -> Option<(Node, u32)> {
    let roots = tree::as_element(&aim.hit.dom_get_root_node()).map(|_| aim.hit.dom_get_root_node());
    let within = options(&[("shadowRoots", js_sys::Array::from_iter(roots).into())]);
    let caret =
        aim.hit.prop("ownerDocument").invoke("caretPositionFromPoint", &[aim.x.into(), aim.y.into(), within]);
    let node = caret.object::<Node>("offsetNode").filter(|node| aim.hit.dom_contains(Some(node)))?;
    Some((node, caret.number("offset") as u32))
}

pub fn put_caret_in(field: &Element, aim: &Aim) {
    if let Some((_, caret)) = caret_at(aim) {
        field.invoke("setSelectionRange", &[caret.into(), caret.into()]);
    }
}

/// With a `count` of 1, the selection that is there grows.
pub fn at(cx: &Context, aim: &Aim, count: u8) {
    let Some((node, caret)) = caret_at(aim) else { return };
    if tree::is(&aim.hit, "input,textarea") {
        return in_field(&aim.hit, caret, count);
    }
    let is_fixed =
        |part: Element| tree::is(&part, "button,select") || tree::style(&part, "user-select") == "none";
    if node.dom_node_type() != Node::TEXT_NODE
        || !editing::is_rich(&aim.hit) && tree::lineage(&aim.hit).any(is_fixed)
    {
        return;
    }
    let in_reach = |part: &Element| cx.admit(part, Gesture::Point).is_ok();
    editing::change_selection(&aim.hit, |selection| match count {
        1 if selection.anchor_node().and_then(|it| it.parent_element()).is_some_and(|it| in_reach(&it)) => {
            drop(selection.extend_with_offset(&node, caret));
        }
        1 => {}
        2 => {
            if let [start, end] = word_at(&node.prop("data"), caret)[..] {
                drop(selection.set_base_and_extent(&node, start, &node, end));
            }
        }
        _ => {
            let block = tree::lineage(&aim.hit).find(|part| tree::style(part, "display") != "inline");
            drop(selection.select_all_children(block.as_ref().filter(|it| in_reach(it)).unwrap_or(&aim.hit)));
        }
    });
}

fn in_field(field: &Element, caret: u32, count: u8) {
    let (start, end) = match count {
        1 => {
            let anchor = field.number("selectionStart") as u32;
            (anchor.min(caret), anchor.max(caret))
        }
        // Where a secret's words end is not to show.
        _ if field.string("type") == "password" || field.prop("selectionStart").is_null() => {
            return editing::select_all(field);
        }
        2 => match word_at(&field.prop("value"), caret)[..] {
            [start, end] => (start, end),
            _ => return,
        },
        _ => line_at(&field.string("value"), caret),
    };
    field.invoke("setSelectionRange", &[start.into(), end.into()]);
}

/// In units of UTF-16.
fn line_at(text: &str, caret: u32) -> (u32, u32) {
    let mut start = 0;
    for line in text.split('\n') {
        let end = start + line.encode_utf16().count() as u32;
        if caret <= end {
            return (start, end);
        }
        start = end + 1;
    }
    (caret, caret)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_ends_before_its_break() {
        let lines = [0, 3, 4, 5, 7].map(|caret| line_at("a😀\n\nbc", caret));
        assert_eq!(lines, [(0, 3), (0, 3), (4, 4), (5, 7), (5, 7)]);
    }
}

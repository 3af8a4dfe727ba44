//! Edits through the browser's own editor, whose input events are trusted and whose undo history holds.

use js_sys::Reflect;
use wasm_bindgen::JsValue;
use web_sys::{Element, Node, Selection};

use crate::context::Context;
use crate::input::{commit, events, transfer};
use crate::node::native::Native;
use crate::node::props::{Props, options};
use crate::node::tree;

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    Insert(&'a str),
    NewLine,
    NewParagraph,
    DeleteBackward,
    DeleteForward,
    Undo,
    Redo,
}

/// Whether it has a caret, as a date or a checkbox has not.
pub fn takes_text(element: &Element) -> bool {
    match element.dom_local_name().as_str() {
        "input" => matches!(
            element.string("type").as_str(),
            "text" | "search" | "url" | "tel" | "password" | "email" | "number"
        ),
        "textarea" => true,
        _ => is_rich(element),
    }
}

pub fn is_rich(element: &Element) -> bool {
    element.flag("isContentEditable") && !tree::is(element, "input,textarea,select,button")
}

/// Draft.js hears no `beforeinput`, and loses track of its content when the browser adds or removes a node.
/// It takes text from a paste, and deletes on a key.
pub fn is_draft(host: &Element) -> bool {
    tree::is(host, ".public-DraftEditor-content")
}

/// Carries out the edit at the caret of the focused element, unless the page takes it over.
pub async fn apply(cx: &mut Context<'_>, focused: &Element, edit: Edit<'_>) {
    // Only for an extension does a command send `beforeinput` itself. Some editors hear nothing else.
    let announces_itself = focused.flag("wrappedJSObject");
    // With `beforeinput` comes `textInput`, which Draft.js takes for one line of typed text.
    let needs_paste = |text: &str| is_draft(focused) && (!announces_itself || text.contains('\n'));
    let (command, input_type, data) = match edit {
        Edit::Insert(text) if needs_paste(text) && transfer::offer_as_paste(focused, text) => {
            return cx.let_page_react().await;
        }
        Edit::Insert(text) => ("insertText", "insertText", Some(text)),
        Edit::NewLine => ("insertLineBreak", "insertLineBreak", None),
        Edit::NewParagraph => ("insertParagraph", "insertParagraph", None),
        Edit::DeleteBackward => ("delete", "deleteContentBackward", None),
        Edit::DeleteForward => ("forwardDelete", "deleteContentForward", None),
        Edit::Undo => ("undo", "historyUndo", None),
        Edit::Redo => ("redo", "historyRedo", None),
    };
    let data = data.map_or(JsValue::NULL, Into::into);
    let init = options(&[("inputType", input_type.into()), ("data", data.clone())]);
    let proceeds = announces_itself || events::fire(focused, "InputEvent", "beforeinput", &init);
    // A command goes to whatever has the focus, which a listener may have moved.
    if proceeds && cx.focused().as_ref() == Some(focused) {
        let before = focused.prop("value");
        focused.prop("ownerDocument").invoke("execCommand", &[command.into(), false.into(), data]);
        if focused.prop("value") != before {
            commit::note_edit(focused);
        }
    }
    cx.let_page_react().await;
}

/// Sets a value as a picker would.
pub async fn set_value(cx: &mut Context<'_>, field: &Element, value: &str) {
    put_value(field, &value.into());
    announce_choice(cx, field).await;
}

/// React watches the element's own setter, and would miss the change.
pub fn put_value(field: &Element, value: &JsValue) {
    if let Ok(prototype) = Reflect::get_prototype_of(field) {
        drop(Reflect::set_with_receiver(&prototype, &"value".into(), value, field));
    }
}

pub async fn announce_choice(cx: &mut Context<'_>, field: &Element) {
    for kind in ["input", "change"] {
        cx.send(field, "Event", kind, &options(&[])).await;
    }
}

pub fn select_all(element: &Element) {
    if tree::is(element, "input,textarea") {
        element.invoke("select", &[]);
    } else {
        change_selection(element, |selection| drop(selection.select_all_children(element)));
    }
}

/// False for an email or a number, which offer no way to place the caret.
pub fn put_caret_at_end(element: &Element) -> bool {
    if is_rich(element) {
        // Inside the last piece of text, so that new text takes on its formatting.
        let end = std::iter::successors(Some(Node::from(element.clone())), last_editable_child).last();
        let end = end.as_ref().unwrap_or(element);
        let offset = if end.dom_node_type() == Node::TEXT_NODE {
            end.number("length") as u32
        } else {
            end.dom_child_nodes().length()
        };
        let is_empty_line = offset == 1 && end.dom_first_child().is_some_and(|only| only.node_name() == "BR");
        change_selection(element, |selection| {
            drop(selection.collapse_with_offset(Some(end), if is_empty_line { 0 } else { offset }))
        });
        return true;
    }
    let end = element.prop("value").as_string().unwrap_or_default().encode_utf16().count();
    element.invoke("setSelectionRange", &[end.into(), end.into()]);
    !element.prop("selectionStart").is_null()
}

fn last_editable_child(node: &Node) -> Option<Node> {
    let is_layout = |child: &Node| match child.dom_node_type() {
        Node::TEXT_NODE => {
            child.node_value().is_some_and(|text| text.contains('\n') && text.trim().is_empty())
        }
        kind => kind != Node::ELEMENT_NODE,
    };
    let last = std::iter::successors(node.dom_last_child(), |node| node.dom_previous_sibling())
        .find(|child| !is_layout(child))?;
    (last.dom_node_type() == Node::TEXT_NODE || last.has_child_nodes() && last.flag("isContentEditable"))
        .then_some(last)
}

pub fn put_caret_at(editor: &Element, x: f64, y: f64) {
    let caret = editor.prop("ownerDocument").invoke("caretPositionFromPoint", &[x.into(), y.into()]);
    match caret.object::<Node>("offsetNode").filter(|node| editor.dom_contains(Some(node))) {
        Some(node) => change_selection(editor, |selection| {
            drop(selection.collapse_with_offset(Some(&node), caret.number("offset") as u32));
        }),
        None => drop(put_caret_at_end(editor)),
    }
}

/// Editors keep a selection of their own, and the browser would tell them of this one only a task later.
pub fn change_selection(element: &Element, change: impl FnOnce(&Selection)) {
    let Some(document) = element.dom_owner_document() else { return };
    if let Ok(Some(selection)) = document.get_selection() {
        change(&selection);
        drop(web_sys::Event::new("selectionchange").map(|event| document.dispatch_event(&event)));
    }
}

//! What a browser does for a mouse button that goes down.

use web_sys::Element;

use super::editing;
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::focus::FOCUSABLE;
use crate::input::ready::Aim;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::refs;
use crate::node::tree;

/// `around` is what was under the pointer before the page heard of the press, from the innermost element outwards.
pub async fn move_focus(cx: &mut Context<'_>, around: &[Element], aim: &Aim) {
    let focusable = around.iter().find(|part| refs::is_in_page(part) && tree::is(part, FOCUSABLE));
    // Keys follow a click into a frame.
    let frame =
        tree::frame_around(&aim.hit).filter(|_| aim.hit.dom_owner_document().as_ref() != Some(&cx.document));
    let focusable = focusable.or(frame.as_ref());
    let is_new = cx.focused().as_ref() != focusable;
    // In strict mode, what takes the focus can be around the sandbox.
    cx.focus(focusable.filter(|element| cx.admit(element, Gesture::Point).is_ok())).await;
    match cx.focused().filter(|focused| Some(focused) == focusable) {
        Some(editor) if editor.flag("isContentEditable") => editing::put_caret_at(&editor, aim.x, aim.y),
        Some(field) if is_new && editing::takes_text(&field) => drop(editing::put_caret_at_end(&field)),
        _ => {}
    }
}

//! What a browser does for a mouse button that goes down, and comes up where it went down.

use dombridge_protocol::Result;
use dombridge_protocol::catalogue::interaction::Button;
use keyboard_types::Modifiers;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::activation::activate;
use super::{choice, editing, selection};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::focus::FOCUSABLE;
use crate::input::ready::Aim;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::refs;
use crate::node::tree;

/// One press of a button.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub button: Button,
    /// 2 for the second press of a double click.
    pub count: u8,
    pub modifiers: Modifiers,
}

impl Stroke {
    pub const PLAIN: Self = Self { button: Button::Left, count: 1, modifiers: Modifiers::empty() };

    /// The right button works no control.
    pub fn gesture(self) -> Gesture {
        if self.button == Button::Right { Gesture::Point } else { Gesture::Activate }
    }
}

/// `around` is what was under the pointer before the page heard of the press, from the innermost element outwards.
pub async fn on_down(cx: &Context<'_>, around: &[Element], aim: &Aim, stroke: Stroke) {
    let focusable = around.iter().find(|part| refs::is_in_page(part) && tree::is(part, FOCUSABLE));
    // Keys follow a click into a frame.
    let frame =
        tree::frame_around(&aim.hit).filter(|_| aim.hit.dom_owner_document().as_ref() != Some(&cx.document));
    let focusable = focusable.or(frame.as_ref());
    let is_new = cx.focused().as_ref() != focusable;
    // In strict mode, what takes the focus can be around the sandbox.
    cx.focus(focusable.filter(|element| cx.admit(element, Gesture::Point).is_ok())).await;
    if stroke.button != Button::Left && !is_new {
        return;
    }
    let extends = stroke.modifiers.contains(Modifiers::SHIFT);
    match cx.focused().filter(|focused| Some(focused) == focusable) {
        _ if stroke.count > 1 || extends => selection::at(cx, aim, stroke.count),
        Some(editor) if editor.flag("isContentEditable") => editing::put_caret_at(&editor, aim.x, aim.y),
        Some(field) if aim.is_exact && editing::takes_text(&field) => selection::put_caret_in(&field, aim),
        Some(field) if is_new && editing::takes_text(&field) => drop(editing::put_caret_at_end(&field)),
        _ => {}
    }
}

/// `has_default` is false if the page cancelled the button's going down.
pub async fn on_up(
    cx: &mut Context<'_>,
    target: &Element,
    stroke: Stroke,
    has_default: bool,
    init: &JsValue,
) -> Result<()> {
    let proceeds = if stroke.button == Button::Left {
        if has_default && target.dom_local_name() == "option" {
            choice::pick_from_list(cx, target, stroke.modifiers).await;
        }
        activate(cx, target, init).await?
    } else {
        cx.admit(target, stroke.gesture())?;
        cx.send(target, "PointerEvent", "auxclick", init).await
    };
    let asks_for_tab = stroke.modifiers.intersects(Modifiers::CONTROL | Modifiers::META | Modifiers::SHIFT);
    if proceeds && (stroke.button == Button::Middle || stroke.button == Button::Left && asks_for_tab) {
        open_link_apart(target);
    }
    Ok(())
}

/// Firefox leaves this to its own interface, which hears only a person's click. Chromium does it for any.
fn open_link_apart(target: &Element) {
    let view = target.prop("ownerDocument").prop("defaultView");
    let Some(link) =
        tree::closest(target, ":any-link").filter(|_| !view.prop("mozInnerScreenX").is_undefined())
    else {
        return;
    };
    if matches!(link.string("protocol").as_str(), "http:" | "https:") {
        // The extension follows what the page's own `open` is asked for.
        let page = view.object("wrappedJSObject").unwrap_or(view);
        page.invoke("open", &[link.prop("href"), "_blank".into(), "noopener".into()]);
    }
}

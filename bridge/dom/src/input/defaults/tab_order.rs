//! Where Tab takes the focus.

use dombridge_protocol::Result;
use web_sys::Element;

use super::controls::radio_group;
use super::editing;
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::focus::FOCUSABLE;
use crate::input::scroll;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::tree;
use crate::node::walk::{Step, Walk};

/// Past the last stop it starts again, since the browser's own controls are out of reach.
pub async fn advance(cx: &mut Context<'_>, current: &Element, backwards: bool) -> Result<()> {
    let document = &cx.document;
    let modal =
        tree::closest(current, "dialog:modal").or_else(|| tree::descendants(document, "dialog:modal").pop());
    let Some(root) = modal.or_else(|| document.dom_document_element()) else { return Ok(()) };
    let mut stops = stops(&root, current);
    if backwards {
        stops.reverse();
    }
    let after = stops.iter().position(|stop| stop == current).map_or(0, |index| index + 1);
    stops.rotate_left(after);
    for next in stops.iter().filter(|stop| *stop != current && is_stop_of_its_group(stop, current)) {
        cx.admit(next, Gesture::Point)?;
        let has_moved = cx.focus(Some(next)).await;
        if cx.focused().as_ref() == Some(next) {
            scroll::reveal(next, "nearest");
            if next.dom_local_name() == "input" {
                editing::select_all(next);
            }
        }
        if has_moved {
            break;
        }
    }
    Ok(())
}

/// In the order of Tab, with `current` in its place even if it is no stop.
fn stops(root: &Element, current: &Element) -> Vec<Element> {
    let mut stops: Vec<(u32, Element)> = Vec::new();
    let mut walk = Walk::of(root);
    while let Some(step) = walk.next() {
        let Step::Enter(seen) = step else { continue };
        if seen.has("inert") {
            walk.skip_children();
            continue;
        }
        let is_focusable = seen.visible && tree::is(&seen.element, FOCUSABLE);
        let index = if is_focusable && seen.has("tabindex") { seen.element.number("tabIndex") } else { 0.0 };
        let is_entered = seen.tag == "iframe" && !tree::is_foreign_frame(&seen.element);
        if is_focusable && index >= 0.0 && !is_entered || seen.element == *current && seen.tag != "body" {
            let rank = if index > 0.0 { index as u32 } else { u32::MAX };
            stops.insert(stops.partition_point(|(other, _)| *other <= rank), (rank, seen.element));
        }
    }
    stops.into_iter().map(|(_, element)| element).collect()
}

/// A group of radio buttons is one stop.
fn is_stop_of_its_group(stop: &Element, current: &Element) -> bool {
    if !tree::is(stop, "input[type=radio]") {
        return true;
    }
    let group = radio_group(stop);
    !group.contains(current) && (stop.flag("checked") || !group.iter().any(|radio| radio.flag("checked")))
}

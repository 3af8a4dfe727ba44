//! Where the pointer is between calls, and the events of its crossing from one element to another.

use std::cell::RefCell;

use wasm_bindgen::JsValue;
use web_sys::Element;

use super::events;
use crate::node::native::Native;
use crate::node::props::{Props, assign};
use crate::node::{refs, tree};

#[derive(Default)]
struct Pointer {
    /// From the innermost element outwards.
    over: Vec<Element>,
    x: f64,
    y: f64,
}

thread_local!(static POINTER: RefCell<Pointer> = RefCell::default());

/// The element and all that it is drawn in, also beyond its frame.
pub fn outwards(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(Some(element.clone()), |inner| {
        tree::parent(inner).or_else(|| tree::frame_around(inner))
    })
}

/// What is now at the place where the pointer was left.
pub fn element_under() -> Option<Element> {
    let (root, x, y) =
        POINTER.with_borrow(|pointer| Some((pointer.over.last()?.clone(), pointer.x, pointer.y)))?;
    tree::element_at(&refs::is_in_page(&root).then(|| root.dom_owner_document())??, x, y)
}

/// Leaves what the pointer was over, and enters this. `init` has the place.
pub fn cross_to(hit: &Element, init: &JsValue) {
    let entered: Vec<_> = tree::lineage(hit).collect();
    let (x, y) = (init.number("clientX"), init.number("clientY"));
    let mut left = POINTER.replace(Pointer { over: entered.clone(), x, y }).over;
    left.retain(|old| refs::is_in_page(old));
    if left.first() == entered.first() {
        return;
    }
    for (class, device, button) in [("PointerEvent", "pointer", -1), ("MouseEvent", "mouse", 0)] {
        let fire = |target: &Element, phase: &str, other: Option<&Element>| {
            let other = other.filter(|other| other.dom_owner_document() == target.dom_owner_document());
            assign(
                init,
                &[("button", button.into()), ("relatedTarget", other.map_or(JsValue::NULL, Into::into))],
            );
            events::fire(target, class, &format!("{device}{phase}"), init);
        };
        left.iter().take(1).for_each(|old| fire(old, "out", entered.first()));
        left.iter().filter(|old| !entered.contains(old)).for_each(|old| fire(old, "leave", entered.first()));
        fire(hit, "over", left.first());
        entered
            .iter()
            .rev()
            .filter(|new| !left.contains(new))
            .for_each(|new| fire(new, "enter", left.first()));
    }
}

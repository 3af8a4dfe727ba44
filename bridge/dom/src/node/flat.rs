//! The tree as it is drawn, which runs through shadow roots, slots and frames.

use wasm_bindgen::JsCast;
use web_sys::{Document, Element, Node};

use super::props::{Props, items, options};
use crate::guard::ownership::MARKER;
use crate::node::native::Native;
pub use crate::node::tree::{descendants, is};

/// A content script also reaches closed roots, but leaves dombridge's own closed.
pub fn shadow_root(host: &Element) -> Option<Node> {
    let any_root = || host.dom_any_shadow_root().filter(|_| !host.dom_has_attribute(MARKER));
    host.dom_shadow_root().or_else(any_root)
}

/// The element that this one is drawn in, within its document.
pub fn parent(element: &Element) -> Option<Element> {
    let outer = element.dom_parent_node()?;
    let parent = crate::node::tree::as_element(&outer)?;
    if outer.dom_node_type() != Node::ELEMENT_NODE {
        return Some(parent);
    }
    // `assignedSlot` does not tell of a slot in a closed root.
    let holds_it = |slot: &Element| items(&slot.invoke("assignedElements", &[])).contains(element);
    let slot = shadow_root(&parent).and_then(|root| descendants(&root, "slot").into_iter().find(holds_it));
    Some(slot.unwrap_or(parent))
}

/// The element, then all that it is drawn in.
pub fn lineage(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(Some(element.clone()), parent)
}

pub fn closest(element: &Element, selector: &str) -> Option<Element> {
    lineage(element).find(|ancestor| is(ancestor, selector))
}

pub fn is_frame(element: &Element) -> bool {
    matches!(element.dom_local_name().as_str(), "iframe" | "frame")
}

/// `None` for a frame of another origin.
pub fn frame_document(frame: &Element) -> Option<Document> {
    frame.object("contentDocument")
}

pub fn is_foreign_frame(element: &Element) -> bool {
    is_frame(element) && frame_document(element).is_none()
}

/// The frame that shows the element's document, if that is of the same origin.
pub fn frame_around(element: &Element) -> Option<Element> {
    element.dom_owner_document()?.dom_default_view()?.object("frameElement")
}

/// The innermost focused element, or the body.
pub fn focused(document: &Document) -> Option<Element> {
    let within = |outer: &Element| match shadow_root(outer) {
        Some(root) => root.object("activeElement"),
        None if is_frame(outer) => frame_document(outer)?.dom_active_element(),
        None => None,
    };
    std::iter::successors(document.dom_active_element(), within).last()
}

/// The innermost element at a point of the viewport of this document.
pub fn element_at(document: &Document, x: f64, y: f64) -> Option<Element> {
    let top_in = |root: &Node| {
        let found = root.invoke("elementFromPoint", &[x.into(), y.into()]);
        found.is_truthy().then(|| found.unchecked_into::<Element>())
    };
    let within = |host: &Element| {
        let root = shadow_root(host)?;
        top_in(&root).filter(|inner| inner.dom_get_root_node() == root)
    };
    std::iter::successors(top_in(document), within).last()
}

/// Whether the browser draws the element and the frames around it, at whatever size.
pub fn is_rendered(element: &Element) -> bool {
    if is(element, "area") {
        return image_of(element).is_some();
    }
    let has_box = element.invoke("checkVisibility", &[options(&[("visibilityProperty", true.into())])]);
    let drawn = has_box.is_truthy()
        || style(element, "display") == "contents"
            && parent(element).is_some_and(|outer| is_rendered(&outer));
    drawn && frame_around(element).is_none_or(|frame| is_rendered(&frame))
}

/// The image on which an area of a map is drawn.
pub fn image_of(area: &Element) -> Option<Element> {
    let map = is(area, "area").then(|| crate::node::tree::closest_in_root(area, "map"))??;
    let names = ["name", "id"].map(|key| map.dom_get_attribute(key).map(|name| format!("#{name}")));
    let shows_it = |image: &Element| names.contains(&image.dom_get_attribute("usemap")) && is_rendered(image);
    descendants(&area.dom_get_root_node(), "img[usemap]").into_iter().find(shows_it)
}

pub fn style(element: &Element, property: &str) -> String {
    crate::node::tree::computed_style(element)
        .and_then(|style| style.get_property_value(property).ok())
        .unwrap_or_default()
}

/// The control of a label.
pub fn labelled_control(element: &Element) -> Option<Element> {
    (element.dom_local_name() == "label").then(|| element.object("control"))?
}

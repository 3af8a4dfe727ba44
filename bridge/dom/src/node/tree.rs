//! Ways through a document. The flat tree is what is drawn: it runs through shadow roots, slots and frames.

use dombridge_protocol::{Code, Result};
use wasm_bindgen::prelude::*;
use web_sys::{CssStyleDeclaration, Document, Element, Node, NodeList, ShadowRoot};

pub use super::look::style;
use super::marks::{KEEPS_EDITS, MARKER};
use super::native::{self, Native};
use super::props::{Props, items};

pub const HTML: &str = "http://www.w3.org/1999/xhtml";

#[wasm_bindgen(raw_module = "#bridge/dom/js/native.ts")]
extern "C" {
    fn matches(element: &Element, selector: &JsValue) -> bool;

    #[wasm_bindgen(js_name = closest)]
    fn closest_match(element: &Element, selector: &JsValue) -> Option<Element>;
}

/// For the engine's own selectors, which are valid.
pub fn is(element: &Element, selector: &'static str) -> bool {
    matches(element, &native::name(selector))
}

pub fn closest_in_root(element: &Element, selector: &'static str) -> Option<Element> {
    closest_match(element, &native::name(selector))
}

pub fn document() -> Result<Document> {
    // Unlike `web_sys::window`, this makes no test of the type, which is slow in a content script.
    (js_sys::global().unchecked_ref::<web_sys::Window>().document())
        .ok_or_else(|| Code::Unavailable.error("there is no document here; call from a page"))
}

/// An element itself, or a shadow root's host.
pub fn as_element(node: &Node) -> Option<Element> {
    match node.dom_node_type() {
        Node::ELEMENT_NODE => Some(node.clone().unchecked_into()),
        Node::DOCUMENT_FRAGMENT_NODE => {
            Some(node.unchecked_ref::<ShadowRoot>().host()).filter(|host| host.is_object())
        }
        _ => None,
    }
}

/// The element whose markup holds this one: its parent or its shadow root's host, and never a slot.
pub fn holder(element: &Element) -> Option<Element> {
    as_element(&element.dom_parent_node()?)
}

/// The element or the nearest of its holders that matches.
pub fn closest_holder(element: &Element, selector: &'static str) -> Option<Element> {
    closest_in_root(element, selector)
        .or_else(|| closest_holder(&as_element(&element.dom_get_root_node())?, selector))
}

pub fn children(parent: &Node) -> impl Iterator<Item = Node> {
    std::iter::successors(parent.dom_first_child(), |node| node.dom_next_sibling())
}

/// The matches under an element, a document or a shadow root.
pub fn descendants(root: &Node, selector: &str) -> Vec<Element> {
    let list = root.unchecked_ref::<Element>().dom_query_selector_all(selector);
    let items = |list: NodeList| {
        (0..list.length()).filter_map(|at| list.get(at)).map(JsCast::unchecked_into).collect()
    };
    list.map(items).unwrap_or_default()
}

pub fn has_descendant(element: &Element, selector: &str) -> bool {
    matches!(element.dom_query_selector(selector), Ok(Some(_)))
}

/// A content script also reaches closed roots, but leaves dombridge's own closed. The root of a widget
/// with saved edits counts as closed, so that no code in the page reads them.
pub fn shadow_root(host: &Element) -> Option<Node> {
    let any_root = || host.dom_any_shadow_root().filter(|_| !host.dom_has_attribute(MARKER));
    host.dom_shadow_root().filter(|_| !is(host, KEEPS_EDITS)).or_else(any_root)
}

/// The element that this one is drawn in, within its document.
pub fn parent(element: &Element) -> Option<Element> {
    let outer = element.dom_parent_node()?;
    let parent = as_element(&outer)?;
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

pub fn closest(element: &Element, selector: &'static str) -> Option<Element> {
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

/// Also in shadow roots and in frames of the same origin. It asks for no style, so it is far quicker than a walk.
pub fn has_foreign_frame(document: &Document) -> bool {
    // These take no shadow root, and are frequent.
    const POSSIBLE_HOSTS: &str = ":not(a,li,tr,td,th,code,img,option,path)";
    let mut trees = vec![Node::from(document.clone())];
    while let Some(tree) = trees.pop() {
        for frame in descendants(&tree, "iframe,frame") {
            let Some(inner) = frame_document(&frame) else { return true };
            trees.push(inner.into());
        }
        trees.extend(descendants(&tree, POSSIBLE_HOSTS).iter().filter_map(shadow_root));
    }
    false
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

/// The control of a label.
pub fn labelled_control(element: &Element) -> Option<Element> {
    (element.dom_local_name() == "label").then(|| element.object("control"))?
}

/// `None` for an element of an unknown XML namespace.
pub fn inline_style(element: &Element) -> Option<CssStyleDeclaration> {
    element.object("style")
}

pub fn computed_style(element: &Element) -> Option<CssStyleDeclaration> {
    element.dom_owner_document()?.dom_default_view()?.get_computed_style(element).ok()?
}

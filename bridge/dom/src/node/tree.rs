//! Ways up and down a document that cross shadow roots, and that a form's fields cannot shadow: in a form
//! with `<input name="style">`, `form.style` is that input.

use wasm_bindgen::prelude::*;
use web_sys::{CssStyleDeclaration, Element, Node, NodeList, ShadowRoot};

use crate::node::native::{self, Native};

pub const HTML: &str = "http://www.w3.org/1999/xhtml";

#[wasm_bindgen(raw_module = "#bridge/dom/js/native.ts")]
extern "C" {
    /// For the engine's own selectors, which are valid.
    #[wasm_bindgen(js_name = matches)]
    pub fn is(element: &Element, selector: &str) -> bool;

    #[wasm_bindgen(js_name = closest)]
    pub fn closest_in_root(element: &Element, selector: &str) -> Option<Element>;
}

/// The element or its nearest ancestor that matches, through the hosts of shadow roots.
pub fn closest(element: &Element, selector: &str) -> Option<Element> {
    closest_in_root(element, selector)
        .or_else(|| closest(&as_element(&element.dom_get_root_node())?, selector))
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

pub fn parent(element: &Element) -> Option<Element> {
    as_element(&element.dom_parent_node()?)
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

/// A property that only some kinds of element have. Undefined on the others.
pub fn property(object: &JsValue, name: &'static str) -> JsValue {
    native::member(object, &native::name(name)).unwrap_or_default()
}

/// The object that a property such as `form` or `control` points to.
pub fn related<T: JsCast>(object: &JsValue, name: &'static str) -> Option<T> {
    Some(property(object, name)).filter(JsValue::is_truthy).map(JsCast::unchecked_into)
}

/// `None` for an element of an unknown XML namespace.
pub fn style(element: &Element) -> Option<CssStyleDeclaration> {
    related(element, "style")
}

pub fn computed_style(element: &Element) -> Option<CssStyleDeclaration> {
    element.dom_owner_document()?.dom_default_view()?.get_computed_style(element).ok()?
}

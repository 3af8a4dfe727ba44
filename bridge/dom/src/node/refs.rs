//! Refs such as `@e12`. A ref stays with its element, and never passes to another.

use dombridge_protocol::{Code, Ref, Result};
use js_sys::Object;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

use crate::node::native::Native;

#[wasm_bindgen(raw_module = "#bridge/dom/js/memory.ts")]
extern "C" {
    #[wasm_bindgen(js_name = refOf)]
    fn ref_of(element: &Element) -> f64;
    #[wasm_bindgen(js_name = elementOf)]
    fn element_of(number: f64) -> Option<Element>;
    #[wasm_bindgen(js_name = nextRef)]
    fn next_ref() -> f64;
    #[wasm_bindgen(js_name = skipRefsTo)]
    fn skip_refs_to(number: f64);
}

/// The element's ref, made on first use.
pub fn of(element: &Element) -> Ref {
    Ref(ref_of(element) as u64)
}

/// The number that the next new ref gets.
pub fn next() -> u64 {
    next_ref() as u64
}

/// Leaves the numbers below this one to other documents, so that their refs are stale here.
pub fn skip_to(number: u64) {
    skip_refs_to(number as f64);
}

pub(crate) fn resolve(wanted: Ref) -> Result<Element> {
    element_of(wanted.0 as f64).filter(|element| is_in_page(element)).ok_or_else(|| {
        Code::StaleRef.error(format!("{wanted} is not in the page; take a new snapshot, or use CSS"))
    })
}

/// An element stays connected to the document of a frame that has been removed or has loaded another.
pub(crate) fn is_in_page(node: &Node) -> bool {
    let is_shown = |document: web_sys::Document| {
        let window = document.dom_default_view();
        let current = window.and_then(|window| js_sys::Reflect::get(&window, &"document".into()).ok());
        current.is_some_and(|current| Object::is(&current, &document))
    };
    // Firefox turns a content script's handles into a closed frame into dead objects, which throw.
    crate::node::tree::property(node, "isConnected").is_truthy()
        && is_shown(node.dom_owner_document().unwrap_or_else(|| node.clone().unchecked_into()))
}

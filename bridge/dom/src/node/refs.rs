//! Refs such as `@e12`. A ref stays with its element, and never passes to another.

use dombridge_protocol::{Code, Ref, Result};
use js_sys::Object;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

use super::native::Native;
use super::props::Props;
use super::state;

/// The element's ref, made on first use.
pub fn of(element: &Element) -> Ref {
    Ref(state::with(|state| state.refs.add(element)))
}

/// The number that the next new ref gets.
pub fn next() -> u64 {
    state::with(|state| state.refs.next())
}

/// Leaves the numbers below this one to other documents, so that their refs are stale here.
pub fn skip_to(number: u64) {
    state::with(|state| state.refs.skip_to(number));
}

pub(crate) fn resolve(wanted: Ref) -> Result<Element> {
    state::with(|state| state.refs.get(wanted.0)).filter(|element| is_in_page(element)).ok_or_else(|| {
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
    node.flag("isConnected")
        && is_shown(node.dom_owner_document().unwrap_or_else(|| node.clone().unchecked_into()))
}

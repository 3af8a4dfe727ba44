//! Which elements are dombridge's own interface, and which caller opened each.

use js_sys::{Object, WeakMap};
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::Caller;
use crate::node::native::Native;
use crate::node::tree;

/// Marks the host of each widget, modal and prompt that code or dombridge itself put into the page. What
/// they show is in the host's shadow root.
pub const MARKER: &str = "data-dombridge";

pub(crate) const WIDGETS: &str = "dombridge-python,[data-dombridge]";

/// An attribute, so that the extension's copy of the engine respects the page's prompts too.
const SHIELD: &str = "data-dombridge-shield";
pub(crate) const SHIELDED: &str = "[data-dombridge-shield]";

#[wasm_bindgen(raw_module = "#bridge/dom/js/memory.ts")]
extern "C" {
    #[wasm_bindgen(thread_local_v2)]
    static OPENERS: WeakMap;
}

/// Lets `opener` remove and operate this widget or modal in any mode.
pub fn claim(host: &Element, opener: &Caller) {
    OPENERS.with(|openers| openers.set(AsRef::<Object>::as_ref(host), &opener.id.into()));
}

pub(crate) fn was_opened_by(host: &Element, caller: &Caller) -> bool {
    OPENERS.with(|openers| openers.get(AsRef::<Object>::as_ref(host))) == caller.id
}

/// Puts the host of a consent prompt out of reach: no tool changes, hides, removes or operates it.
pub fn shield(host: &Element) {
    // Only an invalid name makes this fail.
    drop(host.dom_set_attribute(SHIELD, ""));
}

/// Whether the element is a shielded host or a part of one.
pub(crate) fn is_shielded(element: &Element) -> bool {
    tree::closest(element, SHIELDED).is_some()
}

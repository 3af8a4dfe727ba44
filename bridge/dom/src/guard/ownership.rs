//! Which caller opened each part of dombridge's own interface, and which parts are the user's alone.

use js_sys::Object;
use web_sys::Element;

use crate::node::marks::{SHIELD, SHIELDED};
use crate::node::native::Native;
use crate::node::{state, tree};

#[derive(Clone, Copy)]
pub struct CallerId(u32);

impl Default for CallerId {
    /// One that no other caller has.
    fn default() -> Self {
        Self(state::with(|state| {
            state.callers += 1;
            state.callers
        }))
    }
}

/// Lets `opener` remove and operate this widget or modal in any mode.
pub fn claim(host: &Element, opener: &impl AsRef<CallerId>) {
    state::with(|state| state.openers.set(AsRef::<Object>::as_ref(host), &opener.as_ref().0.into()));
}

pub(crate) fn was_opened_by(host: &Element, caller: CallerId) -> bool {
    state::with(|state| state.openers.get(AsRef::<Object>::as_ref(host))) == caller.0
}

/// Puts the host of a consent prompt out of reach: no tool changes, hides, removes or operates it.
pub fn shield(host: &Element) {
    // Only an invalid name makes this fail.
    drop(host.dom_set_attribute(SHIELD, ""));
}

/// Whether the element is a shielded host or a part of one.
pub(crate) fn is_shielded(element: &Element) -> bool {
    tree::closest_holder(element, SHIELDED).is_some()
}

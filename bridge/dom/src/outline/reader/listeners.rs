//! Whether a script waits for clicks on an element. No API lists listeners, but most libraries leave a record
//! of theirs on the element.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::node::props::{Props, items, unwrapped};
use crate::node::walk::Seen;

const PRESSES: [&str; 4] = ["click", "mousedown", "mouseup", "pointerdown"];
const REACT_PRESSES: [&str; 4] = ["onClick", "onMouseDown", "onMouseUp", "onPointerDown"];

#[wasm_bindgen(raw_module = "#bridge/dom/js/looks.ts")]
extern "C" {
    #[wasm_bindgen(js_name = hasPressHandler)]
    fn has_press_handler(node: &JsValue) -> bool;

    /// The keys of what the page has put on the node. Most nodes have none.
    #[wasm_bindgen(js_name = recordKeys)]
    fn record_keys(node: &JsValue) -> Option<Array>;
}

#[derive(Default)]
pub struct Listeners {
    pub on_itself: bool,
    /// Selectors of the descendants for which it listens.
    pub delegated: Vec<String>,
}

/// Reading `onclick` would compile the attribute, which a content security policy reports.
pub fn has_press_attribute(seen: &Seen) -> bool {
    seen.has("onclick") || seen.has("onmousedown")
}

pub fn waits_for_press(seen: &Seen) -> bool {
    has_press_attribute(seen) || of(&seen.element).on_itself
}

pub fn of(node: &JsValue) -> Listeners {
    let mut found = Listeners::default();
    for key in record_keys(node).into_iter().flatten() {
        let record = || Reflect::get(&unwrapped(node), &key).unwrap_or_default();
        match key.as_string().unwrap_or_else(|| key.unchecked_ref::<Object>().to_string().into()).as_str() {
            // React listens for everything at its roots and portals.
            name if name.starts_with("_reactListening") => return Listeners::default(),
            name if name.starts_with("__reactProps") => found.on_itself |= has_any(&record(), REACT_PRESSES),
            name if name.starts_with("jQuery") => add_jquery(&mut found, &record().prop("events")),
            // Vue
            "_vei" | "Symbol(_vei)" => found.on_itself |= has_any(&record(), REACT_PRESSES),
            // D3
            "__on" => {
                let is_press = |listener: &JsValue| PRESSES.contains(&listener.string("type").as_str());
                found.on_itself |= items(&record()).iter().any(is_press);
            }
            // Older D3, Svelte and Solid
            "__onclick" | "__click" | "$$click" => found.on_itself = true,
            _ => {}
        }
    }
    found.on_itself |= has_press_handler(node);
    found
}

fn has_any(record: &JsValue, names: [&'static str; 4]) -> bool {
    record.is_object() && names.into_iter().any(|name| record.flag(name))
}

fn add_jquery(found: &mut Listeners, events: &JsValue) {
    let lists = PRESSES.into_iter().filter(|_| events.is_object()).filter_map(|kind| events.object(kind));
    for handler in lists.flat_map(|list| items::<JsValue>(&list)) {
        match handler.prop("selector").as_string() {
            Some(selector) => found.delegated.push(selector),
            None => found.on_itself = true,
        }
    }
}

//! Events that belong to the window of their target, which may be a frame's.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

use crate::node::native::{self, Native};
use crate::node::props::Props;

#[wasm_bindgen(raw_module = "#bridge/dom/js/events.ts")]
extern "C" {
    /// Fails for a document that has lost its window.
    #[wasm_bindgen(catch)]
    fn dispatch(
        target: &Element,
        class: &JsValue,
        kind: &str,
        init: &JsValue,
        bubbles: bool,
        cancelable: bool,
        composed: bool,
    ) -> Result<bool, JsValue>;
}

/// False if a listener cancelled the event. The type decides how it travels, and `init` adds the rest.
pub fn fire(target: &Element, class: &'static str, kind: &str, init: &JsValue) -> bool {
    let stays = matches!(kind, "focus" | "blur") || kind.ends_with("enter") || kind.ends_with("leave");
    let only_informs = stays
        || matches!(
            kind,
            "input" | "change" | "focusin" | "focusout" | "pointercancel" | "dragleave" | "dragend"
        );
    let (class, composed) = (native::name(class), kind != "change");
    dispatch(target, &class, kind, init, !stays, !only_informs, composed).unwrap_or_default()
}

/// Listens until it is dropped. Unlike gloo's, it can be dropped after its frame has gone.
pub struct Listener {
    target: JsValue,
    arguments: [JsValue; 3],
    _callback: Closure<dyn Fn(Event)>,
}

impl Listener {
    /// Listens as far out as an event from this element gets if it leaves no shadow root.
    pub fn around(element: &Element, kind: &str, callback: impl Fn(Event) + 'static) -> Self {
        let root = element.dom_get_root_node();
        let target = root.object("defaultView").unwrap_or_else(|| JsValue::from(root));
        Self::new(target, kind, true, Box::new(callback))
    }

    /// Listens after the element's own listeners, and those within it.
    pub fn after(element: &Element, kind: &str, callback: impl Fn(Event) + 'static) -> Self {
        Self::new(element.into(), kind, false, Box::new(callback))
    }

    fn new(target: JsValue, kind: &str, captures: bool, callback: Box<dyn Fn(Event)>) -> Self {
        let callback = Closure::wrap(callback);
        let arguments = [kind.into(), callback.as_ref().clone(), captures.into()];
        target.invoke("addEventListener", &arguments);
        Self { target, arguments, _callback: callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.target.invoke("removeEventListener", &self.arguments);
    }
}

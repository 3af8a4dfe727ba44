//! What a drag, an upload or a paste carries.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "#bridge/dom/js/transfer.ts")]
extern "C" {
    /// A `DataTransfer` of the element's window.
    #[wasm_bindgen(catch, js_name = newTransfer)]
    fn new_transfer(near: &Element, effect_allowed: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = newFile)]
    pub fn new_file(
        near: &Element,
        name: &str,
        kind: &str,
        content: &str,
        is_base64: bool,
    ) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = paste)]
    fn fire_paste(target: &Element, text: &str) -> Result<bool, JsValue>;
}

pub fn empty(near: &Element, effect_allowed: &str) -> JsValue {
    new_transfer(near, effect_allowed).unwrap_or_default()
}

/// Whether the page has taken the text over. If not, nothing has been put in.
pub fn offer_as_paste(target: &Element, text: &str) -> bool {
    fire_paste(target, text) == Ok(false)
}

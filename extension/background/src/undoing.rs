use js_sys::Function;
use wasm_bindgen::JsValue;

/// Holds what a function of our glue returns to take its listeners away, and calls that when it is dropped.
pub struct Undoing(pub Result<Function, JsValue>);

impl Drop for Undoing {
    fn drop(&mut self) {
        if let Ok(undo) = &self.0 {
            let _ = undo.call0(&JsValue::NULL);
        }
    }
}

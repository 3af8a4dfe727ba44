use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "#extension/content/js/port.ts")]
extern "C" {
    pub fn post(json: &str);
    pub fn address() -> String;
}

#[wasm_bindgen(raw_module = "#extension/content/js/geometry.ts")]
extern "C" {
    /// Negative if the element holds no frame.
    #[wasm_bindgen(js_name = frameId)]
    pub fn frame_id(frame: &Element) -> f64;

    /// x, y, width and height.
    pub fn measure(element: Option<&Element>, full_page: bool) -> Vec<f64>;
}

#[wasm_bindgen(raw_module = "#extension/content/js/realm/intercept.ts")]
extern "C" {
    pub fn intercept();
    pub fn release();

    pub async fn traversal();
}

#[wasm_bindgen(raw_module = "#extension/content/js/pause.ts")]
extern "C" {
    pub async fn pause(milliseconds: f64);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    pub fn warn(text: &str);
}

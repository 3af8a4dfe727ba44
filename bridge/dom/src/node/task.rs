use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#bridge/dom/js/tasks.ts")]
extern "C" {
    /// Lets the page render, take input and run what it has queued.
    #[wasm_bindgen(js_name = nextTask)]
    pub async fn next_task();
}

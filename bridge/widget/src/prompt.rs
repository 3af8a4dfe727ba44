//! Questions and notices for the visitor. Each leaves the page when its value is dropped.

use std::cell::OnceCell;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;

#[wasm_bindgen(raw_module = "#bridge/widget/js/prompts.ts")]
extern "C" {
    pub(crate) type Prompt;
    #[wasm_bindgen(method, getter)]
    fn answer(this: &Prompt) -> Promise;
    #[wasm_bindgen(method)]
    fn close(this: &Prompt);
    #[wasm_bindgen(method)]
    fn update(this: &Prompt, label: &str, fraction: Option<f64>);

    #[wasm_bindgen(js_name = confirm)]
    fn show_confirm(question: &str, yes: &str, no: &str) -> Prompt;
    #[wasm_bindgen(js_name = progress)]
    fn show_progress(label: &str) -> Prompt;
    #[wasm_bindgen(js_name = askForWrites)]
    fn show_write_request() -> Prompt;
    #[wasm_bindgen(js_name = announceWrites)]
    fn show_write_notice() -> Prompt;
}

#[wasm_bindgen(raw_module = "#bridge/widget/js/labels.ts")]
extern "C" {
    /// Whether the page's language is German.
    pub fn german() -> bool;
}

#[wasm_bindgen(raw_module = "#bridge/widget/js/elements.ts")]
extern "C" {
    #[wasm_bindgen(js_name = shieldWith)]
    fn shield_with(protect: &Closure<dyn Fn(Element)>);
}

/// Keeps tools away from every prompt and worker frame that is made from now on.
pub(crate) fn shield_hosts() {
    thread_local!(static SHIELD: OnceCell<Closure<dyn Fn(Element)>> = const { OnceCell::new() });
    let protect = || Closure::new(|host: Element| dombridge_dom::ownership::shield(&host));
    SHIELD.with(|shield| shield_with(shield.get_or_init(protect)));
}

pub(crate) struct Question(pub Prompt);

impl Question {
    pub async fn answer(&self) -> Option<String> {
        JsFuture::from(self.0.answer()).await.ok()?.as_string()
    }
}

impl Drop for Question {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Only a real click or key press says yes.
pub(crate) async fn confirm(question: &str, yes: &str, no: &str) -> bool {
    Question(show_confirm(question, yes, no)).answer().await.is_some()
}

/// Hybrid mode's question.
pub async fn ask_for_writes() -> bool {
    Question(show_write_request()).answer().await.is_some()
}

/// Shows that writes are on, until the visitor turns them off.
pub async fn announce_writes() {
    Question(show_write_notice()).answer().await;
}

/// A progress bar with a Cancel button.
pub(crate) struct Progress(Question);

impl Progress {
    pub fn new(label: &str) -> Self {
        Self(Question(show_progress(label)))
    }

    pub fn set(&self, label: &str, fraction: Option<f64>) {
        self.0.0.update(label, fraction);
    }

    pub async fn cancelled(&self) {
        self.0.answer().await;
    }
}

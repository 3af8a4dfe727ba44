//! Answers for the page when it asks for something that a browser grants only after a person's input.

use dombridge_protocol::NoticeKind;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::context::Context;
use crate::node::props::Props;
use crate::node::refs;

pub const POINTER_ID: u8 = 1;

#[wasm_bindgen(raw_module = "#bridge/dom/js/stand-ins.ts")]
extern "C" {
    #[wasm_bindgen(catch, js_name = grantCapture)]
    fn grant_capture(near: &Element, pointer: u8) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = matchFocus)]
    fn match_focus(focused: &Element) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = notePickers)]
    fn note_pickers(near: &Element, files: &JsValue) -> Result<JsValue, JsValue>;
}

/// The page has its own methods back once this is dropped.
pub struct Asked(JsValue);

impl Drop for Asked {
    fn drop(&mut self) {
        self.0.invoke("end", &[]);
    }
}

/// Lets the page's scripts find that this element matches `:focus`.
pub fn pose_as_focused(element: &Element) -> Asked {
    Asked(match_focus(element).unwrap_or_default())
}

/// Lets the elements of one window capture the pointer, as sliders do.
pub struct Capture(Asked);

impl Capture {
    pub fn grant(near: &Element) -> Self {
        Self(Asked(grant_capture(near, POINTER_ID).unwrap_or_default()))
    }

    pub fn captor(&self) -> Option<Element> {
        self.0.0.object("element").filter(|captor: &Element| refs::is_in_page(captor))
    }
}

/// Sees the page of one window open a file picker.
pub struct Pickers(Asked);

impl Pickers {
    pub fn notice(near: &Element) -> Self {
        Self::answer(near, &JsValue::UNDEFINED)
    }

    /// Also keeps the picker shut. One that has no input gets these files at once.
    pub fn answer(near: &Element, files: &JsValue) -> Self {
        Self(Asked(note_pickers(near, files).unwrap_or_default()))
    }

    pub fn input(&self) -> Option<Element> {
        self.0.0.object("element")
    }

    pub fn is_asked_for(&self) -> bool {
        self.input().is_some() || self.0.0.flag("isWithoutInput")
    }

    pub fn report(self, cx: &mut Context) {
        if self.is_asked_for() {
            let message = "the page asked for a file picker; to give it files, use upload on this element";
            cx.notify(NoticeKind::FilePicker, message.to_owned());
        }
    }
}

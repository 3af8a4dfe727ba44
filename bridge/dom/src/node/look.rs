use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "#bridge/dom/js/looks.ts")]
extern "C" {
    /// Empty if the browser refuses, which is far cheaper to pass on than with `catch`.
    fn look(element: &Element) -> String;

    #[wasm_bindgen(catch, js_name = styleOf)]
    fn style_of(element: &Element, property: &str) -> Result<String, JsValue>;

    /// Whether it has a box and is not under `visibility: hidden`.
    #[wasm_bindgen(catch, js_name = hasBox)]
    pub fn has_box(element: &Element) -> Result<bool, JsValue>;
}

/// A computed value.
pub fn style(element: &Element, property: &str) -> String {
    style_of(element, property).unwrap_or_default()
}

/// What a walk needs to know of an element and its computed style.
pub struct Look<'a> {
    pub tag: &'a str,
    pub display: &'a str,
    pub is_visible: bool,
    pub is_transparent: bool,
    pub has_hand_cursor: bool,
    /// False for an inline element.
    pub hides_content: bool,
    /// Its position is fixed or absolute.
    pub is_out_of_flow: bool,
    /// Empty for an inline element.
    pub overflow: &'a str,
    /// With commas between them.
    pub attribute_names: &'a str,
}

impl<'a> Look<'a> {
    /// As a text for [`Self::parse`].
    pub fn ask(element: &Element) -> Option<String> {
        Some(look(element)).filter(|answer| !answer.is_empty())
    }

    pub fn parse(answer: &'a str) -> Option<Self> {
        let mut fields = answer.split('\n');
        let (tag, display, flags) = (fields.next()?, fields.next()?, fields.next()?.as_bytes());
        Some(Self {
            tag,
            display,
            is_visible: flags.contains(&b'v'),
            is_transparent: flags.contains(&b't'),
            has_hand_cursor: flags.contains(&b'p'),
            hides_content: flags.contains(&b'h'),
            is_out_of_flow: flags.contains(&b'o'),
            overflow: fields.next()?,
            attribute_names: fields.next()?,
        })
    }
}

//! What a field shows, which its markup does not tell.

use js_sys::Reflect;
use wasm_bindgen::JsValue;
use web_sys::Element;

use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::tree;

pub struct FieldChange {
    pub field: Element,
    before: JsValue,
    pub after: JsValue,
    /// On a checkbox, a button or a hidden input, the value is this attribute.
    had_attribute: bool,
    selected: Vec<Element>,
}

impl FieldChange {
    pub fn start(field: Element) -> Self {
        let (before, had_attribute) = (field.prop("value"), field.dom_has_attribute("value"));
        let selected = tree::descendants(&field, "option:checked");
        Self { field, after: before.clone(), before, had_attribute, selected }
    }

    pub fn finish(self) -> Self {
        Self { after: self.field.prop("value"), ..self }
    }

    /// False if someone has given the field another value since.
    pub fn is_current(&self) -> bool {
        self.field.prop("value") == self.after
    }

    pub fn restore(&self) -> Result<(), JsValue> {
        if self.field.dom_local_name() == "select" {
            Reflect::set(&self.field, &"selectedIndex".into(), &(-1).into())?;
            let select = |option: &Element| Reflect::set(option, &"selected".into(), &true.into()).map(drop);
            return self.selected.iter().try_for_each(select);
        }
        if self.field.prop("value") != self.before {
            Reflect::set(&self.field, &"value".into(), &self.before)?;
        }
        if self.had_attribute { Ok(()) } else { self.field.dom_remove_attribute("value") }
    }
}

//! A change of classes or inline styles. Others write to the same attribute, and their part must stay.

use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::Undone;
use crate::guard::sanitize::set_style_attribute;
use crate::node::native::Native;
use crate::node::tree;

#[wasm_bindgen]
extern "C" {
    // A Rust string could not hold a lone surrogate, so the old text stays in JavaScript.
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "getAttribute"], js_name = call)]
    fn exact_attribute(element: &Element, name: &str) -> Option<js_sys::JsString>;
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "setAttribute"], js_name = call)]
    fn set_exact_attribute(element: &Element, name: &str, value: &js_sys::JsString);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Class,
    Style,
}

pub struct AttributeChange {
    pub element: Element,
    attribute: Attribute,
    before: Option<js_sys::JsString>,
    after: Option<js_sys::JsString>,
}

impl Attribute {
    fn name(self) -> &'static str {
        if self == Self::Class { "class" } else { "style" }
    }
}

impl AttributeChange {
    pub fn record<T>(element: &Element, attribute: Attribute, apply: impl FnOnce() -> T) -> (Self, T) {
        let before = exact_attribute(element, attribute.name());
        let applied = apply();
        (
            Self {
                element: element.clone(),
                attribute,
                before,
                after: exact_attribute(element, attribute.name()),
            },
            applied,
        )
    }

    pub fn bytes(&self) -> usize {
        self.before.iter().chain(&self.after).map(|text| text.length() as usize).sum()
    }

    pub fn revert(self) -> Result<Undone, JsValue> {
        let (element, name) = (&self.element, self.attribute.name());
        let text = |value: &Option<js_sys::JsString>| value.as_ref().map(String::from).unwrap_or_default();
        if self.before == self.after {
            return Ok(Undone::All);
        }
        if exact_attribute(element, name) != self.after {
            let revert = if self.attribute == Attribute::Class { revert_classes } else { revert_properties };
            return revert(element, &text(&self.before), &text(&self.after));
        }
        match (&self.before, self.attribute) {
            (None, _) => element.dom_remove_attribute(name)?,
            (Some(before), Attribute::Class) => set_exact_attribute(element, name, before),
            (Some(_), Attribute::Style) => set_style_attribute(element, &text(&self.before))?,
        }
        Ok(Undone::All)
    }
}

fn revert_classes(element: &Element, before: &str, after: &str) -> Result<Undone, JsValue> {
    let has = |list: &str, class: &str| list.split_ascii_whitespace().any(|other| other == class);
    for class in before.split_ascii_whitespace().chain(after.split_ascii_whitespace()) {
        if has(before, class) != has(after, class) {
            element.dom_class_list().toggle_with_force(class, has(before, class))?;
        }
    }
    Ok(Undone::All)
}

/// Puts back each property that still has the value which the write gave it.
fn revert_properties(element: &Element, before: &str, after: &str) -> Result<Undone, JsValue> {
    let parse = |text| {
        let style = tree::inline_style(
            &element.dom_owner_document()?.create_element_ns(Some(tree::HTML), "div").ok()?,
        )?;
        style.set_css_text(text);
        Some(style)
    };
    let (Some(before), Some(after), Some(now)) = (parse(before), parse(after), tree::inline_style(element))
    else {
        return Ok(Undone::Nothing);
    };
    let mut each = Vec::new();
    for name in [&before, &after].into_iter().flat_map(|style| (0..style.length()).map(|at| style.item(at))) {
        let [old, written, current] = [&before, &after, &now].map(|style| {
            (style.get_property_value(&name).unwrap_or_default(), style.get_property_priority(&name))
        });
        if old != written && current == written {
            now.set_property_with_priority(&name, &old.0, &old.1)?;
            each.push(Undone::All);
        } else if old != written && current != old {
            each.push(Undone::Nothing);
        }
    }
    Ok(each.into_iter().reduce(Undone::and).unwrap_or(Undone::Nothing))
}

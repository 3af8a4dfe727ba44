//! The states and values that follow a node's name.

use web_sys::Element;

use super::writer::quoted;
use crate::guard::secrets;
use crate::node::props::{Props, items};
use crate::node::text::{collapsed, shortened};
use crate::node::tree;
use crate::node::walk::Seen;

const LONGEST_ADDRESS: usize = 400;

#[derive(Default)]
pub struct Details(pub String);

impl Details {
    pub fn word(&mut self, word: &str) {
        self.0.extend([" ", word]);
    }

    pub fn word_if(&mut self, applies: bool, word: &str) {
        if applies {
            self.word(word);
        }
    }

    pub fn pair(&mut self, key: &str, value: &str) {
        if !value.is_empty() {
            self.0.extend([" ", key, "=", &quoted(value)]);
        }
    }

    pub fn address(&mut self, key: &str, address: String) {
        self.pair(key, &shortened(address, LONGEST_ADDRESS));
    }

    pub fn states(&mut self, seen: &Seen, role: &str, name: &str) {
        let element = &seen.element;
        match seen.tag.as_str() {
            "input" | "textarea" | "select" => self.field(element, name),
            "button" => self.word_if(tree::is(element, ":disabled"), "disabled"),
            "summary" => self.word(if tree::is(element, "[open]>*") { "expanded" } else { "collapsed" }),
            "dialog" => self.word_if(tree::is(element, ":modal"), "modal"),
            "progress" | "meter" => {
                self.pair("value", &seen.attribute("value").unwrap_or_default());
                self.pair("max", &seen.attribute("max").unwrap_or_default());
            }
            _ => {}
        }
        if role == "heading" {
            let level = seen.attribute("aria-level").or_else(|| seen.tag.strip_prefix('h').map(Into::into));
            self.word(&format!("level={}", level.and_then(|level| level.parse().ok()).unwrap_or(2_u8)));
        }
        self.aria(seen);
    }

    pub fn field(&mut self, field: &Element, name: &str) {
        let kind = field.string("type");
        match kind.as_str() {
            "checkbox" if field.flag("indeterminate") => self.word("mixed"),
            "checkbox" | "radio" => self.word_if(field.flag("checked"), "checked"),
            "button" | "submit" | "reset" | "image" => {}
            "select-one" | "select-multiple" if !secrets::is_secret(field) => {
                let chosen: Vec<Element> = items(&field.prop("selectedOptions"));
                self.pair("value", &chosen.iter().map(option_label).collect::<Vec<_>>().join(", "));
                self.word_if(kind == "select-multiple", "multiple");
            }
            _ => {
                let value = secrets::field_value(field);
                self.pair("value", &value);
                let placeholder = collapsed(&field.string("placeholder"));
                if value.is_empty() && placeholder != name {
                    self.pair("placeholder", &shortened(placeholder, 100));
                }
                if !matches!(
                    kind.as_str(),
                    "text" | "textarea" | "search" | "number" | "range" | "select-one"
                ) {
                    self.word(&format!("type={kind}"));
                }
                self.pair("min", &field.string("min"));
                self.pair("max", &field.string("max"));
            }
        }
        self.word_if(tree::is(field, ":disabled"), "disabled");
        self.word_if(field.flag("readOnly"), "readonly");
        self.word_if(field.flag("required"), "required");
        self.word_if(tree::is(field, ":user-invalid"), "invalid");
    }

    fn aria(&mut self, seen: &Seen) {
        if !seen.has_aria() {
            return;
        }
        for state in [
            "checked", "selected", "pressed", "expanded", "disabled", "readonly", "required", "invalid",
            "busy", "modal",
        ] {
            let word = match (state, seen.attribute(&format!("aria-{state}")).as_deref()) {
                (_, Some("true")) => state,
                (_, Some("mixed")) => "mixed",
                ("expanded", Some("false")) => "collapsed",
                _ => continue,
            };
            self.word_if(!self.0.split(' ').any(|written| written == word), word);
        }
        self.word_if(seen.attribute("aria-current").is_some_and(|current| current != "false"), "current");
        let value = seen.attribute("aria-valuetext").or_else(|| seen.attribute("aria-valuenow"));
        if let Some(value) = value.filter(|_| !matches!(seen.tag.as_str(), "input" | "textarea" | "select")) {
            self.pair("value", &value);
            self.pair("min", &seen.attribute("aria-valuemin").unwrap_or_default());
            self.pair("max", &seen.attribute("aria-valuemax").unwrap_or_default());
        }
    }
}

pub fn option_label(option: &Element) -> String {
    collapsed(&option.string("label"))
}

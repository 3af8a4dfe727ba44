//! The states and values that follow a node's name.

use web_sys::Element;

use crate::guard::secrets;
use crate::node::props::{Props, items};
use crate::node::text::{collapsed, shortened};
use crate::node::tree;
use crate::node::walk::Seen;
use crate::outline::model::State;

const LONGEST_ADDRESS: usize = 400;

#[derive(Default)]
pub struct States(pub Vec<State>);

impl States {
    pub fn flag(&mut self, word: &'static str) {
        self.flag_if(true, word);
    }

    pub fn flag_if(&mut self, applies: bool, word: &'static str) {
        if applies && !self.0.contains(&State::Flag(word.into())) {
            self.0.push(State::Flag(word.into()));
        }
    }

    pub fn pair(&mut self, key: &'static str, value: &str) {
        if !value.is_empty() {
            self.0.push(State::Quoted(key.into(), value.to_owned()));
        }
    }

    pub fn address(&mut self, key: &'static str, address: String) {
        self.pair(key, &shortened(address, LONGEST_ADDRESS));
    }

    pub fn of_element(&mut self, seen: &Seen, role: &str, name: &str) {
        let element = &seen.element;
        match seen.tag.as_str() {
            "input" | "textarea" | "select" => self.field(element, name),
            "button" => self.flag_if(tree::is(element, ":disabled"), "disabled"),
            "summary" => self.flag(if tree::is(element, "[open]>*") { "expanded" } else { "collapsed" }),
            "dialog" => self.flag_if(tree::is(element, ":modal"), "modal"),
            "progress" | "meter" => {
                self.pair("value", &seen.attribute("value").unwrap_or_default());
                self.pair("max", &seen.attribute("max").unwrap_or_default());
            }
            _ => {}
        }
        if role == "heading" {
            let level = seen.attribute("aria-level").or_else(|| seen.tag.strip_prefix('h').map(Into::into));
            let level = level.and_then(|level| level.parse().ok()).unwrap_or(2_u8);
            self.0.push(State::Plain("level".into(), level.to_string().into()));
        }
        self.aria(seen);
    }

    pub fn field(&mut self, field: &Element, name: &str) {
        let kind = field.string("type");
        match kind.as_str() {
            "checkbox" if field.flag("indeterminate") => self.flag("mixed"),
            "checkbox" | "radio" => self.flag_if(field.flag("checked"), "checked"),
            "button" | "submit" | "reset" | "image" => {}
            "select-one" | "select-multiple" if !secrets::is_secret(field) => {
                self.pair("value", &chosen_options(field));
                self.flag_if(kind == "select-multiple", "multiple");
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
                    self.0.push(State::Plain("type".into(), kind.into()));
                }
                self.pair("min", &field.string("min"));
                self.pair("max", &field.string("max"));
            }
        }
        self.flag_if(tree::is(field, ":disabled"), "disabled");
        self.flag_if(field.flag("readOnly"), "readonly");
        self.flag_if(field.flag("required"), "required");
        self.flag_if(tree::is(field, ":user-invalid"), "invalid");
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
            self.flag(word);
        }
        self.flag_if(seen.attribute("aria-current").is_some_and(|current| current != "false"), "current");
        let value = seen.attribute("aria-valuetext").or_else(|| seen.attribute("aria-valuenow"));
        if let Some(value) = value.filter(|_| !matches!(seen.tag.as_str(), "input" | "textarea" | "select")) {
            self.pair("value", &value);
            self.pair("min", &seen.attribute("aria-valuemin").unwrap_or_default());
            self.pair("max", &seen.attribute("aria-valuemax").unwrap_or_default());
        }
    }
}

pub fn chosen_options(select: &Element) -> String {
    items(&select.prop("selectedOptions")).iter().map(option_label).collect::<Vec<_>>().join(", ")
}

pub fn option_label(option: &Element) -> String {
    collapsed(&option.string("label"))
}

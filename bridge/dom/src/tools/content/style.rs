use dombridge_protocol::catalogue::content::SetStyle;
use dombridge_protocol::{Code, NoticeKind, Result, excerpt};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::context::Context;
use crate::guard::sanitize::{Removed, Terms};
use crate::guard::scope::{Reach, check_property};
use crate::node::native::refusal;
use crate::node::tree;
use crate::undo::Edit;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = CSS)]
    fn supports(property: &str, value: &str) -> bool;
}

struct Declaration {
    property: String,
    /// Empty to remove the property.
    value: String,
    priority: &'static str,
}

pub fn set_style(cx: &mut Context, SetStyle { selector, styles }: SetStyle) -> Result<usize> {
    let given =
        styles.iter().map(|(name, value)| Declaration::new(name, value)).collect::<Result<Vec<_>>>()?;
    let (mut declarations, unknown): (Vec<_>, Vec<_>) =
        given.into_iter().partition(Declaration::is_understood);
    let matches = cx.paintable(&selector, Reach::Looks)?;
    // One browser's prefixed property is unknown to the next, so the others still apply.
    if let Some(Declaration { property, value, .. }) = unknown.first() {
        let more = if unknown.len() > 1 { format!(" and {} more", unknown.len() - 1) } else { String::new() };
        let (property, value) = (excerpt(property), excerpt(value));
        let message = format!(
            "the browser does not know \"{property}: {value}\"{more}; check the spelling and the unit"
        );
        if declarations.is_empty() {
            return Err(Code::InvalidArgument.error(message));
        }
        cx.notify(NoticeKind::ValueDiffers, message);
    }
    if let Some(first) = matches.first().filter(|_| cx.permit.sanitizes()) {
        let (terms, mut removed) = (Terms::new(first, cx.guard().is_confined()), Removed::default());
        declarations.retain(|Declaration { property, value, .. }| {
            let stays = value.is_empty() || terms.allows_declaration(property, value);
            if !stays {
                removed.add(property.clone());
            }
            stays
        });
        cx.notices.extend(removed.into_notice());
    }
    let bytes =
        declarations.iter().map(|declaration| declaration.property.len() + declaration.value.len()).sum();
    cx.change(&matches, Reach::Looks, bytes, |edit, element| apply(edit, element, &declarations))
}

fn apply(edit: &mut Edit, element: &Element, declarations: &[Declaration]) -> Result<()> {
    declarations.iter().try_for_each(|declaration| check_property(element, &declaration.property))?;
    let style = tree::inline_style(element).ok_or_else(|| {
        Code::InvalidArgument.error("one of the matches takes no styles; narrow the selector")
    })?;
    let set = |Declaration { property, value, priority }: &Declaration| {
        style.set_property_with_priority(property, value, priority)
    };
    edit.restyle(element, || declarations.iter().try_for_each(set)).map_err(refusal)
}

impl Declaration {
    fn new(name: &str, value: &Value) -> Result<Self> {
        let text = match value {
            Value::String(text) => text.trim().to_owned(),
            Value::Number(number) => number.to_string(),
            Value::Null => String::new(),
            _ => {
                let name = excerpt(name);
                return Err(Code::InvalidArgument.error(format!(
                    "the style \"{name}\" needs a string or a number; pass one such as \"2px\""
                )));
            }
        };
        let (value, priority) = match text.rsplit_once('!') {
            Some((value, flag)) if flag.trim().eq_ignore_ascii_case("important") => {
                (value.trim(), "important")
            }
            _ => (text.as_str(), ""),
        };
        Ok(Self { property: css_spelling(name.trim()), value: value.to_owned(), priority })
    }

    fn is_understood(&self) -> bool {
        supports(&self.property, if self.value.is_empty() { "initial" } else { &self.value })
    }
}

/// `fontSize` and `font_size` as `font-size`. A custom property is taken as it is.
fn css_spelling(name: &str) -> String {
    if name.starts_with("--") {
        return name.to_owned();
    }
    let is_camel_case =
        !name.contains(['-', '_']) && name.contains(|letter: char| letter.is_ascii_lowercase());
    let mut spelt = String::new();
    for letter in name.chars() {
        if is_camel_case && letter.is_ascii_uppercase() && !spelt.is_empty() {
            spelt.push('-');
        }
        spelt.push(if letter == '_' { '-' } else { letter.to_ascii_lowercase() });
    }
    match spelt.as_str() {
        "css-float" => "float".to_owned(),
        _ if spelt.starts_with("webkit-") || spelt.starts_with("moz-") => format!("-{spelt}"),
        _ => spelt,
    }
}

#[cfg(test)]
mod tests {
    use super::css_spelling;

    #[test]
    fn every_spelling_of_a_property_becomes_that_of_css() {
        for name in ["font-size", "fontSize", "font_size", "FONT-SIZE", "Font-Size", "FontSize"] {
            assert_eq!(css_spelling(name), "font-size");
        }
        for name in ["WebkitLineClamp", "webkitLineClamp", "-webkit-line-clamp"] {
            assert_eq!(css_spelling(name), "-webkit-line-clamp");
        }
        assert_eq!(css_spelling("cssFloat"), "float");
        assert_eq!(css_spelling("--myColor_1"), "--myColor_1");
    }
}

//! The text that an element gives to a name, after <https://www.w3.org/TR/accname-1.2/>, but bounded in length and
//! in cost.

use cssparser::Token;
use dombridge_protocol::role::FIELDS;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::role;
use super::states::chosen_options;
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::text::{BUTTON_INPUT, button_value, collapsed, push_collapsed, shortened, shown_text};
use crate::node::walk::{Layout, Seen, Step, Walk};
use crate::node::{css, tree, visible};

pub const LONGEST_NAME: usize = 300;
const MOST_LABELS: usize = 20;

#[wasm_bindgen(raw_module = "#bridge/dom/js/looks.ts")]
extern "C" {
    #[wasm_bindgen(catch, js_name = generatedContent)]
    fn generated_content(element: &Element) -> Result<Option<String>, JsValue>;
}

pub struct Content {
    pub text: String,
    /// False if the element shows more text than this.
    pub is_whole: bool,
    /// Whether a label stands in for some text that a person sees.
    pub hides_text: bool,
}

/// Why an element's text is wanted.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// For its own name.
    Own,
    /// It is a label or a caption of this element.
    Label(&'a Element),
    /// An `aria-labelledby` of this element points to it. Such pointers are not followed twice.
    Reference(&'a Element),
}

/// The element's text, up to a nested list, table or field.
pub fn own(seen: &Seen, longest: usize) -> Content {
    let element = &seen.element;
    // Most links and buttons hold only text, and need no second walk.
    if matches!(seen.tag.as_str(), "a" | "button") && element.dom_first_element_child().is_none() {
        let [before, after] = generated(element, has_words);
        let text = collapsed(&[before, element.dom_text_content().unwrap_or_default(), after].concat());
        let is_whole = text.chars().nth(longest).is_none();
        return Content { text: shortened(text, longest), is_whole, hides_text: false };
    }
    gather(Walk::of(element), longest, Purpose::Own, false)
}

pub fn of_label(label: &Element, purpose: Purpose) -> Content {
    let is_hidden = !visible::is_shown(label);
    let walk = if is_hidden { Walk::with_hidden(label) } else { Walk::of(label) };
    gather(walk, LONGEST_NAME, purpose, is_hidden || tree::closest(label, "[aria-hidden=true i]").is_some())
}

pub fn of_labels(labels: &[Element], purpose: Purpose) -> Option<String> {
    let texts: Vec<_> = labels.iter().take(MOST_LABELS).map(|label| of_label(label, purpose).text).collect();
    Some(collapsed(&texts.join(" "))).filter(|name| !name.is_empty())
}

pub fn of_references(seen: &Seen) -> Option<String> {
    let (ids, root) = (seen.attribute("aria-labelledby")?, seen.element.dom_get_root_node());
    let found = ids.split_whitespace().map(|id| root.invoke("getElementById", &[id.into()]));
    let labels: Vec<_> = found.filter(|label| label.is_truthy()).map(JsCast::unchecked_into).collect();
    of_labels(&labels, Purpose::Reference(&seen.element))
}

fn gather(mut walk: Walk, longest: usize, purpose: Purpose, with_hidden: bool) -> Content {
    let (mut text, mut is_whole, mut hides_text) = (String::new(), true, false);
    // For each open element: where its text starts, what CSS adds after that, and its tooltip.
    let mut open: Vec<(usize, String, Option<String>)> = Vec::new();
    while is_whole && let Some(step) = walk.next() {
        match step {
            Step::Text(piece) => push_collapsed(&mut text, &piece),
            Step::Enter(seen) => {
                let (is_root, is_own) = (open.is_empty(), matches!(purpose, Purpose::Own));
                let stand_in = if !is_root && !with_hidden && seen.says("aria-hidden", "true") {
                    Some(String::new())
                } else if !is_root && is_own && ends_a_name(&seen) {
                    is_whole = false;
                    break;
                } else {
                    (seen.visible && !(is_root && is_own)).then(|| stand_in(&seen, purpose)).flatten()
                };
                let (mut after, mut tooltip) = (String::new(), None);
                if let Some(stand_in) = stand_in {
                    walk.skip_children();
                    hides_text |= !stand_in.is_empty() && seen.element.dom_first_child().is_some();
                    push_collapsed(&mut text, &format!(" {stand_in} "));
                } else {
                    push_collapsed(&mut text, if seen.layout == Layout::Inline { "" } else { " " });
                    if seen.visible {
                        let before;
                        [before, after] = generated(&seen.element, has_words);
                        push_collapsed(&mut text, &before);
                        tooltip = seen.attribute("title").filter(|_| !(is_root && is_own));
                    }
                }
                open.push((text.len(), after, tooltip));
            }
            Step::Leave(layout) => {
                let Some((start, after, tooltip)) = open.pop() else { break };
                push_collapsed(&mut text, &after);
                if let Some(tooltip) = tooltip.filter(|_| text[start..].trim().is_empty()) {
                    push_collapsed(&mut text, &format!(" {tooltip} "));
                }
                push_collapsed(&mut text, if layout == Layout::Inline { "" } else { " " });
            }
        }
        is_whole &= text.len() <= longest || text.trim_end().chars().count() <= longest;
    }
    text.truncate(text.trim_end().len());
    Content { text: shortened(text, longest), is_whole, hides_text }
}

/// These get lines of their own, which a name need not repeat.
fn ends_a_name(seen: &Seen) -> bool {
    let is_field = matches!(seen.tag.as_str(), "input" | "textarea" | "select");
    is_field && !tree::is(&seen.element, "[type=checkbox],[type=radio]")
        || matches!(seen.tag.as_str(), "ul" | "ol" | "table" | "iframe")
        || seen.says("role", "group")
        || seen.says("role", "menu")
}

/// What counts for a part of a name in place of its content.
fn stand_in(seen: &Seen, purpose: Purpose) -> Option<String> {
    let is_subject =
        matches!(purpose, Purpose::Label(named) | Purpose::Reference(named) if *named == seen.element);
    match purpose {
        Purpose::Label(_) if is_subject => return Some(String::new()),
        Purpose::Reference(_) => {}
        _ => {
            if let Some(name) = of_references(seen) {
                return Some(name);
            }
        }
    }
    let value = || (!is_subject).then(|| value_of_field(seen)).flatten();
    value().or_else(|| seen.attribute("aria-label")).or_else(|| native(seen))
}

/// A field within a label counts with its value.
fn value_of_field(seen: &Seen) -> Option<String> {
    let (element, role) = (&seen.element, role::of(seen));
    if !FIELDS.contains(&role) {
        return None;
    }
    let text = |element: &Element| shown_text(element, 4 * LONGEST_NAME);
    let declared = || seen.attribute("aria-valuetext").or_else(|| seen.attribute("aria-valuenow"));
    Some(match seen.tag.as_str() {
        "input" | "textarea" | "select" if secrets::is_secret(element) => String::new(),
        "select" => chosen_options(element),
        "input" | "textarea" => declared().unwrap_or_else(|| element.string("value")),
        _ if role == "listbox" => tree::descendants(element, "[aria-selected=true i]")
            .iter()
            .map(text)
            .collect::<Vec<_>>()
            .join(" "),
        _ => declared().unwrap_or_else(|| text(element)),
    })
}

/// The name that HTML or SVG gives to a picture, or to an input that is a button.
pub fn native(seen: &Seen) -> Option<String> {
    match seen.tag.as_str() {
        "input" if tree::is(&seen.element, BUTTON_INPUT) => seen.attribute("alt").or_else(|| {
            let value = Some(button_value(&seen.element)).filter(|value| !value.is_empty());
            let default = || if seen.says("type", "reset") { "Reset" } else { "Submit" }.to_owned();
            value.or_else(|| (!seen.says("type", "button")).then(default))
        }),
        "img" | "area" => seen.attribute("alt"),
        "svg" => seen.element.dom_query_selector(":scope>title").ok()??.dom_text_content(),
        _ => None,
    }
}

/// Arrows, stars and separators that CSS draws would only keep a name from matching.
fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// The texts of `::before` and `::after`, where they `count`.
pub fn generated(element: &Element, count: fn(&str) -> bool) -> [String; 2] {
    let Ok(Some(both)) = generated_content(element) else { return Default::default() };
    let (before, after) = both.split_once('\n').unwrap_or_default();
    let attribute = |name: &str| secrets::attribute(element, name).unwrap_or_default();
    [before, after]
        .map(|value| Some(spoken(value, &attribute)).filter(|text| count(text)).unwrap_or_default())
}

/// The text in a value of `content`, or the alternative that follows its `/`.
fn spoken(value: &str, attribute: &dyn Fn(&str) -> String) -> String {
    let (all, mut text) = (css::lex(value).unwrap_or_default(), String::new());
    for (index, lexeme) in all.iter().enumerate().filter(|(_, lexeme)| lexeme.depth == 0) {
        match (&lexeme.token, css::inside(&all, index).next()) {
            (Token::QuotedString(piece), _) => text.push_str(piece),
            (Token::Function(function), Some(Token::Ident(name))) if &**function == "attr" => {
                text.push_str(&attribute(name));
            }
            (Token::Delim('/'), _) => text.clear(),
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::spoken;

    #[test]
    fn generated_text_is_its_strings_or_their_alternative() {
        for (value, text) in [
            (r#""Go \"to\" " url("a/b.png")"#, "Go \"to\" "),
            (r#""★" / "Step " attr(data-n)"#, "Step <data-n>"),
            (r#""x" / """#, ""),
            ("none", ""),
        ] {
            assert_eq!(spoken(value, &|name| format!("<{name}>")), text);
        }
    }
}

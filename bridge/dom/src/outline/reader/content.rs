//! The text that an element gives to a name, after <https://www.w3.org/TR/accname-1.2/>, but bounded in length and
//! in cost.

use dombridge_protocol::role::FIELDS;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::states::chosen_options;
use super::{generated, role};
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::text::{BUTTON_INPUT, button_value, collapsed, push_collapsed, shortened, shown_text};
use crate::node::walk::{Layout, Seen, Step, Walk};
use crate::node::{tree, visible};

pub const LONGEST_NAME: usize = 300;
const MOST_LABELS: usize = 20;
/// Below this, a name's elements are too many to ask for what CSS adds to each.
const DEEPEST_GENERATED: usize = 2;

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
        let [before, after] = generated::words(element);
        let text = collapsed(&[before, element.dom_text_content().unwrap_or_default(), after].concat());
        let is_whole = text.chars().nth(longest).is_none();
        return Content { text: shortened(text, longest), is_whole, hides_text: false };
    }
    let mut walk = Walk::keeping_looks(element);
    let content = gather(&mut walk, longest, Purpose::Own, false);
    seen.looks_inside.set(walk.into_looks());
    content
}

pub fn of_label(label: &Element, purpose: Purpose) -> Content {
    let is_hidden = !visible::is_shown(label);
    let mut walk = if is_hidden { Walk::with_hidden(label) } else { Walk::of(label) };
    gather(
        &mut walk,
        LONGEST_NAME,
        purpose,
        is_hidden || tree::closest(label, "[aria-hidden=true i]").is_some(),
    )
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

fn gather(walk: &mut Walk, longest: usize, purpose: Purpose, with_hidden: bool) -> Content {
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
                        if open.len() <= DEEPEST_GENERATED {
                            let before;
                            [before, after] = generated::words(&seen.element);
                            push_collapsed(&mut text, &before);
                        }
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
        || role::is_editor(seen)
}

/// What counts for a part of a name in place of its content.
fn stand_in(seen: &Seen, purpose: Purpose) -> Option<String> {
    // Most parts of a name are plain spans.
    let is_plain =
        matches!(seen.tag.as_str(), "span" | "a" | "div" | "code") && !seen.has_aria() && !seen.has("role");
    if is_plain && !seen.has("contenteditable") || seen.tag == "slot" {
        return None;
    }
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

//! A snapshot as JSON, for scripts.

use dombridge_protocol::Result;
use serde_json::{Map, Value, json};
use web_sys::{Document, Element};

use super::paging::Window;
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::props::{Props, items};
use crate::node::text::{shortened, shown_text};
use crate::node::tree;
use crate::node::visible;

const LONGEST_STRING: usize = 2000;
/// Each list may take as many characters as the text, and at least this many.
const SMALLEST_LIST: usize = 10_000;
const FIELD_ATTRIBUTES: [&str; 8] =
    ["aria-label", "aria-describedby", "href", "name", "placeholder", "role", "title", "type"];

/// The summary, and what had to be cut from it.
pub fn of(
    document: &Document,
    root: &Element,
    window: Window,
    include_links: bool,
) -> Result<(Value, Vec<String>)> {
    // A UTF-16 unit takes three bytes at most.
    let enough = window.end().saturating_mul(3);
    let whole = if visible::is_rendered(root) { shown_text(root, enough) } else { String::new() };
    let (start, text) = window.over(&whole)?;
    let mut cuts = Cuts { room: window.size.max(SMALLEST_LIST), lists: Vec::new() };
    let view = document.prop("defaultView");
    let language = document.dom_document_element().and_then(|html| html.dom_get_attribute("lang"));
    let mut summary = json!({
        "url": short(document.url().unwrap_or_default()),
        "title": short(document.dom_title()),
        "language": language.filter(|tag| !tag.is_empty()).map(short),
        "text": text,
        "headings": cuts.list("headings", shown(root, "h1,h2,h3,h4,h5,h6"), |_, element| heading(element)),
        "forms": cuts.list("forms", shown(root, "form"), form),
    });
    if include_links {
        let link = |_: &mut Cuts, link: &Element| json!({ "text": text_of(link), "href": short(link.string("href")) });
        summary["links"] = cuts.list("links", shown(root, "a[href]"), link);
    }
    let pixels = |name| view.number(name).round() as i64;
    summary["viewport"] = json!({
        "width": pixels("innerWidth"),
        "height": pixels("innerHeight"),
        "scrollX": pixels("scrollX"),
        "scrollY": pixels("scrollY"),
    });

    let mut remarks = Vec::new();
    if !cuts.lists.is_empty() {
        remarks
            .push(format!("there are more {}; raise max_chars or pass a selector", cuts.lists.join(" and ")));
    }
    if start + text.len() < whole.len() {
        let next = whole[..start + text.len()].encode_utf16().count();
        remarks.push(format!("the text is cut; continue with offset={next}"));
    }
    Ok((summary, remarks))
}

struct Cuts {
    room: usize,
    lists: Vec<&'static str>,
}

impl Cuts {
    fn list(
        &mut self,
        name: &'static str,
        elements: impl Iterator<Item = Element>,
        describe: fn(&mut Self, &Element) -> Value,
    ) -> Value {
        let (mut entries, mut size) = (Vec::new(), 0);
        for element in elements {
            if size > self.room {
                if !self.lists.contains(&name) {
                    self.lists.push(name);
                }
                break;
            }
            let entry = describe(self, &element);
            size += entry.to_string().len();
            entries.push(entry);
        }
        entries.into()
    }
}

fn shown(root: &Element, selector: &str) -> impl Iterator<Item = Element> + use<> {
    let itself = tree::is(root, selector).then(|| root.clone());
    itself.into_iter().chain(tree::descendants(root, selector)).filter(visible::is_rendered)
}

fn heading(element: &Element) -> Value {
    json!({ "level": element.dom_local_name().trim_start_matches('h').parse().unwrap_or(1_u8), "text": text_of(element) })
}

/// From attributes, since a field named `action` or `method` hides the form's property of that name.
fn form(cuts: &mut Cuts, form: &Element) -> Value {
    let base = form.dom_base_uri().ok().flatten().unwrap_or_default();
    let action = web_sys::Url::new_with_base(&form.dom_get_attribute("action").unwrap_or_default(), &base);
    let method = form.dom_get_attribute("method").unwrap_or_default().to_ascii_lowercase();
    let fields = items::<Element>(&form.prop("elements")).into_iter().filter(visible::is_rendered);
    json!({
        "action": short(action.map_or(base, |url| url.href())),
        "method": if matches!(method.as_str(), "post" | "dialog") { &method } else { "get" },
        "fields": cuts.list("fields", fields, |_, element| field(element)),
    })
}

fn field(field: &Element) -> Value {
    let attribute = |name: &str| Some((name.to_owned(), short(field.dom_get_attribute(name)?).into()));
    let holds_value = tree::is(field, "input,textarea,select");
    json!({
        "tag": field.dom_local_name(),
        "text": if holds_value { short(secrets::field_value(field)) } else { text_of(field) },
        "attributes": FIELD_ATTRIBUTES.into_iter().filter_map(attribute).collect::<Map<_, _>>(),
        "disabled": tree::is(field, ":disabled"),
        "checked": field.flag("checked"),
    })
}

fn text_of(element: &Element) -> String {
    short(shown_text(element, 4 * LONGEST_STRING))
}

fn short(text: String) -> String {
    shortened(text, LONGEST_STRING)
}

//! Reads a summary from a document.

use js_sys::Set;
use web_sys::{Document, Element};

use super::model::{Item, Items, LONGEST_STRING, Summary, Viewport};
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::props::{Props, items};
use crate::node::text::shown_text;
use crate::node::walk::{Step, Walk};
use crate::node::{tree, visible};

const FIELD_ATTRIBUTES: [&str; 8] =
    ["aria-label", "aria-describedby", "href", "name", "placeholder", "role", "title", "type"];

/// Its text stops soon after `enough` bytes.
pub fn summary(document: &Document, root: &Element, enough: usize, include_links: bool) -> Summary {
    let shown = Shown::within(root);
    let view = document.prop("defaultView");
    Summary {
        url: document.url().unwrap_or_default(),
        title: document.dom_title(),
        language: document.dom_document_element().and_then(|html| html.dom_get_attribute("lang")),
        text: if visible::is_shown(root) { shown_text(root, enough) } else { String::new() },
        headings: shown.matches("h1,h2,h3,h4,h5,h6", heading),
        forms: shown.matches("form", form),
        links: include_links.then(|| shown.matches("a[href]", link)),
        viewport: Viewport {
            width: view.number("innerWidth"),
            height: view.number("innerHeight"),
            scroll_x: view.number("scrollX"),
            scroll_y: view.number("scrollY"),
        },
    }
}

/// The elements that a walk from the root sees.
#[derive(Clone)]
struct Shown {
    root: Element,
    elements: Set,
}

type Describe = fn(&Shown, &Element) -> Item;

impl Shown {
    fn within(root: &Element) -> Self {
        let elements = Set::default();
        let walk = if visible::is_shown(root) { Walk::of(root) } else { Walk::default() };
        for step in walk {
            if let Step::Enter(seen) = step
                && seen.visible
            {
                elements.add(&seen.element);
            }
        }
        Self { root: root.clone(), elements }
    }

    /// A form's field may lie outside the root.
    fn has(&self, element: &Element) -> bool {
        let is_outside = || !self.root.invoke("contains", &[element.into()]).is_truthy();
        self.elements.has(element) || is_outside() && visible::is_shown(element)
    }

    /// In the order of the markup, and from the root's own tree alone.
    fn matches(&self, selector: &'static str, describe: Describe) -> Items {
        let mut elements = tree::descendants(&self.root, selector);
        if tree::is(&self.root, selector) {
            elements.insert(0, self.root.clone());
        }
        self.list(elements, describe)
    }

    fn list(&self, elements: Vec<Element>, describe: Describe) -> Items {
        let shown = self.clone();
        Box::new(elements.into_iter().filter_map(move |it| shown.has(&it).then(|| describe(&shown, &it))))
    }
}

fn heading(_: &Shown, heading: &Element) -> Item {
    let level = heading.dom_local_name().trim_start_matches('h').parse().unwrap_or(1);
    Item::Heading { level, text: text_of(heading) }
}

fn link(_: &Shown, link: &Element) -> Item {
    Item::Link { text: text_of(link), href: link.string("href") }
}

/// From attributes, since a field named `action` or `method` hides the form's property of that name.
fn form(shown: &Shown, form: &Element) -> Item {
    let base = form.dom_base_uri().ok().flatten().unwrap_or_default();
    let action = web_sys::Url::new_with_base(&form.dom_get_attribute("action").unwrap_or_default(), &base);
    Item::Form {
        action: action.map_or(base, |url| url.href()),
        method: form.dom_get_attribute("method").unwrap_or_default(),
        fields: shown.list(items(&form.prop("elements")), field),
    }
}

fn field(_: &Shown, field: &Element) -> Item {
    let attribute = |name| Some((name, field.dom_get_attribute(name)?));
    let holds_value = tree::is(field, "input,textarea,select");
    Item::Field {
        tag: field.dom_local_name(),
        text: if holds_value { secrets::field_value(field) } else { text_of(field) },
        attributes: FIELD_ATTRIBUTES.into_iter().filter_map(attribute).collect(),
        disabled: tree::is(field, ":disabled"),
        checked: field.flag("checked"),
    }
}

fn text_of(element: &Element) -> String {
    shown_text(element, 4 * LONGEST_STRING)
}

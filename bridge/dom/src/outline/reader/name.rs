//! Accessible names, and what stands in where there is none.

use dombridge_protocol::role::{is_cell, is_control, is_named_by_content};
use js_sys::{Array, Map, Set};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::content::{self, LONGEST_NAME, Purpose};
use super::generated;
use crate::node::native::Native;
use crate::node::props::{Props, items};
use crate::node::text::{collapsed, shortened};
use crate::node::walk::Seen;
use crate::node::{tree, visible};

/// The labels of each control. `element.labels` searches the whole document for every control.
#[derive(Default)]
pub struct Labels {
    indexed_roots: Set,
    by_control: Map,
}

impl Labels {
    pub fn of(&self, control: &Element) -> Vec<Element> {
        let root = control.dom_get_root_node();
        if !self.indexed_roots.has(&root) {
            self.indexed_roots.add(&root);
            for label in tree::descendants(&root, "label") {
                let control = label.prop("control");
                if !self.by_control.has(&control) {
                    self.by_control.set(&control, &Array::new());
                }
                self.by_control.get(&control).unchecked_into::<Array>().push(&label);
            }
        }
        items(&self.by_control.get(control))
    }
}

/// The name that the author gave, as opposed to one from the element's content.
pub fn declared(seen: &Seen, role: &str, labels: &Labels) -> Option<String> {
    let element = &seen.element;
    let by_labels = || {
        let labels = match seen.tag.as_str() {
            "input" | "textarea" | "select" | "button" | "meter" | "progress" | "output" => {
                labels.of(element)
            }
            "fieldset" => tree::descendants(element, ":scope>legend"),
            "table" => tree::descendants(element, ":scope>caption"),
            _ => return None,
        };
        content::of_labels(&labels, Purpose::Label(element))
    };
    // What shows its own text is named by a tooltip only as a last resort, if at all.
    let has_text = is_control(role)
        || is_named_by_content(role)
        || is_cell(role)
        || matches!(role, "listitem" | "row" | "code");
    let name = content::of_references(seen)
        .or_else(|| seen.attribute("aria-label"))
        .or_else(by_labels)
        .or_else(|| content::native(seen))
        .or_else(|| seen.attribute("title").filter(|_| !has_text))?;
    Some(shortened(collapsed(&name), LONGEST_NAME))
}

/// The last resorts for a control: a tooltip, a placeholder, or a sign that CSS or a hidden child draws.
pub fn fallback(seen: &Seen) -> Option<String> {
    let inner = || {
        let child =
            seen.element.dom_query_selector("[aria-label],[title]").ok()?.filter(visible::is_rendered)?;
        child.dom_get_attribute("aria-label").or_else(|| child.dom_get_attribute("title"))
    };
    let given =
        ["title", "placeholder", "aria-placeholder"].into_iter().find_map(|name| seen.attribute(name));
    let name = given.or_else(|| seen.element.dom_first_element_child().and_then(|_| inner()));
    Some(shortened(collapsed(&name.or_else(|| generated::sign(&seen.element))?), LONGEST_NAME))
}

/// A label that names no control, but stands just before this field or the boxes around it.
pub fn by_stray_label(field: &Element) -> Option<String> {
    let boxes = std::iter::successors(Some(field.clone()), tree::holder).take(3);
    let boxes =
        boxes.take_while(|around| tree::descendants(around, "input:not([type=hidden]),textarea").len() <= 1);
    let mut before = boxes.filter_map(|around| around.object::<Element>("previousElementSibling"));
    let label = before.find(|label| label.dom_local_name() == "label")?;
    let is_stray = tree::labelled_control(&label).is_none_or(|control| !visible::is_rendered(&control));
    (is_stray && visible::is_rendered(&label)).then(|| content::of_labels(&[label], Purpose::Label(field)))?
}

/// What tells apart the controls that have no name at all.
pub fn hint(seen: &Seen) -> Option<(&'static str, String)> {
    let picture = || {
        let image = if seen.tag == "img" {
            seen.element.clone()
        } else {
            seen.element.dom_query_selector("img").ok()??
        };
        let address = image.dom_get_attribute("src").filter(|address| !address.starts_with("data:"))?;
        Some(("src", address.rsplit('/').next()?.to_owned()))
    };
    let own = |name: &'static str| Some((name, seen.attribute(name)?));
    let icon = || Some(("class", seen.element.dom_first_element_child()?.dom_get_attribute("class")?));
    let (kind, value) = own("id")
        .or_else(|| own("name"))
        .or_else(picture)
        .or_else(|| own("class"))
        .or_else(icon)
        .or_else(|| own("fill"))?;
    Some((kind, shortened(value, 60)))
}

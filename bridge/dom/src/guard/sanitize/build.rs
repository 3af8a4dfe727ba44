//! Makes new nodes from the allowed parts of parsed markup. The parsed nodes themselves never enter the page,
//! since they can carry what no attribute shows: a closed shadow root, or the `is` of a custom element.

use js_sys::{Array, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DocumentFragment, Element, Node};

use super::attributes::FIELDS;
use super::{Removed, Terms, allowed};
use crate::guard::scope::is_inside;
use crate::node::css::listed;
use crate::node::native::Native;
use crate::node::tree;

/// A parsed element, or a text: that has no namespace, and its data as the name.
pub struct Piece {
    depth: usize,
    namespace: String,
    name: String,
    attributes: Vec<(String, String)>,
}

pub fn rows(table: JsValue) -> impl Iterator<Item = Array> {
    table.unchecked_into::<Array>().into_iter().map(JsCast::unchecked_into)
}

impl From<Array> for Piece {
    fn from(row: Array) -> Self {
        let text = |row: &Array, column| row.get(column).as_string().unwrap_or_default();
        Self {
            depth: row.get(0).as_f64().unwrap_or_default() as usize,
            namespace: text(&row, 1),
            name: text(&row, 2),
            attributes: rows(row.get(3)).map(|pair| (text(&pair, 0), text(&pair, 1))).collect(),
        }
    }
}

impl Terms {
    pub(super) fn build(
        &self,
        place: &Element,
        pieces: &[Piece],
        removed: &mut Removed,
    ) -> Result<DocumentFragment, JsValue> {
        let document = place.dom_owner_document().ok_or(JsValue::NULL)?;
        let is_in_outer_form =
            self.confined && tree::closest_in_root(place, "form").is_some_and(|form| !is_inside(&form));
        let fragment = document.create_document_fragment();
        // Where the children of the piece at each depth go, if anywhere.
        let mut parents: Vec<Option<Node>> = vec![Some(fragment.clone().into())];
        for Piece { depth, namespace, name, attributes } in pieces {
            parents.truncate(depth + 1);
            let inner = match parents.last().cloned().flatten() {
                None => None,
                Some(parent) if namespace.is_empty() => {
                    parent.dom_append_child(&document.create_text_node(name)).map(|_| None)?
                }
                Some(parent) if allowed::element(namespace, name) => {
                    let element = document.create_element_ns(Some(namespace), name)?;
                    self.set_attributes(&element, namespace, name, attributes, removed)?;
                    // An empty `form` keeps a field out of a form that wraps the whole sandbox.
                    if is_in_outer_form
                        && name != "img"
                        && listed(FIELDS, name)
                        && !element.dom_has_attribute("form")
                    {
                        element.dom_set_attribute("form", "")?;
                    }
                    Some(parent.dom_append_child(&element)?)
                }
                Some(parent) => {
                    removed.add(format!("<{name}>"));
                    (!allowed::is_opaque(name)).then_some(parent)
                }
            };
            parents.push(inner);
        }
        Ok(fragment)
    }

    fn set_attributes(
        &self,
        element: &Element,
        namespace: &str,
        tag: &str,
        attributes: &[(String, String)],
        removed: &mut Removed,
    ) -> Result<(), JsValue> {
        for (name, value) in attributes {
            if name == "style" {
                let kept = self.filter_style(value);
                if kept != *value {
                    removed.add("part of a style".to_owned());
                }
                if !kept.trim().is_empty() {
                    set_style_attribute(element, &kept)?;
                }
            } else if allowed::attribute(namespace, name) && self.allows_attribute(element, tag, name, value)
            {
                element.set_attribute_ns(attribute_namespace(name), name, value)?;
            } else {
                removed.add(format!("{name} of <{tag}>"));
            }
        }
        // A range has clamped its value to the bounds that were set at the time.
        if let Some(value) =
            element.dom_get_attribute("value").filter(|_| tree::is(element, "input[type=range i]"))
        {
            Reflect::set(element, &"value".into(), &value.into())?;
        }
        Ok(())
    }
}

fn attribute_namespace(name: &str) -> Option<&'static str> {
    match name.split(':').next() {
        Some("xlink") => Some("http://www.w3.org/1999/xlink"),
        Some("xml") => Some("http://www.w3.org/XML/1998/namespace"),
        Some("xmlns") => Some("http://www.w3.org/2000/xmlns/"),
        _ => None,
    }
}

/// Keeps the text as given where it can. A strict CSP blocks the attribute, but not the CSSOM.
pub(crate) fn set_style_attribute(element: &Element, text: &str) -> Result<(), JsValue> {
    let Some(style) = tree::inline_style(element) else { return element.dom_set_attribute("style", text) };
    style.set_css_text(text);
    if element.dom_get_attribute("style").as_deref() != Some(text) {
        let parsed = style.css_text();
        element.dom_set_attribute("style", text)?;
        if style.css_text() != parsed {
            style.set_css_text(text);
        }
    }
    Ok(())
}

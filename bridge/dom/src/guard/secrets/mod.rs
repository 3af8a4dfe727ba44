//! Password, one-time-code and card fields, whose values no read tool gives out.

mod selectors;

use wasm_bindgen::prelude::*;
use web_sys::Element;

pub(crate) use self::selectors::blind;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::{state, tree};

/// Stands for a secret of any length.
pub(crate) const MASK: &str = "********";

pub(crate) const SELECTOR: &str = "input[type=password i],:is(input,textarea,select):is(\
    [autocomplete*=password i],[autocomplete*=one-time-code i],[autocomplete*=cc- i])";

const FIELDS: &str = "input,textarea,select";

/// Keeps the secret fields in this element's tree secret, whatever an action on it does to them: a click on
/// "show password" changes a field's type.
pub(crate) fn remember_around(element: &Element) {
    let roots = std::iter::successors(Some(element.dom_get_root_node()), |root| {
        Some(tree::as_element(root)?.dom_get_root_node()).filter(|outer| outer != root)
    });
    for field in roots.flat_map(|root| tree::descendants(&root, "input[type=password i]")) {
        state::with(|state| state.secrets.add(&field));
    }
}

/// Whether a field is secret though [`SELECTOR`] no longer matches it.
fn is_any_revealed() -> bool {
    state::with(|state| state.secrets.all())
        .iter()
        .any(|field| field.dom_is_connected() && !tree::is(field, SELECTOR))
}

pub(crate) fn is_secret(element: &Element) -> bool {
    tree::is(element, SELECTOR) || state::with(|state| state.secrets.has(element))
}

/// The current value of an input, textarea or select, masked if it is secret and not empty.
pub(crate) fn field_value(field: &Element) -> String {
    let value = field.string("value");
    if !value.is_empty() && is_secret(field) { MASK.to_owned() } else { value }
}

/// Whether the element is an option of a secret select, such as a card's month.
pub(crate) fn is_secret_option(element: &Element) -> bool {
    element.dom_local_name() == "option" && tree::closest_in_root(element, SELECTOR).is_some()
}

/// Frameworks copy a field's value to `value`, and some to attributes such as `data-initial-value`.
fn mirrors_value(attribute: &str) -> bool {
    attribute.to_ascii_lowercase().contains("value")
}

/// An attribute's value as a caller may see it.
pub(crate) fn attribute(element: &Element, name: &str) -> Option<String> {
    let value = element.dom_get_attribute(name)?;
    if !value.is_empty() && mirrors_value(name) && is_secret(element) {
        return Some(MASK.to_owned());
    }
    (!name.eq_ignore_ascii_case("selected") || !is_secret_option(element)).then_some(value)
}

/// The element itself if its markup holds no secret, and else a masked copy that is in no page.
pub(crate) fn masked(element: &Element) -> Result<Element, JsValue> {
    let with_fields = |root: &Element| std::iter::once(root.clone()).chain(tree::descendants(root, FIELDS));
    let is_hidden = |part: Element| is_secret(&part) || tree::closest_in_root(&part, SELECTOR).is_some();
    let secret: Vec<bool> = with_fields(element).map(is_hidden).collect();
    let Some(document) = element.dom_owner_document().filter(|_| secret.contains(&true)) else {
        return Ok(element.clone());
    };
    // A copy in the page's own document would load its images again and construct its custom elements.
    let inert = document.implementation()?.create_html_document()?;
    let copy: Element = inert.import_node_with_deep(element, true)?.unchecked_into();
    with_fields(&copy).zip(secret).filter(|(_, secret)| *secret).try_for_each(|(field, _)| mask(&field))?;
    Ok(copy)
}

fn mask(field: &Element) -> Result<(), JsValue> {
    for name in field.dom_get_attribute_names().iter().filter_map(|name| name.as_string()) {
        if let Some(attribute) =
            field.get_attribute_node(&name).filter(|found| mirrors_value(&name) && !found.value().is_empty())
        {
            attribute.set_value(MASK);
        }
    }
    if field.dom_local_name() == "textarea" && field.has_child_nodes() {
        field.set_text_content(Some(MASK));
    }
    tree::descendants(field, "option").iter().try_for_each(|option| option.dom_remove_attribute("selected"))
}

//! Accessible names, after <https://www.w3.org/TR/accname-1.2/>, but bounded in length and in cost.

use js_sys::{Array, Map, Set};
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::props::{Props, items};
use crate::node::text::{BUTTON_INPUT, collapsed, push_collapsed, shortened};
use crate::node::tree;
use crate::node::visible;
use crate::node::walk::{Layout, Seen, Step, Walk};

pub const LONGEST_NAME: usize = 300;

#[derive(Default)]
pub struct Content {
    pub text: String,
    /// False if the element shows more text than this.
    pub is_whole: bool,
}

/// The labels of each control. `element.labels` searches the whole document for every control.
#[derive(Default)]
pub struct Labels {
    indexed_roots: Set,
    by_control: Map,
}

impl Labels {
    fn of(&self, control: &Element) -> Vec<Element> {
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
pub fn declared(seen: &Seen, labels: &Labels) -> Option<String> {
    let element = &seen.element;
    let by_ids = || {
        let (ids, root) = (seen.attribute("aria-labelledby")?, element.dom_get_root_node());
        let found = ids.split_whitespace().map(|id| root.invoke("getElementById", &[id.into()]));
        joined(found.filter(|label| label.is_truthy()).map(JsCast::unchecked_into).collect())
    };
    let native = || match seen.tag.as_str() {
        "input" if tree::is(element, BUTTON_INPUT) => seen.attribute("alt").or_else(|| {
            let value = Some(secrets::field_value(element)).filter(|value| !value.is_empty());
            let default = || if seen.says("type", "reset") { "Reset" } else { "Submit" }.to_owned();
            value.or_else(|| (!seen.says("type", "button")).then(default))
        }),
        "input" | "textarea" | "select" | "button" | "meter" | "progress" => joined(labels.of(element)),
        "img" | "area" => seen.attribute("alt"),
        "svg" => svg_title(element),
        "fieldset" => joined(tree::descendants(element, ":scope>legend")),
        _ => None,
    };
    let name = by_ids().or_else(|| seen.attribute("aria-label")).or_else(native)?;
    Some(shortened(collapsed(&name), LONGEST_NAME))
}

fn joined(labels: Vec<Element>) -> Option<String> {
    let text = |label: &Element| {
        let walk = if visible::is_rendered(label) { Walk::of(label) } else { Walk::with_hidden(label) };
        gather(walk, LONGEST_NAME, |_| false).text
    };
    Some(collapsed(&labels.iter().map(text).collect::<Vec<_>>().join(" "))).filter(|name| !name.is_empty())
}

fn svg_title(svg: &Element) -> Option<String> {
    svg.dom_query_selector(":scope>title").ok()??.dom_text_content()
}

/// The element's text, up to a nested list, table or field.
pub fn content(seen: &Seen, longest: usize) -> Content {
    let element = &seen.element;
    // Most links and buttons hold only text, and need no second walk.
    if matches!(seen.tag.as_str(), "a" | "button") && element.dom_first_element_child().is_none() {
        let text = collapsed(&element.dom_text_content().unwrap_or_default());
        return Content { is_whole: text.chars().nth(longest).is_none(), text: shortened(text, longest) };
    }
    let is_nested = |seen: &Seen| {
        let is_field = matches!(seen.tag.as_str(), "input" | "textarea" | "select");
        is_field && !tree::is(&seen.element, "[type=checkbox],[type=radio]")
            || matches!(seen.tag.as_str(), "ul" | "ol" | "table" | "iframe")
            || seen.says("role", "group")
            || seen.says("role", "menu")
    };
    gather(Walk::of(element), longest, |seen| seen.element != *element && is_nested(seen))
}

fn gather(mut walk: Walk, longest: usize, ends_at: impl Fn(&Seen) -> bool) -> Content {
    let (mut text, mut is_whole, mut is_root) = (String::new(), true, true);
    while is_whole && let Some(step) = walk.next() {
        match step {
            Step::Text(piece) => push_collapsed(&mut text, &piece),
            Step::Enter(seen) if ends_at(&seen) => is_whole = false,
            Step::Enter(seen) => {
                let stand_in = match seen.tag.as_str() {
                    _ if !is_root && seen.says("aria-hidden", "true") => Some(String::new()),
                    "img" => seen.attribute("alt").or_else(|| seen.attribute("title")),
                    "svg" => seen.attribute("aria-label").or_else(|| svg_title(&seen.element)),
                    _ => seen
                        .attribute("aria-label")
                        .filter(|_| !is_root && seen.element.dom_first_child().is_none()),
                };
                if let Some(stand_in) = stand_in.filter(|_| seen.visible) {
                    walk.skip_children();
                    push_collapsed(&mut text, &format!(" {stand_in} "));
                } else if seen.layout != Layout::Inline {
                    push_collapsed(&mut text, " ");
                }
                is_root = false;
            }
            Step::Leave(Layout::Inline) => {}
            Step::Leave(_) => push_collapsed(&mut text, " "),
        }
        is_whole &= text.len() <= longest || text.trim_end().chars().count() <= longest;
    }
    text.truncate(text.trim_end().len());
    Content { text: shortened(text, longest), is_whole }
}

/// The last resorts for a control: a tooltip, a placeholder, or a sign that CSS or a hidden child draws.
pub fn fallback(seen: &Seen) -> Option<String> {
    let drawn = |pseudo: &str| {
        let style = web_sys::window()?.get_computed_style_with_pseudo_elt(&seen.element, pseudo).ok()??;
        let sign = style.string("content").strip_prefix('"')?.strip_suffix('"')?.to_owned();
        let is_icon_glyph = sign.contains(|character| ('\u{e000}'..='\u{f8ff}').contains(&character));
        (!is_icon_glyph && !sign.trim().is_empty()).then_some(sign)
    };
    let inner = || {
        let child =
            seen.element.dom_query_selector("[aria-label],[title]").ok()?.filter(visible::is_rendered)?;
        child.dom_get_attribute("aria-label").or_else(|| child.dom_get_attribute("title"))
    };
    let given =
        ["title", "placeholder", "aria-placeholder"].into_iter().find_map(|name| seen.attribute(name));
    let name = given.or_else(|| seen.element.dom_first_element_child().and_then(|_| inner()));
    Some(shortened(
        collapsed(&name.or_else(|| drawn("::before")).or_else(|| drawn("::after"))?),
        LONGEST_NAME,
    ))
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

/// Whether a name can hold all the text of this label.
pub fn is_short(label: &Element) -> bool {
    gather(Walk::of(label), LONGEST_NAME, |_| false).is_whole
}

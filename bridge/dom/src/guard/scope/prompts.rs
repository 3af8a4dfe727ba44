//! A prompt can also be hidden from above, by the classes and styles of an element that it is in.

use dombridge_protocol::{Code, Error, Result};
use web_sys::Element;

use crate::node::css::listed;
use crate::node::marks::SHIELDED;
use crate::node::tree;

/// Properties by which an element hides, moves or disables what is in it, now or after a delay.
const HIDING: &str = "all display visibility content-visibility opacity filter mix-blend-mode clip clip-path mask \
    mask-image transform translate scale rotate perspective offset offset-path zoom interactivity pointer-events \
    animation animation-name content";

/// Fails if setting this property on this element could hide a prompt.
pub(crate) fn check_property(element: &Element, property: &str) -> Result<()> {
    let is_theme = property.starts_with("--dombridge-");
    let hides =
        is_theme || listed(HIDING, property.trim_start_matches("-webkit-").trim_start_matches("-moz-"));
    if hides && is_above_a_prompt(element) { Err(would_hide()) } else { Ok(()) }
}

/// The host of an interpreter's frame is shielded too, but has nothing to show.
fn is_above_a_prompt(element: &Element) -> bool {
    let is_shown = |host: &Element| {
        tree::computed_style(host)
            .is_some_and(|style| style.get_property_value("display").as_deref() != Ok("none"))
    };
    tree::has_descendant(element, SHIELDED) && tree::descendants(element, SHIELDED).iter().any(is_shown)
}

fn would_hide() -> Error {
    Code::Denied
        .error("no mode lets a write hide dombridge's consent prompt, and this one could; aim at the body")
}

/// How the elements above a prompt looked before a write.
pub(crate) struct PromptLooks(Vec<(Element, Vec<String>)>);

impl PromptLooks {
    pub fn around(matches: &[Element]) -> Self {
        let above = matches.iter().filter(|element| is_above_a_prompt(element));
        Self(above.map(|element| (element.clone(), looks(element))).collect())
    }

    pub fn check(&self) -> Result<()> {
        if self.0.iter().all(|(element, before)| looks(element) == *before) {
            Ok(())
        } else {
            Err(would_hide())
        }
    }
}

fn looks(element: &Element) -> Vec<String> {
    let Some(style) = tree::computed_style(element) else { return Vec::new() };
    let seen = |name| match style.get_property_value(name).unwrap_or_default() {
        value if name == "display" && value != "none" => String::new(),
        value => value,
    };
    HIDING.split(' ').filter(|name| *name != "all").map(seen).collect()
}

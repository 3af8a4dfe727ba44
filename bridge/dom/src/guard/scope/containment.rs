//! Keeps what a sandbox's contents paint inside the sandbox: fixed overlays, shadows, transforms, counters.

use dombridge_policy::SANDBOX_SELECTOR;
use dombridge_protocol::{Code, Result};
use js_sys::Object;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

use super::{Guard, Reach, sandbox_around};
use crate::node::css::listed;
use crate::node::native::{Native, refusal};
use crate::node::{state, tree};

/// The browser paints these above the whole page once they open, whatever contains them.
const TOP_LAYER: &str = "[popover],dialog:not([open]),:modal";

#[wasm_bindgen(raw_module = "#bridge/dom/js/sheets.ts")]
extern "C" {
    #[wasm_bindgen(catch, js_name = adoptRules)]
    fn adopt_rules(root: &Node, rules: &str) -> std::result::Result<(), JsValue>;
}

impl Guard<'_> {
    /// Comes before any write in strict mode that can change what is painted.
    pub fn contain(&self, matches: &[Element], reach: Reach) -> Result<()> {
        if !self.is_confined() {
            return Ok(());
        }
        let mut last = None;
        for element in matches {
            let Some(container) = reach.container(element) else { continue };
            let painted = if reach == Reach::Looks { element } else { &container };
            if reach != Reach::Text
                && tree::closest_holder(painted, TOP_LAYER).is_some_and(|layer| super::is_inside(&layer))
            {
                return Err(Code::Denied.error(
                    "strict mode does not restyle a popover or modal dialog, which could cover the page; use set_text",
                ));
            }
            // An inner sandbox element is the caller's to restyle, so the outermost one has to hold.
            let outer = |sandbox: &Element| sandbox_around(&tree::holder(sandbox)?);
            let sandbox = std::iter::successors(sandbox_around(&container), outer).last();
            if sandbox != last {
                sandbox.as_ref().map(|sandbox| contain(sandbox, reach)).transpose()?;
                last = sandbox;
            }
        }
        Ok(())
    }
}

fn contain(sandbox: &Element, reach: Reach) -> Result<()> {
    let (Some(computed), Some(inline)) = (tree::computed_style(sandbox), tree::inline_style(sandbox)) else {
        return Ok(());
    };
    let get = |name| computed.get_property_value(name).unwrap_or_default();
    let force = |name, value| inline.set_property_with_priority(name, value, "important").map_err(refusal);
    let holds = || {
        let contain = get("contain");
        listed(&contain, "content") || listed(&contain, "strict") || contain.ends_with("layout style paint")
    };
    // A rule leaves the sandbox element as it is. An inline style is for a page that overrides the rule.
    let root = sandbox.dom_get_root_node();
    if !holds() && !state::with(|state| state.contained_roots.has(AsRef::<Object>::as_ref(&root))) {
        state::with(|state| state.contained_roots.add(AsRef::<Object>::as_ref(&root)));
        drop(adopt_rules(&root, &format!("{SANDBOX_SELECTOR}{{contain:content}}")));
    }
    // Text alone flows as the site laid it out, which is no reason to touch the element.
    if reach == Reach::Text {
        return Ok(());
    }
    if !holds() {
        force("contain", if listed(&get("contain"), "size") { "strict" } else { "content" })?;
    }
    // Containment does not apply to boxes of these kinds.
    match get("display").as_str() {
        "inline" if sandbox.dom_namespace_uri().as_deref() == Some(tree::HTML) => {
            force("display", "inline-block")
        }
        "table-row" | "table-row-group" | "table-header-group" | "table-footer-group" | "ruby"
        | "ruby-text" => force("clip-path", "inset(0)"),
        "contents" => Err(Code::Denied.error(
            "strict mode cannot keep paint inside a sandbox element with display: contents; give it a box",
        )),
        _ => Ok(()),
    }
}

//! CSS `:hover`, which a browser applies only for a real pointer. The rules that have it are widened where they
//! stand, so the cascade stays as it is. They name the elements by position, so no element gets a mark.

mod selectors;

use std::cell::RefCell;

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

use self::selectors::Subject;
use super::events::Listener;
use super::pointer::outwards;
use crate::context::Context;
use crate::guard::scope::is_inside;
use crate::node::clock::Observer;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::{refs, tree};

#[wasm_bindgen(raw_module = "#bridge/dom/js/hover.ts")]
extern "C" {
    #[wasm_bindgen(catch, js_name = hoverRules)]
    fn hover_rules(root: &Node) -> Result<Array, JsValue>;
    #[wasm_bindgen(catch, js_name = setSelector)]
    fn set_selector(found: &JsValue, widened: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = restoreRules)]
    fn restore_rules();
}

struct Hovered {
    /// From the innermost outwards, each with the selector of its position.
    chain: Vec<(Element, String)>,
    /// Those of them that a rule singles out. A bare `:hover` would fit the whole page.
    styled: Vec<Element>,
    is_confined: bool,
    /// The pointer was sent here to hover, and has not just come by for a click.
    lingers: bool,
    _watchers: (Option<Observer>, Listener),
}

thread_local!(static HOVERED: RefCell<Option<Hovered>> = const { RefCell::new(None) });

pub fn apply(cx: &Context, hit: &Element) {
    restyle(outwards(hit).collect(), cx.guard().is_confined(), true);
}

/// For any other move. What a hover has opened stays open on the way through it; elsewhere a move costs nothing.
pub fn follow(cx: &Context, hit: &Element) {
    let Some(old) = HOVERED.take() else { return };
    let goes_on = old.lingers || outwards(hit).any(|around| old.styled.contains(&around));
    restyle(outwards(hit).filter(|_| goes_on).collect(), cx.guard().is_confined(), false);
}

fn restyle(mut elements: Vec<Element>, is_confined: bool, lingers: bool) {
    HOVERED.take();
    restore_rules();
    elements.retain(|element| refs::is_in_page(element) && (!is_confined || is_inside(element)));
    let Some(innermost) = elements.first() else { return };
    let mut roots: Vec<Node> = Vec::new();
    for root in elements.iter().flat_map(|it| [Some(it.dom_get_root_node()), tree::shadow_root(it)]).flatten()
    {
        if !roots.contains(&root) {
            roots.push(root);
        }
    }
    let on_real_move = |event: web_sys::Event| {
        if event.is_trusted() && event.number("movementX").abs() + event.number("movementY").abs() > 0.0 {
            restyle(Vec::new(), false, false);
        }
    };
    let page = innermost.dom_owner_document().and_then(|document| document.dom_document_element());
    let listener = Listener::around(page.as_ref().unwrap_or(innermost), "mousemove", on_real_move);
    let mut hovered = Hovered {
        chain: elements.iter().map(|element| (element.clone(), position(element))).collect(),
        styled: Vec::new(),
        is_confined,
        lingers,
        _watchers: (Observer::new(&roots, keep_positions), listener),
    };
    roots.iter().for_each(|root| hovered.widen_rules(root));
    HOVERED.set(Some(hovered));
}

fn keep_positions() {
    let has_shifted = |hovered: &mut Hovered| {
        hovered.chain.iter().any(|(element, position)| {
            !refs::is_in_page(element) || element.dom_matches(position) != Ok(true)
        })
    };
    if let Some(old) = HOVERED.with_borrow_mut(|hovered| hovered.take_if(has_shifted)) {
        restyle(old.chain.into_iter().map(|(element, _)| element).collect(), old.is_confined, old.lingers);
    }
}

impl Hovered {
    fn widen_rules(&mut self, root: &Node) {
        let host = tree::as_element(root);
        let own: Vec<_> =
            self.chain.iter().filter(|(element, _)| element.dom_get_root_node() == *root).collect();
        let is_slotted =
            |(element, _): &&(Element, String)| host.is_some() && element.object("parentElement") == host;
        let slotted = self.chain.iter().find(is_slotted).map(|(element, _)| rank(element));
        let host = host.filter(|host| self.chain.iter().any(|(element, _)| element == host));
        for found in hover_rules(root).unwrap_or_default() {
            // Only `:has()` leads from an element to those around it, and so out of a sandbox.
            if self.is_confined && found.prop("rule").string("cssText").contains(":has(") {
                continue;
            }
            let mut also = |subject: Subject| match subject {
                Subject::Host => {
                    self.styled.push(host.clone()?);
                    Some("*".to_owned())
                }
                Subject::Slotted => slotted.clone(),
                Subject::Own(compound) => {
                    let test = compound
                        .replace('&', &format!(":is({})", found.string("parent")))
                        .replace(":hover", ":is(*)");
                    let fitting = own
                        .iter()
                        .filter(|(element, _)| test.is_empty() || element.dom_matches(&test) != Ok(false));
                    let mut positions = Vec::new();
                    for (element, position) in fitting {
                        self.styled.extend((!test.is_empty()).then(|| element.clone()));
                        positions.push(position.as_str());
                    }
                    (!positions.is_empty()).then(|| positions.join(","))
                }
            };
            if let Some(widened) = selectors::widened(&found.string("selector"), &mut also) {
                drop(set_selector(&found, &widened));
            }
        }
    }
}

/// A selector that only this element matches in its tree.
fn position(element: &Element) -> String {
    match element.dom_parent_node().filter(|parent| parent.dom_node_type() == Node::ELEMENT_NODE) {
        Some(parent) => format!("{}>{}", position(parent.unchecked_ref()), rank(element)),
        None => rank(element) + ":not(*>*)",
    }
}

fn rank(element: &Element) -> String {
    let siblings = element.prop("parentNode").prop("children");
    format!(":nth-child({})", Array::from(&siblings).index_of(element, 0) + 1)
}

//! Whether an element that has no control's role takes clicks.

use web_sys::Element;

use super::listeners;
use crate::node::native::Native;
use crate::node::text::shown_text;
use crate::node::walk::Seen;
use crate::node::{tree, visible};

/// The signs of that which an element passes on to those inside it.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    pub has_hand_cursor: bool,
    /// How many of the delegated selectors apply.
    delegated: usize,
}

#[derive(Default)]
pub struct Clickables {
    /// Selectors of descendants for which the elements around the current one listen.
    delegated: Vec<String>,
}

impl Clickables {
    pub fn begin(&mut self, root: &Element) -> Signs {
        let around = std::iter::successors(root.dom_parent_node(), |node| node.dom_parent_node());
        self.delegated = around.flat_map(|node| listeners::of(&node).delegated).collect();
        Signs { delegated: self.delegated.len(), has_hand_cursor: false }
    }

    /// `signs` are still those that the element inherits.
    pub fn include(&mut self, seen: &Seen, role: &str, signs: &mut Signs, in_control: bool) -> bool {
        if listeners::has_press_attribute(seen) {
            return !matches!(seen.tag.as_str(), "html" | "body");
        }
        let listeners = listeners::of(&seen.element);
        self.delegated.truncate(signs.delegated);
        let is_delegate =
            self.delegated.iter().any(|selector| seen.element.dom_matches(selector) == Ok(true));
        self.delegated.extend(listeners.delegated);
        signs.delegated = self.delegated.len();

        let is_separator =
            || seen.has("role") && seen.element.dom_text_content().is_some_and(|text| text.is_empty());
        let takes_focus = role.is_empty()
            && seen.attribute("tabindex").is_some_and(|index| !index.starts_with('-'))
            && !is_separator();
        let starts_hand = seen.has_hand_cursor
            && (!signs.has_hand_cursor || matches!(role, "listitem" | "row"))
            && !holds_only_hidden_controls(&seen.element);
        let looks_clickable =
            !in_control && (starts_hand || takes_focus || is_delegate || is_live_item(seen, role));
        (listeners.on_itself || looks_clickable) && !matches!(seen.tag.as_str(), "html" | "body" | "slot")
    }
}

/// No script can see a listener that `addEventListener` added, but an item that has one is seldom plain: it can be
/// focused, selected or dragged, or its text cannot be selected.
fn is_live_item(seen: &Seen, role: &str) -> bool {
    let is_unselectable = || {
        !tree::has_descendant(&seen.element, "a,button,input,[role]")
            && tree::style(&seen.element, "user-select") == "none"
    };
    let is_marked =
        || seen.has("tabindex") || seen.has("aria-selected") || seen.has("class") && is_unselectable();
    matches!(role, "" | "listitem" | "row") && seen.says("draggable", "true")
        || matches!(role, "listitem" | "row") && is_marked()
}

/// Such as a toolbar whose buttons appear under the pointer. Its cursor is meant for them.
fn holds_only_hidden_controls(element: &Element) -> bool {
    let is_hidden_control = |child: Element| tree::is(&child, "button,a") && !visible::is_rendered(&child);
    let mut children =
        std::iter::successors(element.dom_first_element_child(), |node| node.dom_next_element_sibling())
            .peekable();
    children.peek().is_some() && children.all(is_hidden_control) && shown_text(element, 0).is_empty()
}

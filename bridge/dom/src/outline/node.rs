//! Decides what line, if any, an element gets.

use web_sys::Element;

use super::name::{self, LONGEST_NAME, Labels};
use super::state::Details;
use super::writer::{Kind, Node};
use super::{listeners, role};
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::refs;
use crate::node::text::shown_text;
use crate::node::tree;
use crate::node::visible;
use crate::node::walk::Seen;

const LONGEST_CLICKABLE_NAME: usize = 100;

/// What an element passes on to those inside it.
#[derive(Clone, Copy, Default)]
pub struct Inherited {
    /// The text here is part of a name already.
    pub is_muted: bool,
    pub is_preformatted: bool,
    in_control: bool,
    has_hand_cursor: bool,
    /// How many of the delegated selectors apply.
    delegated: usize,
}

pub enum Verdict {
    /// Nothing of it is shown.
    Hidden,
    /// Only what it holds is shown.
    Transparent,
    Cell,
    Line(Node),
}

pub struct Judge {
    labels: Labels,
    delegated: Vec<String>,
    focused: Option<Element>,
    /// `None` leaves out the targets of links.
    page_address: Option<String>,
}

impl Judge {
    /// Also gives what the root inherits.
    pub fn new(root: &Element, focused: Option<Element>, page_address: Option<String>) -> (Self, Inherited) {
        let around = std::iter::successors(root.dom_parent_node(), |node| node.dom_parent_node());
        let delegated: Vec<_> = around.flat_map(|node| listeners::of(&node).delegated).collect();
        let inherited = Inherited { delegated: delegated.len(), ..Inherited::default() };
        (Self { labels: Labels::default(), delegated, focused, page_address }, inherited)
    }

    /// Changes `scope` from what the element inherits to what it passes on.
    pub fn judge(&mut self, seen: &Seen, scope: &mut Inherited, is_root: bool) -> Verdict {
        let mut role = role::of(seen);
        let had_hand = std::mem::replace(&mut scope.has_hand_cursor, seen.has_hand_cursor);
        let mut is_clickable = !role::is_control(role) && self.is_clickable(seen, role, scope, had_hand);
        // Some libraries leave `aria-hidden` on an open dialog, and many put it on icons that take clicks.
        let is_decoration = seen.says("aria-hidden", "true") && !is_clickable && role != "dialog";
        if !is_root && (is_decoration || seen.has("inert")) {
            return Verdict::Hidden;
        }
        if !seen.visible {
            return Verdict::Transparent;
        }
        let mut stands_for = None;
        match (seen.tag == "label").then(|| tree::labelled_control(&seen.element)).flatten() {
            Some(control) if visible::is_rendered(&control) => {
                let names_it = !tree::is(&control, "[aria-label],[aria-labelledby]");
                scope.is_muted |= names_it && !is_root && name::is_short(&seen.element);
                is_clickable = false;
            }
            Some(control) if tree::is(&control, "input:is([type=checkbox],[type=radio],[type=file])") => {
                role = role::of_input(&control.string("type"));
                stands_for = Some(control);
            }
            _ => {}
        }
        let scrolls = seen.may_scroll && !role::is_control(role) && visible::has_overflow(&seen.element);
        let is_live_cell = role::is_cell(role) && (seen.has("tabindex") || seen.has("aria-selected"));
        let has_ref = role::is_control(role) || is_live_cell || is_clickable || scrolls || role == "iframe";
        role = match role {
            "" if is_clickable => "clickable",
            "" if scrolls => "group",
            _ if has_ref => role,
            "" => return Verdict::Transparent,
            _ if scope.is_muted => return Verdict::Transparent,
            _ if role::is_cell(role) => return Verdict::Cell,
            _ => role,
        };
        scope.is_preformatted |= role == "code";
        scope.in_control = role::is_named_by_content(role) && role::is_control(role);

        let mut details = Details::default();
        if has_ref {
            details.word(&refs::of(&seen.element).to_string());
        }
        let name = self.name(seen, role, is_clickable, scope, &mut details);
        details.states(seen, role, &name);
        if let Some(control) = &stands_for {
            details.field(control, &name);
        }
        details.word_if(is_clickable && role != "clickable", "clickable");
        details.word_if(scrolls, "scrollable");
        details.word_if(has_ref && self.focused.as_ref() == Some(&seen.element), "focused");
        if matches!(seen.tag.as_str(), "a" | "area") {
            self.add_target(seen, &mut details);
        }
        let kind = match role {
            "textbox" | "searchbox" | "combobox" => Kind::Editor,
            _ if has_ref || role == "progressbar" || role == "meter" => Kind::Item,
            "heading" | "img" | "dialog" | "alertdialog" if !name.is_empty() => Kind::Item,
            "list" | "listitem" | "form" | "group" | "img" if name.is_empty() && details.0.is_empty() => {
                Kind::Grouping
            }
            _ => Kind::Container,
        };
        Verdict::Line(Node { role, name, details: details.0, kind })
    }

    fn name(
        &self,
        seen: &Seen,
        role: &str,
        is_clickable: bool,
        scope: &mut Inherited,
        details: &mut Details,
    ) -> String {
        let mut name = name::declared(seen, &self.labels).unwrap_or_default();
        scope.is_muted = false;
        if role::is_named_by_content(role) || role::is_cell(role) {
            let longest = if role == "clickable" { LONGEST_CLICKABLE_NAME } else { LONGEST_NAME };
            let content = name::content(seen, longest);
            scope.is_muted = content.is_whole;
            if name.is_empty() {
                name = content.text;
            } else if content.is_whole && !name.contains(&content.text) {
                details.pair("text", &content.text);
            }
        }
        let takes_text =
            matches!(role, "listitem" | "row") || !scope.is_muted && role::is_named_by_content(role);
        if name.is_empty() && (role::is_control(role) || is_clickable || role == "iframe") && !takes_text {
            // A close button often holds just a sign that is hidden from screen readers.
            let sign = || Some(shown_text(&seen.element, LONGEST_NAME)).filter(|_| scope.is_muted);
            name = name::fallback(seen).or_else(sign).unwrap_or_default();
            if let Some((key, value)) = name.is_empty().then(|| name::hint(seen)).flatten() {
                details.pair(key, &value);
            }
        }
        name
    }

    fn is_clickable(&mut self, seen: &Seen, role: &str, scope: &mut Inherited, had_hand: bool) -> bool {
        // Reading `onclick` would compile the attribute, which a content security policy reports.
        if seen.has("onclick") || seen.has("onmousedown") {
            return !matches!(seen.tag.as_str(), "html" | "body");
        }
        let listeners = listeners::of(&seen.element);
        self.delegated.truncate(scope.delegated);
        let is_delegate =
            self.delegated.iter().any(|selector| seen.element.dom_matches(selector) == Ok(true));
        self.delegated.extend(listeners.delegated);
        scope.delegated = self.delegated.len();

        let takes_focus =
            role.is_empty() && seen.attribute("tabindex").is_some_and(|index| !index.starts_with('-'));
        let starts_hand = scope.has_hand_cursor
            && (!had_hand || matches!(role, "listitem" | "row"))
            && !holds_only_hidden_controls(&seen.element);
        let looks_clickable = !scope.in_control && (starts_hand || takes_focus || is_delegate);
        (listeners.on_itself || looks_clickable) && !matches!(seen.tag.as_str(), "html" | "body" | "slot")
    }

    /// As the page spells it, which is shortest, unless that is relative to another address than the page's.
    fn add_target(&self, link: &Seen, details: &mut Details) {
        let (Some(page), Some(written)) = (&self.page_address, link.attribute("href")) else { return };
        if written == "#" || written.trim_start().starts_with("javascript:") {
            return;
        }
        let is_rebased = link.element.dom_base_uri().ok().flatten().is_some_and(|base| base != *page);
        let absolute = is_rebased.then(|| link.element.prop("href").as_string()).flatten();
        details.address("href", absolute.unwrap_or(written));
    }
}

/// Such as a toolbar whose buttons appear under the pointer. Its cursor is meant for them.
fn holds_only_hidden_controls(element: &Element) -> bool {
    let is_hidden_control = |child: Element| tree::is(&child, "button,a") && !visible::is_rendered(&child);
    let mut children =
        std::iter::successors(element.dom_first_element_child(), |node| node.dom_next_element_sibling())
            .peekable();
    children.peek().is_some() && children.all(is_hidden_control) && shown_text(element, 0).is_empty()
}

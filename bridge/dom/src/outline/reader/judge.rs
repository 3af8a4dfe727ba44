//! Decides what line, if any, an element gets.

use dombridge_protocol::role::{is_cell, is_control, is_named_by_content};
use web_sys::Element;

use super::content::{self, LONGEST_NAME, Purpose};
use super::name::{self, Labels};
use super::states::States;
use super::twins::{self, Spare};
use super::{listeners, role};
use crate::node::editor::{CodeEditor, Library};
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::text::{collapsed, shortened, shown_text};
use crate::node::walk::Seen;
use crate::node::{tree, visible};
use crate::outline::builder::Kind;
use crate::outline::model::Line;

/// Of a code editor that is not itself what the snapshot is of.
const LONGEST_CODE: usize = 4000;
const LONGEST_CLICKABLE_NAME: usize = 100;

/// What an element passes on to those inside it.
#[derive(Clone, Copy, Default)]
pub struct Inherited {
    /// The text here is part of a name already.
    pub is_muted: bool,
    pub is_preformatted: bool,
    /// Its line says all, so its children are not read.
    pub is_opaque: bool,
    pub in_control: bool,
    pub in_label: bool,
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
    Line {
        line: Line,
        kind: Kind,
        has_ref: bool,
    },
}

pub struct Judge {
    labels: Labels,
    delegated: Vec<String>,
    focused: Option<Element>,
    /// An element that is one control with the one around it.
    spare: Option<Element>,
    /// `None` leaves out the targets of links.
    page_address: Option<String>,
}

impl Judge {
    pub fn new(focused: Option<Element>, page_address: Option<String>) -> Self {
        Self { labels: Labels::default(), delegated: Vec::new(), focused, spare: None, page_address }
    }

    /// What an element inherits at which reading starts.
    pub fn begin(&mut self, root: &Element) -> Inherited {
        let around = std::iter::successors(root.dom_parent_node(), |node| node.dom_parent_node());
        self.delegated = around.flat_map(|node| listeners::of(&node).delegated).collect();
        Inherited { delegated: self.delegated.len(), ..Inherited::default() }
    }

    /// Changes `scope` from what the element inherits to what it passes on.
    pub fn judge(&mut self, seen: &Seen, scope: &mut Inherited, is_root: bool) -> Verdict {
        let mut role = role::of(seen);
        let had_hand = std::mem::replace(&mut scope.has_hand_cursor, seen.has_hand_cursor);
        let mut is_clickable = !is_control(role) && self.is_clickable(seen, role, scope, had_hand);
        // Some libraries leave `aria-hidden` on an open dialog, and many put it on icons that take clicks.
        let is_decoration = seen.says("aria-hidden", "true") && !is_clickable && role != "dialog";
        if !is_root && (is_decoration || seen.has("inert")) {
            return Verdict::Hidden;
        }
        if !seen.visible || self.spare.take_if(|spare| *spare == seen.element).is_some() {
            return Verdict::Transparent;
        }
        if let Some(editor) = code_editor(seen) {
            scope.is_opaque = true;
            return self.judge_editor(seen, &editor, is_root);
        }
        let mut stands_for = None;
        match (seen.tag == "label").then(|| tree::labelled_control(&seen.element)).flatten() {
            Some(control) if visible::is_rendered(&control) => {
                let names_it = !tree::is(&control, "[aria-label],[aria-labelledby]");
                let is_short = || content::of_label(&seen.element, Purpose::Label(&control)).is_whole;
                scope.in_label = names_it && !is_root && is_short();
                scope.is_muted |= scope.in_label;
                is_clickable = false;
            }
            Some(control) if tree::is(&control, "input:is([type=checkbox],[type=radio],[type=file])") => {
                role = role::of_input(&control.string("type"));
                stands_for = Some(control);
            }
            _ => {}
        }
        if (is_clickable || is_control(role)) && stands_for.is_none() && !is_root {
            match twins::spare(seen, role) {
                Some(Spare::Inner(inner)) => self.spare = Some(inner),
                Some(Spare::Outer) => {
                    (is_clickable, scope.has_hand_cursor) = (false, had_hand);
                    role = if is_control(role) { "" } else { role };
                }
                None => {}
            }
        }
        let scrolls = seen.may_scroll && !is_control(role) && visible::has_overflow(&seen.element);
        let is_live_cell = is_cell(role) && (seen.has("tabindex") || seen.has("aria-selected"));
        let has_ref = is_control(role) || is_live_cell || is_clickable || scrolls || role == "iframe";
        role = match role {
            "" if is_clickable => "clickable",
            "" if scrolls => "group",
            _ if has_ref => role,
            "" => return Verdict::Transparent,
            _ if scope.is_muted => return Verdict::Transparent,
            _ if is_cell(role) => return Verdict::Cell,
            _ => role,
        };
        let keeps_spaces =
            || matches!(&*tree::style(&seen.element, "white-space"), "pre" | "pre-wrap" | "break-spaces");
        scope.is_preformatted |=
            role == "code" || role == "textbox" && role::is_editor(seen) && keeps_spaces();
        scope.in_label = false;
        scope.in_control = is_named_by_content(role) && is_control(role);

        let mut states = States::default();
        let name = self.name(seen, role, is_clickable, scope, &mut states);
        states.of_element(seen, role, &name);
        if let Some(control) = &stands_for {
            states.field(control, &name);
        }
        states.flag_if(is_clickable && role != "clickable", "clickable");
        states.flag_if(scrolls, "scrollable");
        states.flag_if(has_ref && self.focused.as_ref() == Some(&seen.element), "focused");
        if matches!(seen.tag.as_str(), "a" | "area") {
            self.add_target(seen, &mut states);
        }
        let kind = match role {
            "textbox" | "searchbox" | "combobox" => Kind::Editor,
            _ if has_ref || role == "progressbar" || role == "meter" => Kind::Item,
            "heading" | "img" | "dialog" | "alertdialog" if !name.is_empty() => Kind::Item,
            "list" | "listitem" | "form" | "group" | "img" if name.is_empty() && states.0.is_empty() => {
                Kind::Grouping
            }
            _ => Kind::Container,
        };
        Verdict::Line { line: Line { name, states: states.0, ..Line::note(role) }, kind, has_ref }
    }

    fn judge_editor(&self, seen: &Seen, editor: &CodeEditor, is_root: bool) -> Verdict {
        // Ace's field is named for the row that the caret is in.
        let of_input =
            || editor.input.dom_get_attribute("aria-label").filter(|_| editor.library != Library::Ace);
        let name = name::declared(seen, "textbox", &self.labels).or_else(of_input).unwrap_or_default();
        let mut states = States::default();
        if let Some((key, value)) =
            name.is_empty().then(|| seen.attribute("id").map(|id| ("id", id))).flatten()
        {
            states.pair(key, &shortened(value, 60));
        }
        let (text, is_whole) = editor.text();
        states.pair("value", &shortened(text, if is_root { usize::MAX } else { LONGEST_CODE }));
        states.flag_if(!is_whole, "partial");
        states.flag_if(
            tree::is(&editor.input, "[readonly],[aria-readonly=true],[contenteditable=false]"),
            "readonly",
        );
        states.flag_if(self.focused.as_ref() == Some(&editor.input), "focused");
        let line = Line {
            name: shortened(collapsed(&name), LONGEST_NAME),
            states: states.0,
            ..Line::note("textbox")
        };
        Verdict::Line { line, kind: Kind::Item, has_ref: true }
    }

    fn name(
        &self,
        seen: &Seen,
        role: &str,
        is_clickable: bool,
        scope: &mut Inherited,
        states: &mut States,
    ) -> String {
        let mut name = name::declared(seen, role, &self.labels).unwrap_or_default();
        scope.is_muted = false;
        if is_named_by_content(role) || is_cell(role) {
            let longest = if role == "clickable" { LONGEST_CLICKABLE_NAME } else { LONGEST_NAME };
            let content = content::own(seen, longest);
            scope.is_muted = content.is_whole;
            let shown = if content.hides_text {
                shortened(shown_text(&seen.element, 4 * longest), longest)
            } else {
                content.text.clone()
            };
            if name.is_empty() {
                name = content.text;
            }
            if content.is_whole && !name.contains(&shown) {
                states.pair("text", &shown);
            }
        }
        let takes_text = matches!(role, "listitem" | "row") || !scope.is_muted && is_named_by_content(role);
        if name.is_empty() && (is_control(role) || is_clickable || role == "iframe") && !takes_text {
            // A close button often holds just a sign that is hidden from screen readers.
            let sign = || Some(shown_text(&seen.element, LONGEST_NAME)).filter(|_| scope.is_muted);
            name = name::fallback(seen).or_else(sign).unwrap_or_default();
            if let Some((key, value)) = name.is_empty().then(|| name::hint(seen)).flatten() {
                states.pair(key, &value);
            }
        }
        name
    }

    fn is_clickable(&mut self, seen: &Seen, role: &str, scope: &mut Inherited, had_hand: bool) -> bool {
        if listeners::has_press_attribute(seen) {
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
        let looks_clickable =
            !scope.in_control && (starts_hand || takes_focus || is_delegate || is_live_item(seen, role));
        (listeners.on_itself || looks_clickable) && !matches!(seen.tag.as_str(), "html" | "body" | "slot")
    }

    /// As the page spells it, which is shortest, unless that is relative to another address than the page's.
    fn add_target(&self, link: &Seen, states: &mut States) {
        let (Some(page), Some(written)) = (&self.page_address, link.attribute("href")) else { return };
        if written == "#" || written.trim_start().starts_with("javascript:") {
            return;
        }
        let is_rebased = link.element.dom_base_uri().ok().flatten().is_some_and(|base| base != *page);
        let absolute = is_rebased.then(|| link.element.prop("href").as_string()).flatten();
        states.address("href", absolute.unwrap_or(written));
    }
}

/// The element that stands for a code editor: CodeMirror 6's content, which is a textbox, and the root of the others.
fn code_editor(seen: &Seen) -> Option<CodeEditor> {
    let may_be =
        (seen.clips || seen.has("role")) && seen.has("class") && matches!(seen.tag.as_str(), "div" | "pre");
    may_be.then(|| CodeEditor::shown_as(&seen.element)).flatten()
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

//! Decides what line, if any, an element gets.

use dombridge_protocol::role::{FIELDS, is_cell, is_control, is_named_by_content};
use web_sys::Element;

use super::clickable::{Clickables, Signs};
use super::content::{self, LONGEST_NAME, Purpose};
use super::name::{self, Labels};
use super::states::States;
use super::twins::{self, Spare};
use super::{code, role};
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::text::{shortened, shown_text};
use crate::node::walk::Seen;
use crate::node::{tree, visible};
use crate::outline::builder::Kind;
use crate::outline::model::Line;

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
    signs: Signs,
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
    clickables: Clickables,
    focused: Option<Element>,
    /// An element that is one control with the one around it.
    spare: Option<Element>,
    /// `None` leaves out the targets of links.
    page_address: Option<String>,
}

impl Judge {
    pub fn new(focused: Option<Element>, page_address: Option<String>) -> Self {
        Self {
            labels: Labels::default(),
            clickables: Clickables::default(),
            focused,
            spare: None,
            page_address,
        }
    }

    /// What an element inherits at which reading starts.
    pub fn begin(&mut self, root: &Element) -> Inherited {
        Inherited { signs: self.clickables.begin(root), ..Inherited::default() }
    }

    /// Changes `scope` from what the element inherits to what it passes on.
    pub fn judge(&mut self, seen: &Seen, scope: &mut Inherited, is_root: bool) -> Verdict {
        let mut role = role::of(seen);
        let mut is_clickable =
            !is_control(role) && self.clickables.include(seen, role, &mut scope.signs, scope.in_control);
        let had_hand = std::mem::replace(&mut scope.signs.has_hand_cursor, seen.has_hand_cursor);
        // Some libraries leave `aria-hidden` on an open dialog, and many put it on icons that take clicks.
        let is_decoration = seen.says("aria-hidden", "true") && !is_clickable && role != "dialog";
        if !is_root && (is_decoration || seen.has("inert")) {
            return Verdict::Hidden;
        }
        if !seen.visible || self.spare.take_if(|spare| *spare == seen.element).is_some() {
            return Verdict::Transparent;
        }
        if let Some(line) = code::line(seen, &self.labels, self.focused.as_ref(), is_root) {
            scope.is_opaque = true;
            return Verdict::Line { line, kind: Kind::Item, has_ref: true };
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
                Some(Spare::Inner(inner, inner_role)) => {
                    self.spare = Some(inner);
                    if role.is_empty() && is_control(inner_role) {
                        (role, is_clickable) = (inner_role, false);
                    }
                }
                Some(Spare::Outer) => {
                    (is_clickable, scope.signs.has_hand_cursor) = (false, had_hand);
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
            // A panel that merely takes clicks shows its text below, and need not say it twice.
            if name.is_empty() && (content.is_whole || role != "clickable") {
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
            let stray_label = || FIELDS.contains(&role).then(|| name::by_stray_label(&seen.element))?;
            name = name::fallback(seen).or_else(sign).or_else(stray_label).unwrap_or_default();
            if let Some((key, value)) = name.is_empty().then(|| name::hint(seen)).flatten() {
                states.pair(key, &value);
            }
        }
        name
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

//! Two elements that are one control to a person: one wraps the other, and shows nothing else.

use dombridge_protocol::role::{LABELLED_BY_CONTENT, is_control};
use web_sys::Element;

use super::{listeners, role};
use crate::node::native::Native;
use crate::node::tree;
use crate::node::walk::{Seen, Step, Walk};

/// Which of the two needs no line.
pub enum Spare {
    Outer,
    /// With its role, which the outer takes if it has none.
    Inner(Element, &'static str),
}

pub fn spare(outer: &Seen, outer_role: &str) -> Option<Spare> {
    let first = outer.element.dom_first_element_child()?;
    let may_wrap = match outer.tag.as_str() {
        // These are many, and stay whatever they hold.
        "a" | "summary" if is_control(outer_role) => first.dom_local_name() == "button",
        _ => !is_control(outer_role) || LABELLED_BY_CONTENT.contains(&outer_role),
    };
    let inner = may_wrap.then(|| sole_control(outer))??;
    let has_label =
        |seen: &Seen| ["aria-label", "aria-labelledby", "title"].iter().any(|name| seen.has(name));
    let is_inner_named =
        has_label(&inner) || inner.element.dom_text_content().is_some_and(|text| !text.trim().is_empty());
    let adds = |state: &&str| {
        let value = outer.attribute(state).filter(|value| value != "false" || *state == "aria-expanded");
        value.is_some()
            && value != inner.attribute(state)
            && !(*state == "aria-disabled" && inner.has("disabled"))
    };
    let states =
        ["aria-expanded", "aria-selected", "aria-checked", "aria-pressed", "aria-current", "aria-disabled"];
    let has_state = outer.has_aria() && states.iter().any(adds);
    let tells_more =
        has_state || outer.tag == "summary" || outer.has("href") || has_label(outer) && !is_inner_named;
    let inner_role = role::of(&inner);
    if is_control(inner_role) && inner_role != "button" || tree::is(&inner.element, "input,:disabled") {
        (!tells_more).then_some(Spare::Outer)
    } else if tells_more || is_control(outer_role) {
        Some(Spare::Inner(inner.element, inner_role))
    } else {
        Some(Spare::Outer)
    }
}

fn sole_control(outer: &Seen) -> Option<Seen> {
    let (mut walk, mut sole) = (Walk::of(&outer.element), None);
    walk.next();
    while let Some(step) = walk.next() {
        match step {
            Step::Text(text) if !text.trim().is_empty() => return None,
            Step::Enter(seen) if seen.says("aria-hidden", "true") => walk.skip_children(),
            Step::Enter(seen) if seen.visible => match role::of(&seen) {
                role if is_control(role) || listeners::waits_for_press(&seen) => {
                    walk.skip_children();
                    if sole.replace(seen).is_some() {
                        return None;
                    }
                }
                "" => {}
                _ => return None,
            },
            _ => {}
        }
    }
    sole
}

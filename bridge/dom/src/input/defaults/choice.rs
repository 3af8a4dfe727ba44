//! Choosing among the options of a select.

use std::cell::RefCell;

use dombridge_protocol::{Code, Result, excerpt};
use keyboard_types::Modifiers;
use web_sys::Element;

use super::editing;
use super::place::Place;
use crate::context::Context;
use crate::guard::secrets;
use crate::input::ready;
use crate::input::report::quote;
use crate::node::clock;
use crate::node::props::{self, Props, assign, items};
use crate::node::text::collapsed;
use crate::node::tree;
use crate::outline::option_label;

const MOST_NAMED: usize = 12;

pub fn options_of(select: &Element) -> Vec<Element> {
    items(&select.prop("options"))
}

/// By label, then by value, then by label in any case.
pub fn find(cx: &Context, select: &Element, text: &str) -> Result<Element> {
    let (options, label) = (options_of(select), collapsed(text));
    let fits = |option: &Element, way| match way {
        0 => option_label(option) == label,
        1 => option.string("value") == text,
        _ => option_label(option).to_lowercase() == label.to_lowercase(),
    };
    let mut found = (0..3).flat_map(|way| options.iter().filter(move |option| fits(option, way))).peekable();
    if found.peek().is_some() {
        return match found.find(|option| !tree::is(option, ":disabled")) {
            Some(option) => Ok(option.clone()),
            None => Err(Code::NotActionable.error("that option is disabled; choose another")),
        };
    }
    let (mut asked, mut advice) =
        ("that label or value".to_owned(), "one of its labels or values".to_owned());
    if !secrets::is_secret(select) {
        asked = format!("the label or value \"{}\"", excerpt(text));
        if cx.permit.may_quote() && !options.is_empty() {
            let labels: Vec<_> = options.iter().take(MOST_NAMED).map(|it| quote(option_label(it))).collect();
            advice = format!(
                "one of {}{}",
                labels.join(", "),
                if options.len() > MOST_NAMED { ", …" } else { "" }
            );
        }
    }
    Err(Code::NoMatch.error(format!("no option has {asked}; use {advice}")))
}

/// A select that shows its options in the page, and not in a popup.
pub fn is_list(select: &Element) -> bool {
    select.flag("multiple") || select.number("size") > 1.0
}

/// For the mouse on an option of a list.
pub async fn pick_from_list(cx: &mut Context<'_>, option: &Element, modifiers: Modifiers) {
    // Where a range that Shift picks begins.
    thread_local!(static ANCHOR: RefCell<Option<Element>> = const { RefCell::new(None) });
    let Some(select) = tree::closest(option, "select") else { return };
    if modifiers.is_empty() || !select.flag("multiple") {
        ANCHOR.set(Some(option.clone()));
        return choose(cx, &select, option, true).await;
    }
    let options = options_of(&select);
    let before: Vec<_> = options.iter().map(|option| option.flag("selected")).collect();
    let anchor = ANCHOR.with_borrow(|anchor| options.iter().position(|it| Some(it) == anchor.as_ref()));
    let after = picked(&before, option.number("index") as usize, anchor, modifiers);
    if !modifiers.contains(Modifiers::SHIFT) {
        ANCHOR.set(Some(option.clone()));
    }
    for (option, is_picked) in options.iter().zip(&after).filter(|(it, _)| !tree::is(it, ":disabled")) {
        assign(option, &[("selected", (*is_picked).into())]);
    }
    if after != before {
        editing::announce_choice(cx, &select).await;
    }
}

/// Which options are selected after a click on the one at `index`.
fn picked(before: &[bool], index: usize, anchor: Option<usize>, modifiers: Modifiers) -> Vec<bool> {
    let keeps = modifiers.intersects(Modifiers::CONTROL | Modifiers::META);
    let anchor = anchor.or_else(|| before.iter().position(|is_selected| *is_selected)).unwrap_or(index);
    let after = |(at, was): (usize, &bool)| match modifiers.contains(Modifiers::SHIFT) {
        true => (anchor.min(index)..=anchor.max(index)).contains(&at) || keeps && *was,
        false => (at == index) != (keeps && *was),
    };
    before.iter().enumerate().map(after).collect()
}

/// For an option in a popup, which does not open for a script.
pub async fn click(cx: &mut Context<'_>, option: &Element) -> Result<bool> {
    let Some(select) = tree::closest(option, "select") else {
        return ready::refuse("is in no select; pick another");
    };
    cx.focus(Some(&select)).await;
    choose(cx, &select, option, true).await;
    cx.send(option, "PointerEvent", "click", &props::options(&[])).await;
    Ok(true)
}

pub async fn choose(cx: &mut Context<'_>, select: &Element, option: &Element, alone: bool) {
    let chosen = |select: &Element| items::<Element>(&select.prop("selectedOptions"));
    let (before, value) = (chosen(select), option.string("value"));
    if alone {
        assign(select, &[("selectedIndex", option.prop("index"))]);
    } else {
        assign(option, &[("selected", true.into())]);
    }
    if chosen(select) == before {
        return;
    }
    let place = Place::of(select);
    editing::announce_choice(cx, select).await;
    clock::next_task().await;
    let Some(select) = &place.occupant(cx) else { return };
    if !chosen(select).iter().any(|option| option.string("value") == value) {
        let labels: Vec<_> = chosen(select).iter().map(option_label).collect();
        cx.report_value(select, labels.join(", "));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_toggles_and_shift_picks_a_range() {
        let (control, shift) = (Modifiers::CONTROL, Modifiers::SHIFT);
        for (before, index, anchor, modifiers, after) in [
            ("x..x.", 1, None, Modifiers::ALT, ".x..."),
            ("x..x.", 1, None, control, "xx.x."),
            ("x..x.", 3, None, Modifiers::META, "x...."),
            ("x..x.", 2, None, shift, "xxx.."),
            ("x..x.", 2, Some(3), shift, "..xx."),
            ("x..x.", 4, Some(3), control | shift, "x..xx"),
            (".....", 4, None, shift, "....x"),
        ] {
            let flags = |marks: &str| marks.chars().map(|mark| mark == 'x').collect::<Vec<_>>();
            assert_eq!(picked(&flags(before), index, anchor, modifiers), flags(after), "{before} {index}");
        }
    }
}

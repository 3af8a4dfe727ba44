//! Keys that change the value of a select, a radio group, a slider or a number.

use dombridge_protocol::Result;
use web_sys::Element;

use super::activation::activate;
use super::{choice, editing};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::chord::Chord;
use crate::node::native::Native;
use crate::node::props::{Props, options};
use crate::node::tree;
use crate::node::visible;
use crate::outline::option_label;

/// False if the key means nothing to this element's value.
pub async fn steer(cx: &mut Context<'_>, control: &Element, chord: &Chord) -> Result<bool> {
    if chord.is_shortcut() || control.flag("readOnly") || !tree::is(control, "input,select") {
        return Ok(false);
    }
    match (control.string("type").as_str(), chord.key.as_str()) {
        ("select-one" | "select-multiple", _) => {
            if let Some(option) = option_for(control, chord) {
                choice::choose(cx, control, &option, true).await;
            }
        }
        ("radio", key @ ("ArrowDown" | "ArrowRight" | "ArrowUp" | "ArrowLeft")) => {
            let mut group = radio_group(control);
            if matches!(key, "ArrowUp" | "ArrowLeft") {
                group.reverse();
            }
            if let Some(next) = group.iter().skip_while(|radio| *radio != control).nth(1).or(group.first()) {
                cx.admit(next, Gesture::Activate)?;
                cx.focus(Some(next)).await;
                activate(cx, next, &options(&[])).await?;
            }
        }
        ("number" | "range", "ArrowUp") | ("range", "ArrowRight") => step(cx, control, 1).await,
        ("number" | "range", "ArrowDown") | ("range", "ArrowLeft") => step(cx, control, -1).await,
        // A slider stops at its own limits.
        ("range", "Home") => editing::set_value(cx, control, "-1e300").await,
        ("range", "End") => editing::set_value(cx, control, "1e300").await,
        _ => return Ok(false),
    }
    Ok(true)
}

pub fn radio_group(radio: &Element) -> Vec<Element> {
    let (name, form) = (radio.string("name"), radio.prop("form"));
    let mut group = tree::descendants(&radio.dom_get_root_node(), "input[type=radio]:enabled");
    group.retain(|other| {
        other == radio
            || !name.is_empty()
                && other.string("name") == name
                && other.prop("form") == form
                && visible::is_rendered(other)
    });
    group
}

fn option_for(select: &Element, chord: &Chord) -> Option<Element> {
    let options = choice::options_of(select);
    let current = select.number("selectedIndex");
    let (before, after) = (options.get(..current as usize)?, options.get((current + 1.0) as usize..)?);
    let is_offered = |option: &&Element| !tree::is(option, ":disabled,[hidden]");
    let has_initial =
        |option: &&Element| option_label(option).to_lowercase().starts_with(&chord.key.to_lowercase());
    match chord.key.as_str() {
        "ArrowDown" | "ArrowRight" => after.iter().find(is_offered),
        "ArrowUp" | "ArrowLeft" => before.iter().rfind(is_offered),
        "Home" => options.iter().find(is_offered),
        "End" => options.iter().rfind(is_offered),
        _ if chord.is_character => after.iter().chain(before).filter(is_offered).find(has_initial),
        _ => None,
    }
    .cloned()
}

async fn step(cx: &mut Context<'_>, control: &Element, steps: i32) {
    let before = control.string("value");
    control.invoke(if steps > 0 { "stepUp" } else { "stepDown" }, &[]);
    if control.string("value") != before {
        editing::announce_choice(cx, control).await;
    }
}

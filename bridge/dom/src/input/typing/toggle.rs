//! Setting a checkbox, a radio button or a switch, by as many clicks as that takes.

use dombridge_protocol::Result;
use web_sys::Element;

use crate::context::Context;
use crate::input::click::Clicks;
use crate::input::ready;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::{clock, refs, tree};

pub const TOGGLE: &str = "input:is([type=checkbox],[type=radio]),[role=checkbox],[role=radio],[role=switch],\
    [role=menuitemcheckbox],[role=menuitemradio],[aria-pressed]";

pub fn parse(text: &str) -> Option<bool> {
    text.trim().to_ascii_lowercase().parse().ok()
}

/// `None` while it is mixed.
fn state(toggle: &Element) -> Option<bool> {
    if toggle.dom_local_name() == "input" {
        return (!toggle.flag("indeterminate")).then(|| toggle.flag("checked"));
    }
    let told = toggle.dom_get_attribute("aria-checked").or_else(|| toggle.dom_get_attribute("aria-pressed"));
    told.map_or(Some(false), |told| parse(&told))
}

pub async fn set(cx: &mut Context<'_>, toggle: &Element, wanted: bool) -> Result<()> {
    if !wanted && state(toggle) == Some(true) && tree::is(toggle, "[type=radio],[role$=radio]") {
        return ready::refuse("is a radio button, which no click clears; set another of its group to true");
    }
    // A mixed box may first go to the other state.
    for _ in 0..if state(toggle).is_none() { 2 } else { 1 } {
        if refs::is_in_page(toggle) && state(toggle) != Some(wanted) {
            Clicks::once(cx, toggle).await?;
            clock::next_task().await;
        }
    }
    // The click itself tells of an input that has not changed.
    if toggle.dom_local_name() != "input" && refs::is_in_page(toggle) && state(toggle) != Some(wanted) {
        cx.differs(
            "the click has not changed the switch; the page refused it, or changes it later".to_owned(),
        );
    }
    Ok(())
}

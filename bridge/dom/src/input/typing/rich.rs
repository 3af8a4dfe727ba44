//! Typing into editable content, which an editor library may be in charge of.

use web_sys::Element;

use super::editing::{self, Edit};
use crate::input::hand::Hand;
use crate::input::keys::Chord;
use crate::input::place::Place;
use crate::node::clock;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::text::collapsed;

/// `part` is the editing `host` or an element in it.
pub async fn write(hand: &mut Hand<'_, '_>, host: &Element, part: &Element, text: &str, clear: bool) {
    let (before, place) = (words(part), Place::of(host));
    select(hand, host, part, clear).await;
    insert(hand, host, text, clear).await;

    let Some(now) = &place.occupant(hand) else { return };
    let (host, part) = (now, if part == host { now } else { part });
    let (after, text) = (words(part), collapsed(text));
    let is_as_asked =
        if clear { after == text } else { after.ends_with(&text) && (after != before || text.is_empty()) };
    // An editor may have drawn the part anew.
    let has_moved = !part.dom_is_connected() && words(host).contains(&text);
    let has_grown =
        part != host && text.starts_with(&after) && !after.is_empty() && words(host).contains(&text);
    if !(is_as_asked && part.dom_is_connected() || has_moved || has_grown) {
        super::report_difference(hand, host, after);
    }
}

/// Without the placeholder that some editors draw in their content when it is empty.
fn words(element: &Element) -> String {
    let text =
        |element: &Element| collapsed(&element.string("innerText").replace(['\u{200b}', '\u{feff}'], ""));
    let (all, fixed) = (text(element), element.dom_query_selector("[contenteditable=false]").ok().flatten());
    if fixed.is_some_and(|fixed| text(&fixed) == all) { String::new() } else { all }
}

async fn select(hand: &mut Hand<'_, '_>, host: &Element, part: &Element, all: bool) {
    // An editor that is still drawing its last change, or has just got the focus, would put its own selection back.
    clock::next_task().await;
    if all {
        editing::select_all(part);
    } else {
        editing::put_caret_at_end(part);
    }
    // An editor that draws only part of its text, or is in a background tab, follows only its own shortcuts.
    if part == host {
        let shortcut = Chord::command(if all { "a" } else { "End" }).init(false);
        for kind in ["keydown", "keyup"] {
            hand.send(host, "KeyboardEvent", kind, &shortcut).await;
        }
    }
}

/// Line by line and without Enter, which would set off an editor's shortcuts or send a chat message.
async fn insert(hand: &mut Hand<'_, '_>, host: &Element, text: &str, clear: bool) {
    // No key in particular, since the editor would take that for the text.
    let key = Chord::ending("").init(false);
    hand.send(host, "KeyboardEvent", "keydown", &key).await;
    if clear && text.split('\n').next() == Some("") {
        editing::apply(hand, host, Edit::DeleteBackward).await;
    }
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            clock::next_task().await;
            editing::apply(hand, host, Edit::NewParagraph).await;
            clock::next_task().await;
        }
        if !line.is_empty() {
            editing::apply(hand, host, Edit::Insert(line)).await;
        }
    }
    hand.send(host, "KeyboardEvent", "keyup", &key).await;
    clock::next_task().await;
}

//! Typing into editable content, which an editor library may be in charge of.

use keyboard_types::Modifiers;
use web_sys::Element;

use crate::context::Context;
use crate::input::chord::Chord;
use crate::input::defaults::editing::{self, Edit};
use crate::input::defaults::place::Place;
use crate::node::clock;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::text::collapsed;

/// `part` is the editing `host` or an element in it.
pub async fn write(cx: &mut Context<'_>, host: &Element, part: &Element, text: &str, clear: bool) {
    let (before, place) = (words(part), Place::of(host));
    select(cx, host, part, clear).await;
    if !editing::is_draft(host) {
        insert(cx, host, text, clear).await;
    } else if !text.is_empty() {
        editing::apply(cx, host, Edit::Insert(text)).await;
    } else if clear {
        cx.send(host, "KeyboardEvent", "keydown", &Chord::named("Backspace", Modifiers::empty()).init(false))
            .await;
    }
    clock::next_task().await;

    let Some(now) = &place.occupant(cx) else { return };
    let (host, part) = (now, if part == host { now } else { part });
    let (after, text) = (words(part), collapsed(text));
    let is_as_asked =
        if clear { after == text } else { after.ends_with(&text) && (after != before || text.is_empty()) };
    // An editor may have drawn the part anew.
    let has_moved = !part.dom_is_connected() && words(host).contains(&text);
    let has_grown =
        part != host && text.starts_with(&after) && !after.is_empty() && words(host).contains(&text);
    if !(is_as_asked && part.dom_is_connected() || has_moved || has_grown) {
        cx.report_value(host, after);
    }
}

/// Without the placeholder that some editors draw in their content when it is empty.
fn words(element: &Element) -> String {
    let text =
        |element: &Element| collapsed(&element.string("innerText").replace(['\u{200b}', '\u{feff}'], ""));
    let (all, fixed) = (text(element), element.dom_query_selector("[contenteditable=false]").ok().flatten());
    if fixed.is_some_and(|fixed| text(&fixed) == all) { String::new() } else { all }
}

pub async fn select(cx: &mut Context<'_>, host: &Element, part: &Element, all: bool) {
    // An editor that is still drawing its last change, or has just got the focus, would put its own selection back.
    clock::next_task().await;
    match (editing::is_rich(part), all) {
        (true, true) => editing::select_all(part),
        (true, false) => drop(editing::put_caret_at_end(part)),
        // The hidden field of a code editor.
        (false, _) => {}
    }
    // An editor that draws only part of its text, or is in a background tab, follows only its own shortcuts.
    if part == host {
        let shortcut = Chord::command(if all { "a" } else { "End" }).init(false);
        for kind in ["keydown", "keyup"] {
            cx.send(host, "KeyboardEvent", kind, &shortcut).await;
        }
    }
}

/// Line by line and without Enter, which would set off an editor's shortcuts or send a chat message.
async fn insert(cx: &mut Context<'_>, host: &Element, text: &str, clear: bool) {
    // No key in particular, since the editor would take that for the text.
    let key = Chord::ending("").init(false);
    cx.send(host, "KeyboardEvent", "keydown", &key).await;
    if clear && text.split('\n').next() == Some("") {
        editing::apply(cx, host, Edit::DeleteBackward).await;
    }
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            clock::next_task().await;
            editing::apply(cx, host, Edit::NewParagraph).await;
            clock::next_task().await;
        }
        if !line.is_empty() {
            editing::apply(cx, host, Edit::Insert(line)).await;
        }
    }
    cx.send(host, "KeyboardEvent", "keyup", &key).await;
}

//! Key presses on the focused element.

mod caret;
mod chord;
mod controls;
mod defaults;
mod tab_order;

use std::cell::Cell;
use std::rc::Rc;

pub use chord::Chord;
use chord::MODIFIERS;
use dombridge_protocol::catalogue::interaction::PressKey;
use dombridge_protocol::{Code, Result};
use keyboard_types::Modifiers;
use web_sys::Element;

use super::hand::Hand;
use super::typing::editing::{self, Edit};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::events::Listener;
use crate::node::native::Native;
use crate::node::tree;

pub async fn press_key(cx: &mut Context<'_>, PressKey { key }: PressKey) -> Result<bool> {
    let mut chord = Chord::parse(&key)?;
    let hand = &mut Hand::new(cx);
    let target = receiver(hand)?;
    defaults::check(hand, &target, &chord)?;

    let held = MODIFIERS.into_iter().filter(|(flag, key, _)| chord.has(*flag) && chord.key != *key);
    let (held, mut down): (Vec<_>, _) = (held.collect(), Modifiers::empty());
    for (flag, key, _) in &held {
        down |= *flag;
        send(hand, "keydown", &Chord::named(key, down)).await;
    }
    chord.modifiers.extend(MODIFIERS.iter().filter(|(_, key, _)| chord.key == *key).map(|(flag, ..)| *flag));
    let outcome = stroke(hand, &chord, None).await;
    for (flag, key, _) in held.iter().rev() {
        down -= *flag;
        send(hand, "keyup", &Chord::named(key, down)).await;
    }
    outcome.map(|()| true)
}

/// One key going down and up. Unless the page cancels it, it makes the edit, or else does what it does in a
/// browser.
pub async fn stroke(hand: &mut Hand<'_, '_>, chord: &Chord, edit: Option<Edit<'_>>) -> Result<()> {
    let pressed = receiver(hand)?;
    let has_keypress = (chord.is_character || chord.key == "Enter") && !chord.is_shortcut();
    let proceeds = send(hand, "keydown", chord).await && (!has_keypress || send_keypress(hand, chord).await);
    let mut outcome = Ok(());
    // As in a browser, the default follows the focus if a listener has moved it.
    if proceeds && let Ok(target) = receiver(hand) {
        match edit {
            Some(edit) if editing::takes_text(&target) => editing::apply(hand, &target, edit).await,
            Some(_) => {}
            None => outcome = Box::pin(defaults::on_key_down(hand, &target, chord)).await,
        }
    }
    let is_released = send(hand, "keyup", chord).await;
    if proceeds && is_released && edit.is_none() && hand.focused().as_ref() == Some(&pressed) {
        outcome = outcome.and(defaults::on_key_up(hand, &pressed, chord).await);
    }
    outcome
}

/// Firefox follows a link on a scripted Enter, and then no default is left.
async fn send_keypress(hand: &mut Hand<'_, '_>, chord: &Chord) -> bool {
    let is_followed = Rc::new(Cell::new(false));
    let link = hand.focused().filter(|focused| chord.key == "Enter" && tree::is(focused, ":any-link"));
    if link.as_ref().is_some_and(|link| hand.cx.admit(link, Gesture::Activate).is_err()) {
        return false;
    }
    let noted = Rc::clone(&is_followed);
    let _listener = link.map(|link| Listener::around(&link, "click", move |_| noted.set(true)));
    send(hand, "keypress", chord).await && !is_followed.get()
}

/// False if the page cancelled the event, or has moved the focus out of the caller's reach.
async fn send(hand: &mut Hand<'_, '_>, kind: &str, chord: &Chord) -> bool {
    let Ok(target) = receiver(hand) else { return false };
    hand.send(&target, "KeyboardEvent", kind, &chord.init(kind == "keypress")).await
}

fn receiver(hand: &mut Hand) -> Result<Element> {
    let target = hand.focused().or_else(|| hand.cx.document.dom_document_element());
    let target = target.filter(|target| !tree::is_foreign_frame(target)).ok_or_else(|| {
        Code::NotActionable.error("the focus is in a frame of another origin; focus an element first")
    })?;
    hand.admit_keys(&target)?;
    Ok(target)
}

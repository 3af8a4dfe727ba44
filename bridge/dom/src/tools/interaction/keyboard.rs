//! Tools of the keyboard.

use dombridge_protocol::Result;
use dombridge_protocol::catalogue::interaction::{Focus, PressKey, TypeText};

use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::chord::Chord;
use crate::input::typing::Field;
use crate::input::{ready, scroll};
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::tree;

pub async fn focus(cx: &mut Context<'_>, Focus { selector }: Focus) -> Result<bool> {
    let element = ready::when(cx, &selector, Gesture::Point, |element| {
        let element = tree::labelled_control(&element).unwrap_or(element);
        cx.admit(&element, Gesture::Point)?;
        ready::operable(&element).map(|()| element)
    })
    .await?;
    // A component passes the focus on to its own field, where it may be already.
    let is_passed_on = || element.dom_get_root_node().object("activeElement").as_ref() == Some(&element);
    if !cx.focus(Some(&element)).await && !is_passed_on() {
        return ready::refuse("does not take the focus; pick a control, or close the dialog that is open");
    }
    scroll::reveal(&element, "nearest");
    Ok(true)
}

pub async fn type_text(cx: &mut Context<'_>, TypeText { selector, text, clear }: TypeText) -> Result<bool> {
    Field::ready(cx, &selector, &text.0).await?.fill(cx, &text.0, clear).await?;
    Ok(true)
}

pub async fn press_key(cx: &mut Context<'_>, PressKey { key }: PressKey) -> Result<bool> {
    cx.keyboard().press(&Chord::parse(&key)?).await?;
    Ok(true)
}

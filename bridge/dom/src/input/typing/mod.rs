//! Typing into fields and editors.

pub mod choice;
pub mod commit;
pub mod editing;
mod format;
mod plain;
mod rich;

use dombridge_protocol::Result;
use dombridge_protocol::catalogue::interaction::TypeText;
use web_sys::Element;

use super::hand::Hand;
use super::place::Place;
use super::{ready, scroll};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::guard::secrets;
use crate::node::clock;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::tree;
use crate::node::visible;

const FIELD: &str = "textarea,select,[contenteditable]:not([contenteditable=false]),input:not([type=hidden],\
    [type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image],[type=file])";

pub async fn type_text(cx: &mut Context<'_>, TypeText { selector, text, clear }: TypeText) -> Result<bool> {
    let (field, option) = ready::when(cx, &selector, Gesture::Point, |element| {
        let Some(field) = field_of(&element) else {
            return ready::shown(&element).and(ready::enabled(&element)).map(|()| None);
        };
        cx.admit(&field, Gesture::Point)?;
        ready::shown(&field).and(ready::enabled(&field)).and(writable(&field))?;
        let option =
            (field.dom_local_name() == "select").then(|| choice::find(cx, &field, &text)).transpose()?;
        Ok(Some((field, option)))
    })
    .await?
    .map_or_else(|| ready::refuse("takes no text; pick a field or an editor, or use click"), Ok)?;

    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_picked = option.is_none() && !editing::takes_text(&field);
    let kept = if clear || is_picked { String::new() } else { field.string("value") };
    let wanted = format::checked(&field, kept + &text)?;

    let hand = &mut Hand::new(cx);
    let host = tree::lineage(&field).take_while(editing::is_rich).last().unwrap_or_else(|| field.clone());
    hand.cx.admit(&host, Gesture::Point)?;
    scroll::reveal(&field, "nearest");
    hand.focus(Some(&host)).await;
    if hand.focused().as_ref() != Some(&host) {
        return ready::refuse(
            "does not keep the focus; close the dialog that is open, or type where the focus went",
        );
    }
    if let Some(option) = option {
        choice::choose(hand, &field, &option, clear).await;
    } else if editing::is_rich(&field) {
        rich::write(hand, &host, &field, &text, clear).await;
    } else {
        let place = Place::of(&field);
        if is_picked {
            editing::set_value(hand, &field, &wanted).await
        } else {
            plain::write(hand, &field, &text, clear).await?
        }
        commit::announce();
        hand.settle().await;
        clock::next_task().await;
        if let Some(field) = place.occupant(hand).filter(|field| field.string("value") != wanted) {
            report_difference(hand, &field, field.string("value"));
        }
    }
    Ok(true)
}

/// The element itself, a label's control, or the only field in a wrapper, a component or a frame.
fn field_of(element: &Element) -> Option<Element> {
    let element = tree::labelled_control(element).unwrap_or_else(|| element.clone());
    if tree::is(&element, FIELD) || editing::is_rich(&element) {
        return Some(element);
    }
    if tree::is_frame(&element) {
        return tree::frame_document(&element)?.dom_body().map(Element::from).filter(editing::is_rich);
    }
    let inside = tree::shadow_root(&element).into_iter().chain([element.clone().into()]);
    let mut fields = inside.flat_map(|root| tree::descendants(&root, FIELD)).filter(visible::is_rendered);
    fields.next().filter(|_| fields.next().is_none() && !tree::is(&element, "html,body"))
}

fn writable(field: &Element) -> Result<()> {
    if field.flag("readOnly") || tree::is(field, "[aria-readonly=true i]") {
        return ready::refuse("is read-only; click it to see if the page offers a picker");
    }
    Ok(())
}

fn report_difference(hand: &mut Hand, field: &Element, value: String) {
    let holds = if hand.cx.permit.may_quote() && !secrets::is_secret(field) {
        format!("{}, which is not what was typed", ready::quote(value))
    } else {
        "another value than was typed".to_owned()
    };
    hand.differs(format!("the field now holds {holds}"));
}

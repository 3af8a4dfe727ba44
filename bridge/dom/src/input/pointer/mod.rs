//! Clicks and hovers, with the events that a mouse would cause.

mod aim;
mod motion;

use std::cell::RefCell;

use aim::Aim;
use dombridge_protocol::catalogue::interaction::{Click, Hover};
use dombridge_protocol::{Locator, Result};
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::activation::{self, activate};
use super::hand::{FOCUSABLE, Hand};
use super::ready;
use super::typing::{choice, editing};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::events;
use crate::node::native::Native;
use crate::node::props::{Props, assign, options};
use crate::node::refs;
use crate::node::tree;

thread_local! {
    /// What the pointer is over, from the innermost element outwards.
    static HOVERED: RefCell<Vec<Element>> = const { RefCell::new(Vec::new()) };
}

pub async fn hover(cx: &mut Context<'_>, Hover { selector }: Hover) -> Result<bool> {
    let (_, aim) = approach(cx, &selector, Gesture::Point).await?;
    move_to(&mut Hand::new(cx), &aim).await;
    Ok(true)
}

pub async fn click(cx: &mut Context<'_>, Click { selector }: Click) -> Result<bool> {
    if attempt(cx, &selector).await? == Press::Done {
        return Ok(true);
    }
    // A ref never names the element that was drawn in its place.
    let is_redrawn = selector.anchor().is_none() && cx.first(&selector)?.is_some();
    if is_redrawn && attempt(cx, &selector).await? == Press::Done {
        return Ok(true);
    }
    ready::refuse("left the page when the focus moved, and so got no click; take a new snapshot")
}

#[derive(PartialEq)]
enum Press {
    Done,
    /// What lost the focus took the element out of the page.
    Lost,
}

async fn attempt(cx: &mut Context<'_>, selector: &Locator) -> Result<Press> {
    let (mut element, mut aim) = approach(cx, selector, Gesture::Activate).await?;
    if element.dom_local_name() == "option" {
        return choice::click(&mut Hand::new(cx), &element).await.map(|_| Press::Done);
    }
    activation::check(&aim.target)?;
    move_to(&mut Hand::new(cx), &aim).await;
    // The page may answer the pointer's arrival by redrawing the element, or by covering it.
    let (hovered, again) = (
        aim.target,
        if refs::is_in_page(&element) { Locator::Ref(refs::of(&element)) } else { selector.to_owned() },
    );
    (element, aim) = approach(cx, &again, Gesture::Activate).await?;
    let hand = &mut Hand::new(cx);
    if aim.target != hovered {
        move_to(hand, &aim).await;
    }
    press(hand, selector, &element, &aim).await
}

async fn approach(cx: &Context<'_>, selector: &Locator, gesture: Gesture) -> Result<(Element, Aim)> {
    let mut watch = motion::Watch::default();
    ready::when(cx, selector, gesture, |element| {
        // The options of a closed select have no place on the page.
        let is_option = element.dom_local_name() == "option";
        let select = is_option.then(|| tree::closest(&element, "select")).flatten();
        let mut aim_at = |part: &Element| {
            ready::shown(part)?;
            if gesture == Gesture::Activate {
                ready::enabled(&element)?;
            }
            watch.still(part)?;
            aim::at(cx, part)
        };
        // A styled checkbox is often hidden, and its label drawn in its place.
        let aim = aim_at(select.as_ref().unwrap_or(&element)).or_else(|error| {
            let is_toggle = tree::is(&element, "input:is([type=checkbox],[type=radio])");
            let label = is_toggle.then(|| element.prop("labels").object::<Element>("0")).flatten();
            label.and_then(|label| aim_at(&label).ok()).ok_or(error)
        })?;
        if tree::is_frame(&aim.target) {
            return ready::refuse("is a frame; take a snapshot and use a ref inside the frame");
        }
        if gesture == Gesture::Activate {
            ready::enabled(&aim.target)?;
        }
        cx.admit(&aim.target, gesture)?;
        Ok((element, aim))
    })
    .await
}

fn mouse_at(aim: &Aim) -> JsValue {
    let view = aim.target.prop("ownerDocument").prop("defaultView");
    options(&[
        ("clientX", aim.x.into()),
        ("clientY", aim.y.into()),
        ("screenX", (aim.x + view.number("screenX")).into()),
        ("screenY", (aim.y + view.number("screenY")).into()),
        ("pointerId", 1.into()),
        ("pointerType", "mouse".into()),
        ("isPrimary", true.into()),
    ])
}

async fn move_to(hand: &mut Hand<'_, '_>, aim: &Aim) {
    let entered: Vec<_> = tree::lineage(&aim.target).collect();
    let mut left = HOVERED.replace(entered.clone());
    left.retain(|old| refs::is_in_page(old));
    let init = mouse_at(aim);
    for (class, device, button) in [("PointerEvent", "pointer", -1), ("MouseEvent", "mouse", 0)] {
        let fire = |target: &Element, phase: &str, other: Option<&Element>| {
            let other = other.filter(|other| other.dom_owner_document() == target.dom_owner_document());
            assign(
                &init,
                &[("button", button.into()), ("relatedTarget", other.map_or(JsValue::NULL, Into::into))],
            );
            events::fire(target, class, &format!("{device}{phase}"), &init);
        };
        if left.first() == entered.first() {
            continue;
        }
        left.iter().take(1).for_each(|old| fire(old, "out", entered.first()));
        left.iter().filter(|old| !entered.contains(old)).for_each(|old| fire(old, "leave", entered.first()));
        fire(&aim.target, "over", left.first());
        entered
            .iter()
            .rev()
            .filter(|new| !left.contains(new))
            .for_each(|new| fire(new, "enter", left.first()));
    }
    assign(&init, &[("relatedTarget", JsValue::NULL), ("button", (-1).into())]);
    hand.send(&aim.target, "PointerEvent", "pointermove", &init).await;
    assign(&init, &[("button", 0.into())]);
    hand.send(&aim.target, "MouseEvent", "mousemove", &init).await;
}

async fn press(hand: &mut Hand<'_, '_>, selector: &Locator, element: &Element, aim: &Aim) -> Result<Press> {
    // A press can redraw what was pressed. What remains of it gets the later events.
    let around: Vec<_> = tree::lineage(&aim.target).collect();
    let remaining = || around.iter().find(|part| refs::is_in_page(part));
    let init = mouse_at(aim);
    let set = |buttons: u8, clicks: u8| {
        let pressure = f64::from(buttons) / 2.0;
        assign(
            &init,
            &[("buttons", buttons.into()), ("detail", clicks.into()), ("pressure", pressure.into())],
        );
    };

    set(1, 0);
    // Cancelling `pointerdown` holds back the mouse events but not the click.
    let sends_mouse_events = hand.send(&aim.target, "PointerEvent", "pointerdown", &init).await;
    set(1, 1);
    let mut after_blur = Ok(Press::Done);
    if sends_mouse_events
        && let Some(target) = remaining()
        && hand.send(target, "MouseEvent", "mousedown", &init).await
    {
        let was_ready = refs::is_in_page(element) && ready::enabled(element).is_ok();
        let blurs = hand.focused().is_some_and(|old| !around.contains(&old));
        move_focus(hand, &around, aim).await;
        if was_ready && blurs {
            after_blur = if refs::is_in_page(element) {
                ready::enabled(element).map(|()| Press::Done)
            } else {
                Ok(Press::Lost)
            };
        }
    }
    for (class, kind, clicks) in [("PointerEvent", "pointerup", 0), ("MouseEvent", "mouseup", 1)] {
        if let Some(target) = remaining().filter(|_| sends_mouse_events || clicks == 0) {
            set(0, clicks);
            hand.send(target, class, kind, &init).await;
        }
    }
    if after_blur? == Press::Lost {
        return Ok(Press::Lost);
    }
    set(0, 1);
    // The page may have acted on the press itself, so it is not repeated.
    let mishap =
        match remaining().filter(|target| **target == aim.target || element.dom_contains(Some(target))) {
            Some(target) if tree::closest(target, ":disabled:not(fieldset)").is_some() => "disabled",
            Some(target) => return activate(hand, target, &init).await.map(|()| Press::Done),
            None if matches!(hand.cx.first(selector), Ok(Some(_))) => "replaced",
            None => "removed",
        };
    // Menus and suggestion lists often choose on the press and close.
    if mishap != "removed" || tree::is(element, "button:not([role]),input,a[href]:not([role])") {
        hand.differs(format!("the page {mishap} the element during the press, so it got no click event"));
    }
    Ok(Press::Done)
}

async fn move_focus(hand: &mut Hand<'_, '_>, around: &[Element], aim: &Aim) {
    let focusable = around.iter().find(|part| refs::is_in_page(part) && tree::is(part, FOCUSABLE));
    // Keys follow a click into a frame.
    let frame = tree::frame_around(&aim.target)
        .filter(|_| aim.target.dom_owner_document().as_ref() != Some(&hand.cx.document));
    let focusable = focusable.or(frame.as_ref());
    let is_new = hand.focused().as_ref() != focusable;
    // In strict mode, what takes the focus can be around the sandbox.
    hand.focus(focusable.filter(|element| hand.cx.admit(element, Gesture::Point).is_ok())).await;
    match hand.focused().filter(|focused| Some(focused) == focusable) {
        Some(editor) if editor.flag("isContentEditable") => editing::put_caret_at(&editor, aim.x, aim.y),
        Some(field) if is_new && editing::takes_text(&field) => drop(editing::put_caret_at_end(&field)),
        _ => {}
    }
}

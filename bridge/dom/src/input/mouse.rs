//! The mouse, with the events that a person's would cause.

use std::cell::RefCell;

use dombridge_protocol::Result;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::defaults::activation::activate;
use super::defaults::press;
use super::events;
use super::ready::{self, Aim};
use crate::context::Context;
use crate::node::native::Native;
use crate::node::props::{Props, assign, options};
use crate::node::refs;
use crate::node::tree;

thread_local! {
    /// What the pointer is over, from the innermost element outwards.
    static HOVERED: RefCell<Vec<Element>> = const { RefCell::new(Vec::new()) };
}

pub struct Mouse<'a, 'b> {
    pub cx: &'a mut Context<'b>,
    aim: Aim,
    /// The fields of the next event.
    init: JsValue,
}

/// A button that is down.
pub struct Press {
    /// What was under the pointer. A press can redraw that, and what remains of it gets the later events.
    around: Vec<Element>,
    /// Cancelling `pointerdown` holds back the mouse events but not the click.
    sends_mouse_events: bool,
    /// Whether the element outlasted the move of the focus. An error if that disabled it.
    is_kept: Result<bool>,
}

/// What came of a press.
#[derive(PartialEq)]
pub enum Release {
    Clicked,
    /// The page disabled the element during the press.
    Disabled,
    /// The page took the element out during the press, and may have acted on the press itself.
    Removed,
    /// What lost the focus took the element out of the page.
    Lost,
}

impl<'b> Context<'b> {
    /// The mouse, once it has moved there.
    pub async fn mouse_at(&mut self, aim: Aim) -> Mouse<'_, 'b> {
        let init =
            options(&[("pointerId", 1.into()), ("pointerType", "mouse".into()), ("isPrimary", true.into())]);
        let mut mouse = Mouse { cx: self, aim, init };
        mouse.arrive().await;
        mouse
    }
}

impl Mouse<'_, '_> {
    pub async fn move_to(&mut self, aim: Aim) {
        let has_moved = (&aim.hit, aim.x, aim.y) != (&self.aim.hit, self.aim.x, self.aim.y);
        self.aim = aim;
        if has_moved {
            self.arrive().await;
        }
    }

    pub async fn down(&mut self) -> Press {
        let (element, around) = (&self.aim.element, tree::lineage(&self.aim.hit).collect());
        self.set_buttons(1, 0);
        let sends_mouse_events = self.cx.send(&self.aim.hit, "PointerEvent", "pointerdown", &self.init).await;
        let mut press = Press { around, sends_mouse_events, is_kept: Ok(true) };
        self.set_buttons(1, 1);
        if let Some(target) = press.remaining().filter(|_| sends_mouse_events)
            && self.cx.send(target, "MouseEvent", "mousedown", &self.init).await
        {
            let was_ready = refs::is_in_page(element) && ready::enabled(element).is_ok();
            let blurs = self.cx.focused().is_some_and(|old| !press.around.contains(&old));
            press::move_focus(self.cx, &press.around, &self.aim).await;
            if was_ready && blurs {
                press.is_kept = if refs::is_in_page(element) {
                    ready::enabled(element).map(|()| true)
                } else {
                    Ok(false)
                };
            }
        }
        press
    }

    pub async fn up(&mut self, press: Press) -> Result<Release> {
        for (class, kind, clicks) in [("PointerEvent", "pointerup", 0), ("MouseEvent", "mouseup", 1)] {
            if let Some(target) = press.remaining().filter(|_| press.sends_mouse_events || clicks == 0) {
                self.set_buttons(0, clicks);
                self.cx.send(target, class, kind, &self.init).await;
            }
        }
        if !press.is_kept.clone()? {
            return Ok(Release::Lost);
        }
        self.set_buttons(0, 1);
        let is_aimed_at = |it: &&Element| **it == self.aim.hit || self.aim.element.dom_contains(Some(it));
        match press.remaining().filter(is_aimed_at) {
            Some(target) if tree::closest(target, ":disabled:not(fieldset)").is_some() => {
                Ok(Release::Disabled)
            }
            Some(target) => activate(self.cx, target, &self.init).await.map(|()| Release::Clicked),
            None => Ok(Release::Removed),
        }
    }

    fn set_buttons(&self, buttons: u8, clicks: u8) {
        let pressure = f64::from(buttons) / 2.0;
        let fields = [("buttons", buttons.into()), ("detail", clicks.into()), ("pressure", pressure.into())];
        assign(&self.init, &fields);
    }

    async fn arrive(&mut self) {
        let Aim { hit, x, y, .. } = &self.aim;
        let view = hit.prop("ownerDocument").prop("defaultView");
        let (screen_x, screen_y) = (x + view.number("screenX"), y + view.number("screenY"));
        let place = [("clientX", *x), ("clientY", *y), ("screenX", screen_x), ("screenY", screen_y)];
        assign(&self.init, &place.map(|(name, value)| (name, value.into())));
        cross_to(hit, &self.init);
        for (class, kind, button) in [("PointerEvent", "pointermove", -1), ("MouseEvent", "mousemove", 0)] {
            assign(&self.init, &[("relatedTarget", JsValue::NULL), ("button", button.into())]);
            self.cx.send(hit, class, kind, &self.init).await;
        }
    }
}

impl Press {
    fn remaining(&self) -> Option<&Element> {
        self.around.iter().find(|part| refs::is_in_page(part))
    }
}

/// The events of leaving what the pointer was over, and of entering this.
fn cross_to(hit: &Element, init: &JsValue) {
    let entered: Vec<_> = tree::lineage(hit).collect();
    let mut left = HOVERED.replace(entered.clone());
    left.retain(|old| refs::is_in_page(old));
    if left.first() == entered.first() {
        return;
    }
    for (class, device, button) in [("PointerEvent", "pointer", -1), ("MouseEvent", "mouse", 0)] {
        let fire = |target: &Element, phase: &str, other: Option<&Element>| {
            let other = other.filter(|other| other.dom_owner_document() == target.dom_owner_document());
            assign(
                init,
                &[("button", button.into()), ("relatedTarget", other.map_or(JsValue::NULL, Into::into))],
            );
            events::fire(target, class, &format!("{device}{phase}"), init);
        };
        left.iter().take(1).for_each(|old| fire(old, "out", entered.first()));
        left.iter().filter(|old| !entered.contains(old)).for_each(|old| fire(old, "leave", entered.first()));
        fire(hit, "over", left.first());
        entered
            .iter()
            .rev()
            .filter(|new| !left.contains(new))
            .for_each(|new| fire(new, "enter", left.first()));
    }
}

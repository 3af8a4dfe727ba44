//! The mouse, with the events that a person's would cause.

use dombridge_protocol::Result;
use dombridge_protocol::catalogue::interaction::Button;
use keyboard_types::Modifiers;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::chord::modifier_fields;
use super::defaults::drag_and_drop::DragAndDrop;
use super::defaults::press::{self, Stroke};
use super::defaults::slider::Slider;
use super::ready::{self, Aim};
use super::stand_ins::{Capture, POINTER_ID};
use super::{hover, pointer};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::native::Native;
use crate::node::props::{assign, options};
use crate::node::{clock, refs, tree};

pub struct Mouse<'a, 'b> {
    pub cx: &'a mut Context<'b>,
    aim: Aim,
    /// The fields of the next event.
    init: JsValue,
}

/// A button that is down.
pub struct Press {
    stroke: Stroke,
    /// What was under the pointer. A press can redraw that, and what remains of it gets the later events.
    around: Vec<Element>,
    /// Cancelling `pointerdown` holds back the mouse events but not the click.
    sends_mouse_events: bool,
    /// Unless the page cancelled `mousedown`.
    has_default: bool,
    /// Whether the element outlasted the move of the focus. An error if that disabled it.
    is_kept: Result<bool>,
    capture: Capture,
    slider: Option<Slider>,
    has_moved: bool,
    /// From its start on, the page hears of the drag and no more of the mouse.
    drag: Option<DragAndDrop>,
}

/// What came of a press.
#[derive(PartialEq)]
pub enum Release {
    Done,
    /// The page disabled the element during the press.
    Disabled,
    /// The page took the element out during the press, and may have acted on the press itself.
    Removed,
    /// What lost the focus took the element out of the page.
    Lost,
    /// Nothing accepted what was dragged.
    NotDropped,
}

impl<'b> Context<'b> {
    /// The mouse, once it has moved there.
    pub async fn mouse_at(&mut self, aim: Aim) -> Mouse<'_, 'b> {
        let device =
            [("pointerId", POINTER_ID.into()), ("pointerType", "mouse".into()), ("isPrimary", true.into())];
        let mouse = Mouse { cx: self, aim, init: options(&device) };
        hover::follow(mouse.cx, &mouse.aim.hit);
        mouse.arrive(&mouse.aim.hit, true).await;
        mouse
    }
}

impl Mouse<'_, '_> {
    pub async fn move_to(&mut self, aim: Aim) {
        let has_moved = (&aim.hit, aim.x, aim.y) != (&self.aim.hit, self.aim.x, self.aim.y);
        self.aim = aim;
        if has_moved {
            self.arrive(&self.aim.hit, true).await;
        }
    }

    /// Between two clicks, the page may draw something else under the pointer. False if that takes no click.
    pub async fn stay(&mut self) -> bool {
        clock::next_task().await;
        if refs::is_in_page(&self.aim.hit) {
            return true;
        }
        let hit =
            self.aim.hit.dom_owner_document().and_then(|it| tree::element_at(&it, self.aim.x, self.aim.y));
        let Some(hit) = hit.filter(|hit| self.cx.admit(hit, Gesture::Activate).is_ok()) else { return false };
        self.move_to(Aim { element: hit.clone(), hit, ..self.aim }).await;
        true
    }

    /// CSS `:hover` applies from now on, until the pointer moves on.
    pub fn linger(&self) {
        hover::apply(self.cx, &self.aim.hit);
    }

    /// Holds these keys down in place of others.
    pub async fn hold(&mut self, modifiers: Modifiers, before: Modifiers) {
        self.cx.keyboard().release(before).await;
        self.cx.keyboard().hold(modifiers).await;
        assign(&self.init, &modifier_fields(modifiers));
    }

    pub async fn down(&mut self, stroke: Stroke) -> Press {
        let Aim { element, hit, .. } = &self.aim;
        let (around, capture) = (tree::lineage(hit).collect(), Capture::grant(hit));
        self.set_buttons(stroke.button, true, 0);
        let sends_mouse_events = self.cx.send(hit, "PointerEvent", "pointerdown", &self.init).await;
        let mut press = Press {
            stroke,
            around,
            sends_mouse_events,
            has_default: true,
            is_kept: Ok(true),
            capture,
            slider: None,
            has_moved: false,
            drag: None,
        };
        self.set_buttons(stroke.button, true, stroke.count);
        if let Some(target) = press.remaining().filter(|_| sends_mouse_events) {
            press.has_default = self.cx.send(target, "MouseEvent", "mousedown", &self.init).await;
        }
        if sends_mouse_events && press.has_default && press.remaining().is_some() {
            let was_ready = refs::is_in_page(element) && ready::enabled(element).is_ok();
            let blurs = self.cx.focused().is_some_and(|old| !press.around.contains(&old));
            press::on_down(self.cx, &press.around, &self.aim, stroke).await;
            if was_ready && blurs {
                press.is_kept = if refs::is_in_page(element) {
                    ready::enabled(element).map(|()| true)
                } else {
                    Ok(false)
                };
            }
            press.slider = Slider::of(hit).filter(|_| self.aim.is_exact && stroke.button == Button::Left);
        }
        if let Some(captor) = self.captor(&press) {
            self.cx.send(&captor, "PointerEvent", "gotpointercapture", &self.init).await;
        }
        if let Some(target) = press.remaining().filter(|_| stroke.button == Button::Right) {
            self.cx.send(target, "PointerEvent", "contextmenu", &self.init).await;
        }
        press
    }

    /// Moves with the button down.
    pub async fn drag_to(&mut self, press: &mut Press, aim: Aim) {
        let origin = std::mem::replace(&mut self.aim, aim);
        self.set_buttons(press.stroke.button, true, 0);
        if press.drag.is_none() {
            let receiver = self.captor(press).unwrap_or_else(|| self.aim.hit.clone());
            self.arrive(&receiver, press.sends_mouse_events).await;
        }
        if let Some(slider) = &press.slider {
            slider.slide_to(self.cx, &self.aim).await;
        } else if !press.has_moved && press.has_default {
            press.drag = DragAndDrop::start(self.cx, &origin, &self.init).await;
        }
        press.has_moved = true;
        if let Some(drag) = &mut press.drag {
            drag.move_to(self.cx, &self.aim).await;
        }
    }

    /// Ends a drag with nothing dropped.
    pub async fn abandon(&mut self, mut press: Press, origin: Aim) {
        match press.drag.take() {
            Some(drag) => drag.cancel(self.cx).await,
            None => {
                self.drag_to(&mut press, origin).await;
                drop(self.up(press).await);
            }
        }
    }

    pub async fn up(&mut self, mut press: Press) -> Result<Release> {
        if let Some(drag) = press.drag.take() {
            return Ok(if drag.release(self.cx).await { Release::Done } else { Release::NotDropped });
        }
        let Stroke { button, count, .. } = press.stroke;
        let captor = self.captor(&press);
        if let Some(slider) = &press.slider {
            slider.slide_to(self.cx, &self.aim).await;
        }
        if press.has_moved {
            press.around = tree::lineage(&self.aim.hit).collect();
        }
        for (class, kind, clicks) in [("PointerEvent", "pointerup", 0), ("MouseEvent", "mouseup", count)] {
            let receiver = captor.as_ref().or(press.remaining());
            if let Some(receiver) = receiver.filter(|_| press.sends_mouse_events || clicks == 0) {
                self.set_buttons(button, false, clicks);
                self.cx.send(receiver, class, kind, &self.init).await;
            }
        }
        if let Some(captor) = &captor {
            self.cx.send(captor, "PointerEvent", "lostpointercapture", &self.init).await;
        }
        if let Some(slider) = &press.slider {
            slider.commit(self.cx).await;
        }
        if press.has_moved {
            return Ok(Release::Done);
        }
        if !press.is_kept.clone()? {
            return Ok(Release::Lost);
        }
        self.set_buttons(button, false, count);
        let is_aimed_at = |it: &&Element| **it == self.aim.hit || self.aim.element.dom_contains(Some(it));
        let Some(target) = press.remaining().filter(is_aimed_at) else { return Ok(Release::Removed) };
        if tree::closest(target, ":disabled:not(fieldset)").is_some() {
            return Ok(Release::Disabled);
        }
        press::on_up(self.cx, target, press.stroke, press.has_default, &self.init).await?;
        if (button, count) == (Button::Left, 2)
            && let Some(target) = press.remaining().filter(|it| self.cx.admit(it, Gesture::Point).is_ok())
        {
            self.cx.send(target, "MouseEvent", "dblclick", &self.init).await;
        }
        Ok(Release::Done)
    }

    fn captor(&self, press: &Press) -> Option<Element> {
        press.capture.captor().filter(|captor| self.cx.admit(captor, Gesture::Point).is_ok())
    }

    fn set_buttons(&self, button: Button, is_down: bool, clicks: u8) {
        let (number, bit) = match button {
            Button::Left => (0, 1),
            Button::Middle => (1, 4),
            Button::Right => (2, 2),
        };
        let (buttons, pressure) = if is_down { (bit, 0.5) } else { (0, 0.0) };
        assign(
            &self.init,
            &[
                ("button", number.into()),
                ("buttons", buttons.into()),
                ("detail", clicks.into()),
                ("pressure", pressure.into()),
            ],
        );
    }

    async fn arrive(&self, receiver: &Element, sends_mouse_events: bool) {
        self.aim.place(&self.init);
        pointer::cross_to(receiver, &self.init);
        assign(&self.init, &[("relatedTarget", JsValue::NULL), ("button", (-1).into())]);
        self.cx.send(receiver, "PointerEvent", "pointermove", &self.init).await;
        assign(&self.init, &[("button", 0.into())]);
        if sends_mouse_events {
            self.cx.send(receiver, "MouseEvent", "mousemove", &self.init).await;
        }
    }
}

impl Press {
    fn remaining(&self) -> Option<&Element> {
        self.around.iter().find(|part| refs::is_in_page(part))
    }
}

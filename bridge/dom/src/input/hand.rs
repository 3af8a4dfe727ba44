//! Sends the events of one action, and adds those of focus that the browser leaves out.

use dombridge_protocol::{Notice, NoticeKind, Result};
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::typing::commit;
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::events;
use crate::node::clock;
use crate::node::props::{Props, options};
use crate::node::refs;
use crate::node::tree;

pub const FOCUSABLE: &str = ":is(a[href],area[href],button,input,select,textarea,summary,iframe,audio[controls],\
    video[controls],[tabindex],[contenteditable]:not([contenteditable=false])):not(:disabled)";

pub struct Hand<'a, 'b> {
    pub cx: &'a mut Context<'b>,
    /// Where the page last heard that the focus is.
    announced: Option<Element>,
    admitted: Option<Element>,
}

impl<'a, 'b> Hand<'a, 'b> {
    pub fn new(cx: &'a mut Context<'b>) -> Self {
        let announced = tree::focused(&cx.document);
        Self { cx, announced, admitted: None }
    }

    /// Checks each element once, however many keys it gets.
    pub fn admit_keys(&mut self, element: &Element) -> Result<()> {
        if self.admitted.as_ref() != Some(element) {
            self.cx.admit(element, Gesture::Point)?;
            self.admitted = Some(element.clone());
        }
        Ok(())
    }

    pub fn focused(&self) -> Option<Element> {
        tree::focused(&self.cx.document)
    }

    /// False if a listener cancelled the event.
    pub async fn send(&mut self, target: &Element, class: &'static str, kind: &str, init: &JsValue) -> bool {
        let proceeds = events::fire(target, class, kind, init);
        self.settle().await;
        proceeds
    }

    /// Lets the page react.
    pub async fn settle(&mut self) {
        self.announce_focus();
        clock::microtasks().await;
        self.announce_focus();
    }

    /// Moves the focus to the element, or away from all. Says whether the browser did so, even if the page then
    /// moved it on.
    pub async fn focus(&mut self, element: Option<&Element>) -> bool {
        let previous = self.focused();
        if previous.as_ref() == element {
            return true;
        }
        commit::announce();
        match (element, &previous) {
            (Some(element), _) => element.invoke("focus", &[options(&[("preventScroll", true.into())])]),
            (None, Some(previous)) => previous.invoke("blur", &[]),
            (None, None) => JsValue::UNDEFINED,
        };
        let has_moved = self.focused() != previous;
        self.settle().await;
        has_moved
    }

    /// Tells the caller that the action went otherwise than they might think.
    pub fn differs(&mut self, message: String) {
        self.cx.notices.push(Notice { kind: NoticeKind::ValueDiffers, message });
    }

    /// A background tab, or a window without the system's focus, moves the focus without any event.
    fn announce_focus(&mut self) {
        let current = self.focused();
        let previous = std::mem::replace(&mut self.announced, current.clone());
        if previous == current || self.cx.document.has_focus().unwrap_or(true) {
            return;
        }
        let is_control = |element: &Element| refs::is_in_page(element) && tree::is(element, FOCUSABLE);
        let (previous, current) = (previous.filter(is_control), current.filter(is_control));
        for (target, other, kinds) in
            [(&previous, &current, ["blur", "focusout"]), (&current, &previous, ["focus", "focusin"])]
        {
            let init = options(&[("relatedTarget", other.clone().map_or(JsValue::NULL, Into::into))]);
            for (target, kind) in target.iter().flat_map(|target| kinds.map(|kind| (target, kind))) {
                events::fire(target, "FocusEvent", kind, &init);
            }
        }
    }
}

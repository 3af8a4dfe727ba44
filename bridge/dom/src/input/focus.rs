//! Moves the focus, and sends the events of focus that the browser leaves out.

use std::cell::RefCell;

use wasm_bindgen::JsValue;
use web_sys::Element;

use super::{commit, events};
use crate::context::Context;
use crate::node::clock;
use crate::node::props::{Props, options};
use crate::node::refs;
use crate::node::tree;

pub const FOCUSABLE: &str = ":is(a[href],area[href],button,input,select,textarea,summary,iframe,audio[controls],\
    video[controls],[tabindex],[contenteditable]:not([contenteditable=false])):not(:disabled)";

thread_local! {
    /// Where the page last heard that the focus is.
    static ANNOUNCED: RefCell<Option<Element>> = const { RefCell::new(None) };
}

impl Context<'_> {
    /// Comes before an action's first event.
    pub fn take_focus_as_announced(&self) {
        ANNOUNCED.set(self.focused());
    }

    pub fn focused(&self) -> Option<Element> {
        tree::focused(&self.document)
    }

    /// Fires an event and lets the page react. False if a listener cancelled the event.
    pub async fn send(&self, target: &Element, class: &'static str, kind: &str, init: &JsValue) -> bool {
        let proceeds = events::fire(target, class, kind, init);
        self.let_page_react().await;
        proceeds
    }

    pub async fn let_page_react(&self) {
        self.announce_focus();
        clock::microtasks().await;
        self.announce_focus();
    }

    /// Moves the focus to the element, or away from all. Says whether the browser did so, even if the page then
    /// moved it on.
    pub async fn focus(&self, element: Option<&Element>) -> bool {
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
        self.let_page_react().await;
        has_moved
    }

    /// A background tab, or a window without the system's focus, moves the focus without any event.
    fn announce_focus(&self) {
        let current = self.focused();
        let previous = ANNOUNCED.replace(current.clone());
        if previous == current || self.document.has_focus().unwrap_or(true) {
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

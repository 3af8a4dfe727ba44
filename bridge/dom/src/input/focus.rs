//! Moves the focus, and sends the events of focus that the browser leaves out.

use std::cell::RefCell;

use dombridge_policy::Scope;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::commit;
use super::events::{self, Listener};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::clock;
use crate::node::native::Native;
use crate::node::props::{Props, options};
use crate::node::refs;
use crate::node::tree;

pub const FOCUSABLE: &str = ":is(a[href],area[href],button,input,select,textarea,summary,iframe,audio[controls],\
    video[controls],[tabindex],[contenteditable]:not([contenteditable=false])):not(:disabled)";

thread_local! {
    /// The element that the page takes for focused because it was told so from here, and not by the browser.
    static ANNOUNCED: RefCell<Option<(Element, Listener)>> = const { RefCell::new(None) };
}

/// Gives the element that was announced before.
fn note_announced(element: Option<&Element>) -> Option<Element> {
    // After a visit of the user's, the browser has told the page that the focus is gone.
    let forget = |event: web_sys::Event| drop(event.is_trusted().then(|| ANNOUNCED.take()));
    let noted = element.map(|element| (element.clone(), Listener::around(element, "blur", forget)));
    ANNOUNCED.replace(noted).map(|(previous, _)| previous)
}

impl Context<'_> {
    /// Comes before an action. A page in the background has not heard where its own scripts put the focus, and
    /// an app such as JupyterLab then has no current document for its shortcuts.
    pub async fn catch_up_on_focus(&self) {
        self.caller.operates_all.set(self.permit.scope() == Scope::Document);
        let Some(focused) = self.focused().filter(|_| !self.has_system_focus()) else { return };
        if self.admit(&focused, Gesture::Point).is_ok() {
            self.let_page_react().await;
        } else {
            note_announced(Some(&focused));
        }
    }

    /// An app may move the focus some time after an action, and go on only once it has heard so. A caller that
    /// only reads, or is confined to a sandbox, sets off no event by waiting.
    pub fn follow_focus(&self) {
        if self.caller.operates_all.get() {
            self.announce_focus();
        }
    }

    /// False in a background tab, and in a window that is not the active one.
    pub fn has_system_focus(&self) -> bool {
        self.document.dom_has_focus()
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
        if self.has_system_focus() {
            return drop(ANNOUNCED.take());
        }
        let current = self.focused();
        if ANNOUNCED.with_borrow(|noted| noted.as_ref().map(|(element, _)| element) == current.as_ref()) {
            return;
        }
        let previous = note_announced(current.as_ref());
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

//! The keyboard. Each event goes to the element that has the focus at that moment.

use std::cell::Cell;
use std::rc::Rc;

use dombridge_protocol::{Code, Result};
use keyboard_types::Modifiers;
use web_sys::Element;

use super::chord::{Chord, modifier_keys};
use super::defaults::editing::{self, Edit};
use super::defaults::key;
use super::events::Listener;
use super::stand_ins::{Pickers, pose_as_focused};
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::native::Native;
use crate::node::tree;

pub struct Keyboard<'a, 'b> {
    cx: &'a mut Context<'b>,
    /// Each element is checked once, however many keys it gets.
    admitted: Option<Element>,
    /// Where the last key went down, unless the page cancelled that.
    pressed: Option<Element>,
}

impl<'b> Context<'b> {
    pub fn keyboard(&mut self) -> Keyboard<'_, 'b> {
        Keyboard { cx: self, admitted: None, pressed: None }
    }
}

impl Keyboard<'_, '_> {
    /// The whole chord: its modifiers go down, its key goes down and up, and the modifiers come up.
    pub async fn press(&mut self, chord: &Chord) -> Result<()> {
        let target = self.receiver()?;
        key::check(self.cx, &target, chord)?;
        let _posing = (!self.cx.has_system_focus()).then(|| pose_as_focused(&target));
        let pickers = Pickers::notice(&target);
        self.hold(chord.held()).await;
        let outcome = self.down(chord).await.and(self.up(chord).await);
        self.release(chord.held()).await;
        pickers.report(self.cx);
        outcome
    }

    /// Unless the page cancels it, the key does what it does in a browser.
    pub async fn down(&mut self, chord: &Chord) -> Result<()> {
        let pressed = self.receiver()?;
        let Some(target) = self.strike(chord).await else { return Ok(()) };
        self.pressed = Some(pressed);
        key::on_down(self.cx, &target, chord).await
    }

    pub async fn up(&mut self, chord: &Chord) -> Result<()> {
        let proceeds = self.send("keyup", chord).await;
        match self.pressed.take().filter(|pressed| proceeds && self.cx.focused().as_ref() == Some(pressed)) {
            Some(pressed) => key::on_up(self.cx, &pressed, chord).await,
            None => Ok(()),
        }
    }

    /// Puts the text in at the caret, with the events of its last key. No key's own default applies.
    pub async fn insert(&mut self, text: &str) -> Result<()> {
        self.edit(&Chord::ending(text), Edit::Insert(text)).await
    }

    /// One key going down and up, which makes this edit unless the page cancels it.
    pub async fn edit(&mut self, chord: &Chord, edit: Edit<'_>) -> Result<()> {
        self.receiver()?;
        if let Some(field) = self.strike(chord).await.filter(editing::takes_text) {
            editing::apply(self.cx, &field, edit).await;
        }
        self.send("keyup", chord).await;
        Ok(())
    }

    pub async fn hold(&mut self, modifiers: Modifiers) {
        for (down, _) in modifier_keys(modifiers) {
            self.send("keydown", &down).await;
        }
    }

    pub async fn release(&mut self, modifiers: Modifiers) {
        for (_, up) in modifier_keys(modifiers).into_iter().rev() {
            self.send("keyup", &up).await;
        }
    }

    /// Whether text that is typed now would go into a field or an editor.
    pub fn is_in_text(&self) -> bool {
        self.cx.focused().is_some_and(|focused| editing::takes_text(&focused))
    }

    /// The events of a key that goes down. Gives the element for its default, which follows the focus as in a
    /// browser, or `None` if the page has cancelled that.
    async fn strike(&mut self, chord: &Chord) -> Option<Element> {
        let has_keypress = (chord.is_character || chord.key == "Enter") && !chord.is_shortcut();
        let proceeds =
            self.send("keydown", chord).await && (!has_keypress || self.send_keypress(chord).await);
        proceeds.then(|| self.receiver().ok())?
    }

    /// Firefox follows a link on a scripted Enter, and then no default is left.
    async fn send_keypress(&mut self, chord: &Chord) -> bool {
        let is_followed = Rc::new(Cell::new(false));
        let link = self.cx.focused().filter(|focused| chord.key == "Enter" && tree::is(focused, ":any-link"));
        if link.as_ref().is_some_and(|link| self.cx.admit(link, Gesture::Activate).is_err()) {
            return false;
        }
        let noted = Rc::clone(&is_followed);
        let _listener = link.map(|link| Listener::around(&link, "click", move |_| noted.set(true)));
        self.send("keypress", chord).await && !is_followed.get()
    }

    /// False if the page cancelled the event, or has moved the focus out of the caller's reach.
    async fn send(&mut self, kind: &str, chord: &Chord) -> bool {
        let Ok(target) = self.receiver() else { return false };
        self.cx.send(&target, "KeyboardEvent", kind, &chord.init(kind == "keypress")).await
    }

    fn receiver(&mut self) -> Result<Element> {
        let target = self.cx.focused().or_else(|| self.cx.document.dom_document_element());
        let target = target.filter(|target| !tree::is_foreign_frame(target)).ok_or_else(|| {
            Code::NotActionable.error("the focus is in a frame of another origin; focus an element first")
        })?;
        if self.admitted.as_ref() != Some(&target) {
            self.cx.admit(&target, Gesture::Point)?;
            self.admitted = Some(target.clone());
        }
        Ok(target)
    }
}

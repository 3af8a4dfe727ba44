//! What an action sets off besides its own effect: dialogs, loads and new tabs.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;

use dombridge_messages::document::Aftermath;
use dombridge_policy::{Decision, Scope};
use dombridge_protocol::{Effect, Notice, NoticeKind, Outcome};
use wasm_bindgen::prelude::*;

use crate::glue;

/// A page could raise dialogs or open tabs in a loop.
const MAX_NOTICES: usize = 10;
const MAX_NEW_TABS: usize = 3;
const MAX_QUOTED_CHARS: usize = 1000;

/// A link is followed in a task of its own, a `javascript:` address runs in another, and that may send a form.
const TASKS_AFTER_INPUT: usize = 4;

#[derive(Default)]
pub struct Answer {
    pub accept: bool,
    pub text: Option<String>,
}

struct Action {
    client: String,
    decision: Decision,
    notices: Vec<Notice>,
    aftermath: Aftermath,
}

thread_local! {
    /// The actions in flight. What the page does is put down to the last, which is the one that ran last.
    static ACTIONS: RefCell<Vec<Rc<RefCell<Action>>>> = RefCell::default();
    static ANSWERS: RefCell<BTreeMap<String, Answer>> = RefCell::default();
}

pub fn set_answer(client: &str, answer: Answer) {
    ANSWERS.with_borrow_mut(|answers| answers.insert(client.to_owned(), answer));
}

pub fn take_answer(client: &str) -> Option<Answer> {
    ANSWERS.with_borrow_mut(|answers| answers.remove(client))
}

/// Gives the page its own functions back when the last action ends, also if that was cancelled.
pub struct InFlight(Rc<RefCell<Action>>);

impl InFlight {
    pub fn is_leaving(&self) -> bool {
        !self.0.borrow().aftermath.leaving.is_empty()
    }

    /// What has happened since this was last asked.
    pub fn take_news(&self) -> (Vec<Notice>, Aftermath) {
        let mut action = self.0.borrow_mut();
        (std::mem::take(&mut action.notices), std::mem::take(&mut action.aftermath))
    }

    fn move_to_front(&self) {
        self.leave();
        ACTIONS.with_borrow_mut(|actions| actions.push(self.0.clone()));
    }

    fn leave(&self) {
        ACTIONS.with_borrow_mut(|actions| actions.retain(|action| !Rc::ptr_eq(action, &self.0)));
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        self.leave();
        if ACTIONS.with_borrow(Vec::is_empty) {
            glue::release();
        }
    }
}

pub async fn observe(
    client: &str,
    decision: Decision,
    work: impl Future<Output = Outcome>,
) -> (Outcome, InFlight) {
    let action =
        Action { client: client.to_owned(), decision, notices: Vec::new(), aftermath: Aftermath::default() };
    let in_flight = InFlight(Rc::new(RefCell::new(action)));
    glue::intercept();
    let mut work = pin!(work);
    let outcome = poll_fn(|cx| {
        in_flight.move_to_front();
        work.as_mut().poll(cx)
    })
    .await;
    for _ in 0..if decision.effect == Effect::Input { TASKS_AFTER_INPUT } else { 1 } {
        dombridge_dom::next_task().await;
        // The report must be on its way before the page goes.
        if in_flight.is_leaving() {
            break;
        }
    }
    if !in_flight.is_leaving() {
        glue::traversal().await;
    }
    (outcome, in_flight)
}

fn with_current<T>(change: impl FnOnce(&mut Action) -> T) -> Option<T> {
    ACTIONS.with_borrow(|actions| actions.last().map(|action| change(&mut action.borrow_mut())))
}

impl Action {
    fn note(&mut self, kind: NoticeKind, message: String) {
        if self.notices.len() < MAX_NOTICES {
            self.notices.push(Notice { kind, message });
        }
    }
}

/// Returns the text with which the dialog is accepted, or `None` to dismiss it.
#[wasm_bindgen]
pub fn on_dialog(kind: &str, message: &str, default_text: String) -> Option<String> {
    with_current(|action| {
        let answer = take_answer(&action.client);
        let quoted: String = message.chars().take(MAX_QUOTED_CHARS).collect();
        let quote = if action.decision.may_read { format!(" {quoted:?}") } else { String::new() };
        let fate = match &answer {
            Some(Answer { accept: true, .. }) => "accepted",
            None if kind != "alert" => "dismissed; to accept it, call browser_dialog and act again",
            _ => "dismissed",
        };
        action.note(NoticeKind::Dialog, format!("the page's {kind}{quote} was {fate}"));
        answer.filter(|answer| answer.accept).map(|answer| answer.text.unwrap_or(default_text))
    })?
}

/// The action would leave a page that has unsaved changes. Returns whether it may.
#[wasm_bindgen]
pub fn on_unsaved_changes() -> bool {
    let decide = |action: &mut Action| {
        let is_accepted = take_answer(&action.client).is_some_and(|answer| answer.accept);
        let message = if is_accepted {
            "the page had unsaved changes, and was left as browser_dialog allowed"
        } else {
            "the page has unsaved changes, so it was not left; to drop them, call browser_dialog and act again"
        };
        action.note(NoticeKind::Dialog, message.into());
        is_accepted
    };
    with_current(decide).unwrap_or_default()
}

#[wasm_bindgen]
pub fn on_leave(frame: f64) {
    with_current(|action| action.aftermath.leaving.push(frame as i64));
}

#[wasm_bindgen]
pub fn on_aim_at_top() {
    with_current(|action| action.aftermath.aims_at_top = true);
}

/// `url` is `None` for a tab that cannot be opened by its address alone. Returns whether the tab will open.
#[wasm_bindgen]
pub fn on_new_tab(url: Option<String>, is_named_popup: bool) -> bool {
    let will_open = with_current(|action| {
        let refusal = match url {
            _ if action.decision.scope == Scope::Sandbox => "strict mode opens none",
            _ if action.aftermath.new_tabs.len() == MAX_NEW_TABS => "it has opened too many at once",
            Some(url) => {
                action.aftermath.new_tabs.push(url);
                action.aftermath.has_named_popup |= is_named_popup;
                return true;
            }
            None => "an extension can open only an http or https address, and cannot post a form to it",
        };
        action.note(NoticeKind::NewTab, format!("the page asked for a new tab and got none: {refusal}"));
        false
    });
    will_open == Some(true)
}

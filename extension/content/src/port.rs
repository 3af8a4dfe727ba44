//! This document's end of the port to the background.

use std::cell::RefCell;
use std::collections::BTreeMap;

use dombridge_dom::refs;
use dombridge_messages::document::{Question, ToBackground, Whereabouts};
use dombridge_policy::{Decision, Permit};
use dombridge_protocol::{Code, Result};
use futures_channel::oneshot;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::glue;

#[derive(Default)]
struct Port {
    /// `None` while the port is closed.
    document: Option<String>,
    last_question: u32,
    questions: BTreeMap<u32, oneshot::Sender<Result<Value>>>,
}

thread_local!(static PORT: RefCell<Port> = RefCell::default());

pub fn greet(document: String) {
    PORT.with_borrow_mut(|port| port.document = Some(document));
    send(&ToBackground::Hello { whereabouts: whereabouts(), next_ref: refs::next() });
}

pub fn close() {
    PORT.with_borrow_mut(|port| {
        port.document = None;
        port.questions.clear();
    });
}

pub fn whereabouts() -> Whereabouts {
    Whereabouts {
        document: PORT.with_borrow(|port| port.document.clone()).unwrap_or_default(),
        url: glue::address(),
    }
}

pub fn send(message: &ToBackground) {
    glue::post(&serde_json::to_string(message).unwrap_or_default());
}

pub async fn ask<T: DeserializeOwned>(question: Question) -> Result<T> {
    let gone = || Code::Stopped.error("the extension has let go of this page; open the widget again");
    let (sender, reply) = oneshot::channel();
    let id = PORT.with_borrow_mut(|port| {
        port.document.as_ref()?;
        port.last_question += 1;
        port.questions.insert(port.last_question, sender);
        Some(port.last_question)
    });
    send(&ToBackground::Ask { id: id.ok_or_else(gone)?, question });
    serde_json::from_value(reply.await.map_err(|_| gone())??).map_err(|_| gone())
}

pub fn deliver(id: u32, result: Result<Value>) {
    if let Some(asker) = PORT.with_borrow_mut(|port| port.questions.remove(&id)) {
        let _ = asker.send(result);
    }
}

/// For a decision that has come over this port.
#[expect(
    clippy::disallowed_methods,
    reason = "this is the one place that receives the background's decisions"
)]
pub fn permit(decision: Decision) -> Result<Permit> {
    Permit::from_background(decision)
}

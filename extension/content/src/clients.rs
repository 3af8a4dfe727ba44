//! One agent for each client, so that widgets and undo stay with whoever made them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use dombridge_messages::document::Question;
use dombridge_policy::{Decision, Permit};
use dombridge_protocol::catalogue::page::PageCall;
use dombridge_protocol::{Code, Outcome, Result, Spec};
use dombridge_widget::{Agent, Embedder, Gate};
use futures_util::future::LocalBoxFuture;

use crate::{glue, port};

thread_local!(static AGENTS: RefCell<BTreeMap<String, Rc<Agent>>> = RefCell::default());

/// Asks the background about each call that Python makes in this client's widgets.
struct BackgroundGate {
    client: String,
}

impl Gate for BackgroundGate {
    fn permit(&self, tool: &'static Spec) -> LocalBoxFuture<'_, Result<Permit>> {
        Box::pin(async move {
            loop {
                let url = glue::address();
                let question = Question::Permit {
                    client: self.client.clone(),
                    tool: tool.name.to_owned(),
                    url: url.clone(),
                };
                let decision = port::ask::<Decision>(question).await;
                if url == glue::address() {
                    return port::permit(decision?);
                }
            }
        })
    }
}

/// A tab has none of the services of a page that embeds dombridge.
struct Tab;

impl Embedder for Tab {
    fn serve(&self, call: PageCall) -> LocalBoxFuture<'_, Outcome> {
        Box::pin(std::future::ready(match call {
            // As outside hybrid mode, so that a page's snippet runs unchanged. It grants nothing.
            PageCall::EnableWrites(_) => Ok(serde_json::Value::Bool(true).into()),
            other => Err(Code::Unavailable.error(format!("{} is not offered over MCP", other.spec().name))),
        }))
    }
}

pub fn agent(client: &str) -> Rc<Agent> {
    let new = || Agent::new(Rc::new(BackgroundGate { client: client.to_owned() }), Rc::new(Tab));
    AGENTS.with_borrow_mut(|agents| agents.entry(client.to_owned()).or_insert_with(new).clone())
}

pub fn stop_widgets(client: Option<&str>) {
    // Stopping a widget can run the page's listeners, so the table is not borrowed meanwhile.
    for (name, agent) in AGENTS.with_borrow(Clone::clone) {
        if client.is_none_or(|client| client == name) {
            agent.stop_widgets();
        }
    }
}

//! The logic of the extension's background. It takes calls from the host, asks the authority about each, and
//! routes it. All that it knows of Firefox is [`browser::Browser`] and [`Event`].

pub mod browser;

mod context;
mod state;

mod badge;
mod changes;
mod job;
mod store;
mod view;

mod documents;
mod joining;
mod linger;
mod loads;
mod orders;
mod tabs;

mod access;
mod actions;
mod batch;
mod evaluate;
mod history;
mod navigation;
mod questions;
mod screenshot;
mod waiting;

mod host;
mod intents;
mod route;

use dombridge_messages::document::{ToBackground, ToDocument};
use dombridge_messages::view::Intent;
use serde_json::Value;

use browser::{Event, Peer, PortId, Stage, Target};
pub use context::Core;
use state::TabEvent;

impl Core {
    /// Reads the storage, and starts the host if it is to run. Events must wait for this.
    pub async fn start(&self) {
        if store::load(self).await {
            host::start(self);
        }
        changes::announce(self);
    }

    pub fn on_event(&self, event: Event) {
        match event {
            Event::PortOpened { port, peer: Peer::View } => view::opened(self, port),
            Event::PortOpened { port, peer: Peer::Document(sender) } => {
                self.state(|state| state.documents.expect(port, sender));
            }
            Event::PortClosed { port, is_host_missing } if host::owns(self, port) => {
                host::lost(self, is_host_missing);
            }
            Event::PortClosed { port, .. } => {
                view::closed(self, port);
                documents::port_closed(self, port);
            }
            Event::TabClosed(tab) => {
                documents::tab_closed(self, tab);
                self.state(|state| state.trackers.publish(tab, &TabEvent::Closed));
            }
            Event::Load(event) => {
                let target @ Target { tab, .. } = event.target;
                if event.stage == Stage::Committed {
                    documents::replaced(self, target, event.firefox_id.as_deref());
                }
                self.state(|state| state.trackers.publish(tab, &TabEvent::Load(event)));
            }
        }
    }

    pub fn on_message(&self, port: PortId, json: &str) {
        let handled = if host::owns(self, port) {
            host::receive(self, json)
        } else {
            self.on_document_message(port, json)
        };
        if let Err(cause) = handled {
            self.browser().warn(&format!("dropped a malformed message: {cause}"));
        }
    }

    /// Only a view may get here. The error is a sentence for the user.
    pub async fn on_intent(&self, intent: Intent) -> Result<Value, String> {
        intents::carry_out(self, intent).await
    }

    fn on_document_message(&self, port: PortId, json: &str) -> serde_json::Result<()> {
        match serde_json::from_str(json)? {
            ToBackground::Hello { whereabouts, next_ref } => {
                documents::greeted(self, port, whereabouts, next_ref)
            }
            ToBackground::Report { id, report } => {
                self.state(|state| state.documents.deliver(port, id, report))
            }
            ToBackground::Ask { id, question } => self.spawn(async move |core| {
                let result = questions::answer(&core, port, question).await;
                core.post(port, &ToDocument::Reply { id, result });
            }),
        }
        Ok(())
    }
}

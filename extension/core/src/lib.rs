//! The logic of the extension's background. It takes calls from the host, asks the authority about each, and
//! routes it. All that it knows of Firefox is [`browser::Browser`] and [`Event`].

pub mod browser;
pub mod sightings;

mod context;
mod secrets;
mod state;

mod badge;
mod changes;
mod coverage;
mod job;
mod lease;
mod recording;
mod store;
mod tokens;
mod view;

mod documents;
mod health;
mod joining;
mod leaving;
mod linger;
mod loads;
mod orders;
mod tabs;

mod access;
mod actions;
mod batch;
mod evaluate;
mod history;
mod inspection;
mod navigation;
mod page_tools;
mod questions;
mod screenshot;
mod waiting;

mod host;
mod intents;
mod route;

use dombridge_messages::document::{ToBackground, ToDocument};
use dombridge_messages::view::Intent;
use serde_json::Value;

use browser::{Event, LoadEvent, Peer, PortId, Stage, Target};
pub use context::Core;
use sightings::{Sighting, Whence};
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
                self.state(|state| state.records.remove(&tab));
                documents::tab_closed(self, tab);
                self.state(|state| {
                    state.last_loads.remove(&tab);
                    state.landmarks.remove(&tab);
                    state.trackers.publish(tab, &TabEvent::Closed);
                });
            }
            Event::Load(event) => {
                let target @ Target { tab, .. } = event.target;
                if event.stage == Stage::Committed {
                    documents::replaced(self, target, event.firefox_id.as_deref());
                }
                tabs::note_load(self, &event);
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

    /// A server wants a user name and a password, for the document of `target` if there is a `url`. Returns whether
    /// to give the request up, because a call has caused it and Firefox's prompt would take the user's focus.
    pub fn on_challenge(&self, target: Target, url: Option<String>) -> bool {
        let is_claimed = self.state(|state| state.trackers.claimed.contains(&target.tab));
        if let Some(url) = url.filter(|_| is_claimed) {
            self.on_event(Event::Load(LoadEvent {
                target,
                stage: Stage::WantsSignIn,
                url,
                firefox_id: None,
            }));
        }
        is_claimed
    }

    /// Returns whether it was wanted, which is so only where a client has INSPECT.
    pub fn on_sighting(&self, tab: i32, sighting: Sighting) -> bool {
        self.state(|state| recording::note(state, tab, sighting))
    }

    /// Whether a document that is about to load is to get WebMCP.
    pub fn is_covered(&self, tab: i32, whence: &Whence) -> bool {
        self.state(|state| coverage::is_covered(state, tab, whence))
    }

    /// Only a view may get here. The error is a sentence for the user.
    pub async fn on_intent(&self, intent: Intent) -> Result<Value, String> {
        intents::carry_out(self, intent).await
    }

    fn on_document_message(&self, port: PortId, json: &str) -> serde_json::Result<()> {
        // A port that we have closed can have had messages on their way.
        if !self.state(|state| state.documents.knows(port)) {
            return Ok(());
        }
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

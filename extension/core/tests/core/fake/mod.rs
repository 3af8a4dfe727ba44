//! A Firefox in which nothing happens by itself. All that is in flight waits in a [`Lane`], and a test says which
//! lane moves next. The clock moves only when told.

mod api;
mod content;
mod requests;
mod tabs;

use std::collections::{BTreeMap, VecDeque};

pub use api::FakeBrowser;
pub use content::Act;
use dombridge_core::browser::{Badge, Event, PortId, Target, Traffic};
use dombridge_core::sightings::Reach;
use dombridge_messages::view::Intent;
use dombridge_protocol::Outcome;
use dombridge_protocol::native::{Clients, ToExtension};
use futures_channel::{mpsc, oneshot};
use serde_json::{Map, Value};
pub use tabs::{FakeTab, Response};

/// Steps in one lane keep their order. Those in different lanes may come in any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// Firefox's main process: it carries out API calls, and sends events.
    Parent,
    FromHost,
    ToDocument(PortId),
    FromDocument(PortId),
    /// What a document does in a later task.
    Page(PortId),
    Network(i32),
    User,
}

pub enum Step {
    Do(Box<dyn FnOnce(&mut Firefox)>),
    Tell(Event),
    Say(PortId, String),
    Intend(Intent),
    /// A server wants a password. Unless the core gives the request up, Firefox prompts.
    Challenge(Target, String),
    All(Vec<Step>),
}

#[derive(Default)]
pub struct Firefox {
    pub now: f64,
    pub lanes: BTreeMap<Lane, VecDeque<Step>>,
    pub tabs: BTreeMap<i32, FakeTab>,
    pub active_tab: i32,
    /// An address that is not in here gives a plain page.
    pub web: BTreeMap<String, Response>,
    /// What the next snapshots answer, in place of the usual outline.
    pub outlines: VecDeque<String>,
    pub storage: Map<String, Value>,
    pub managed: Value,
    pub badge: Option<Badge>,
    pub held: &'static [&'static str],
    /// All that was done to a page or a tab, in order.
    pub acts: Vec<Act>,
    /// The subject of each act that was asked of Firefox or a page, whether or not that has come to it yet.
    pub asked: Vec<String>,
    /// The popups that have been cut off from their openers.
    pub unlinked: Vec<i32>,
    pub reach: Reach,
    pub injections: usize,
    pub host: Option<PortId>,
    /// The config's tokens, each its own fingerprint.
    pub clients: Clients,
    pub follows_tokens: bool,
    pub host_starts: usize,
    /// What the host has been told, by the call's id.
    pub answers: BTreeMap<u64, Outcome>,
    /// The last message to the view.
    pub overview: Value,
    /// Who listens to the requests of which tab.
    pub traffic: Vec<(i32, mpsc::UnboundedSender<Traffic>)>,
    /// What is to happen at a later time.
    pub agenda: Vec<(f64, Step)>,
    timers: Vec<(f64, oneshot::Sender<()>)>,
    last_number: u32,
}

/// The popup, which is always open.
pub const VIEW: PortId = 0;

impl Firefox {
    pub fn queue(&mut self, lane: Lane, step: Step) {
        self.lanes.entry(lane).or_default().push_back(step);
    }

    pub fn later(&mut self, lane: Lane, work: impl FnOnce(&mut Self) + 'static) {
        self.queue(lane, Step::Do(Box::new(work)));
    }

    pub fn next_step(&mut self, lane: Lane) -> Step {
        let step = self.lanes.get_mut(&lane).and_then(VecDeque::pop_front).unwrap();
        self.lanes.retain(|_, steps| !steps.is_empty());
        step
    }

    /// Moves the clock to the first timer and fires it, unless that is past `limit`.
    pub fn fire_timer(&mut self, limit: f64) -> bool {
        self.timers.retain(|(_, timer)| !timer.is_canceled());
        self.timers.sort_by(|(one, _), (other, _)| one.total_cmp(other));
        if self.keep_agenda(self.timers.first().map_or(limit, |(due, _)| due.min(limit))) {
            return true;
        }
        if self.timers.first().is_none_or(|(due, _)| *due > limit) {
            return false;
        }
        let (due, timer) = self.timers.remove(0);
        self.now = self.now.max(due);
        timer.send(()).is_ok()
    }

    pub fn host_says(&mut self, message: &ToExtension) {
        if let Some(port) = self.host {
            self.queue(Lane::FromHost, Step::Say(port, serde_json::to_string(message).unwrap()));
        }
    }

    /// Gives the client a new token, or takes its token away.
    pub fn set_token(&mut self, client: &str, exists: bool) {
        if self.clients.fingerprints.remove(client).is_some() {
            self.clients.ever_revoked.insert(client.to_owned());
        }
        if exists {
            let token = format!("token-{}", self.new_number());
            self.clients.fingerprints.insert(client.to_owned(), token);
        }
        self.tell_tokens();
    }

    pub fn default_token(&self) -> String {
        self.clients.fingerprints.get("default").cloned().unwrap_or_default()
    }

    fn tell_tokens(&mut self) {
        if self.follows_tokens {
            self.host_says(&ToExtension::Tokens {
                token: self.default_token(),
                clients: self.clients.clone(),
            });
        }
    }

    /// What is left once Firefox has closed.
    pub fn closed(&self) -> Self {
        let Self { storage, managed, clients, last_number, .. } = self;
        Self {
            storage: storage.clone(),
            managed: managed.clone(),
            clients: clients.clone(),
            last_number: *last_number,
            ..Self::default()
        }
    }

    pub fn end_host(&mut self) {
        if let Some(port) = self.host.take() {
            self.queue(Lane::FromHost, Step::Tell(Event::PortClosed { port, is_host_missing: false }));
        }
    }

    fn new_number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }
}

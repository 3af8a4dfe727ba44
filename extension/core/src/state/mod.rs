//! All that the core remembers. It is plain data, which cannot reach the browser.

mod documents;
pub mod records;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use dombridge_authority::audit::Log;
use dombridge_authority::{Authority, Pass, Place, Rule};
use dombridge_messages::view::{HostStatus, Unread};
use dombridge_protocol::Error;
use futures_channel::{mpsc, oneshot};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::browser::{Badge, LoadEvent, PortId, Target};
pub use documents::{Document, Documents};

#[derive(Default)]
pub struct State {
    pub authority: Authority,
    pub host: Host,
    pub jobs: BTreeMap<u64, RunningJob>,
    /// Those that have not been revoked.
    pub leases: BTreeMap<u64, Basis>,
    pub documents: Documents,
    pub injections: BTreeMap<Target, Injection>,
    pub trackers: Trackers,
    /// By tab.
    pub last_loads: BTreeMap<i32, LastLoad>,
    /// By tab and client: hashes of the landmarks in the last outline that a batch has given.
    pub landmarks: BTreeMap<i32, BTreeMap<String, Vec<u64>>>,
    pub store: Store,
    pub inspectors: Inspectors,
    /// By tab.
    pub records: BTreeMap<i32, records::Record>,
    pub views: BTreeSet<PortId>,
    pub badge: Option<Badge>,
    /// The match patterns of the documents whose loads wait for the core.
    pub held: &'static [&'static str],
    /// Dropped at the next change.
    pub change_waiters: Vec<oneshot::Sender<()>>,
    last_number: u64,
}

impl State {
    pub fn new_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}

/// Dropping one of its senders calls off what that stands for.
#[derive(Default)]
pub struct Host {
    pub status: HostStatus,
    pub port: Option<PortId>,
    pub listening_since: Option<f64>,
    pub failure: Option<String>,
    pub retries: usize,
    pub next_try: Option<oneshot::Sender<()>>,
    pub chunks: String,
    pub calls: BTreeMap<u64, oneshot::Sender<()>>,
}

/// What gave INSPECT at the last change of access.
#[derive(Default, PartialEq, Eq)]
pub struct Inspectors {
    /// The tab of each, by its id.
    pub grants: BTreeMap<String, i32>,
    pub rules: Vec<Rule>,
}

/// The access that a lease rests on.
pub struct Basis {
    pub client: String,
    pub pass: Rc<Pass>,
    pub place: Place,
}

pub struct RunningJob {
    pub client: String,
    pub pass: Option<Rc<Pass>>,
    pub stop: Option<oneshot::Sender<Error>>,
}

impl RunningJob {
    pub fn end(&mut self, why: Error) {
        if let Some(stop) = self.stop.take() {
            let _ = stop.send(why);
        }
    }
}

/// A content script on its way into a frame. Dropping this has the waiters look again.
pub struct Injection {
    pub number: u64,
    pub waiters: Vec<oneshot::Sender<Error>>,
}

/// What a tab last showed that was not blank.
#[derive(Clone)]
pub struct LastLoad {
    pub url: String,
    /// `None` if it is not known, or a load has failed since.
    pub firefox_id: Option<String>,
}

#[derive(Clone)]
pub enum TabEvent {
    Load(LoadEvent),
    Closed,
}

type Tracker = (Option<i32>, mpsc::UnboundedSender<(i32, TabEvent)>);

#[derive(Default)]
pub struct Trackers {
    all: Vec<Tracker>,
    /// The tabs whose loads are a call's doing, once for each such call.
    pub claimed: Vec<i32>,
}

impl Trackers {
    /// Without a tab, gives the events of all.
    pub fn subscribe(&mut self, tab: Option<i32>) -> mpsc::UnboundedReceiver<(i32, TabEvent)> {
        let (sender, events) = mpsc::unbounded();
        self.all.retain(|(_, tracker)| !tracker.is_closed());
        self.all.push((tab, sender));
        events
    }

    pub fn publish(&mut self, tab: i32, event: &TabEvent) {
        self.all.retain(|(only, tracker)| {
            only.is_some_and(|only| only != tab) || tracker.unbounded_send((tab, event.clone())).is_ok()
        });
    }
}

#[derive(Default)]
pub struct Store {
    pub log: Log,
    pub log_is_due: bool,
    pub unread: Vec<SetAside>,
    /// Of the tokens that the rules were given to, by client. `None` before a host has told any.
    pub fingerprints: Option<BTreeMap<String, String>>,
    /// Set while the storage may hold something that has been neither read nor set aside.
    pub is_frozen: bool,
    /// What is wrong with the storage, for the user.
    pub problem: Option<String>,
}

/// It is kept until the user discards it.
#[derive(Serialize, Deserialize)]
pub struct SetAside {
    #[serde(flatten)]
    pub about: Unread,
    pub value: Value,
}

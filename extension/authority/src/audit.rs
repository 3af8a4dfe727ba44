//! Who did what, where, and on whose leave. An entry has no field for arguments, results or page content.

use std::collections::VecDeque;

use dombridge_protocol::Code;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{AccessRequest, Place, Subject, Terms};

/// Calls and decisions each get this many, so that a flood of calls cannot push out who was allowed what.
pub const CAPACITY: usize = 1000;

/// Of the stored log, and of its export.
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "AuditEvent"))]
pub enum Event {
    #[serde(rename = "call.done")]
    CallDone,
    #[serde(rename = "call.failed")]
    CallFailed,
    #[serde(rename = "call.denied")]
    CallDenied,
    #[serde(rename = "grant.requested")]
    Requested,
    #[serde(rename = "grant.approved")]
    Approved,
    #[serde(rename = "grant.denied")]
    Denied,
    #[serde(rename = "grant.revoked")]
    Revoked,
    #[serde(rename = "everything.revoked")]
    RevokedEverything,
    #[serde(rename = "rules.changed")]
    RulesChanged,
    #[serde(rename = "host.started")]
    HostStarted,
    #[serde(rename = "host.stopped")]
    HostStopped,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "AuditEntry"))]
pub struct Entry {
    pub id: u64,
    /// ISO 8601.
    pub at: String,
    pub event: Event,
    #[serde(flatten)]
    pub details: Details,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab_id: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// Python in one of the client's widgets made the call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub widget: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub error: Option<Code>,
    /// The ids of the grants and rules concerned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grants: Vec<String>,
    #[serde(flatten)]
    pub terms: Option<Terms>,
}

impl Details {
    pub fn of(client: &str) -> Self {
        Self { client_id: Some(client.to_owned()), ..Self::default() }
    }

    pub fn set_place(&mut self, place: &Place) {
        self.tab_id = Some(place.tab);
        self.origin = (!place.is_private).then(|| place.address.site());
    }

    pub fn of_request(AccessRequest { id, ask, .. }: &AccessRequest, terms: &Terms) -> Self {
        let mut details =
            Self { grants: vec![id.clone()], terms: Some(terms.clone()), ..Self::of(&ask.client) };
        match &ask.subject {
            Subject::Access(place) => details.set_place(place),
            Subject::NewTab { address, .. } => details.origin = Some(address.site()),
        }
        details
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    last_id: u64,
    calls: VecDeque<Entry>,
    decisions: VecDeque<Entry>,
}

impl Log {
    /// The stored form. One string costs Firefox far less to store than thousands of objects.
    pub fn write(&self) -> String {
        serde_json::to_string(&Versioned { version: VERSION, content: self }).unwrap_or_default()
    }

    /// The error is a sentence for the user.
    pub fn read(text: &str) -> Result<Self, String> {
        let damaged = |cause| format!("It is damaged: {cause}.");
        let Versioned { version, content } =
            serde_json::from_str::<Versioned<Value>>(text).map_err(damaged)?;
        if version != VERSION {
            return Err(format!("It has format version {version}, and this dombridge reads {VERSION}."));
        }
        Self::deserialize(content).map_err(damaged)
    }

    pub fn export(&self) -> Value {
        json!({ "version": VERSION, "events": self.entries(None) })
    }

    pub fn record(&mut self, at: String, event: Event, details: Details) {
        let is_call = matches!(event, Event::CallDone | Event::CallFailed | Event::CallDenied);
        let entries = if is_call { &mut self.calls } else { &mut self.decisions };
        if entries.len() >= CAPACITY {
            entries.pop_front();
        }
        self.last_id += 1;
        entries.push_back(Entry { id: self.last_id, at, event, details });
    }

    /// Newest first. With a `client`, only its own entries.
    pub fn entries(&self, client: Option<&str>) -> Vec<&Entry> {
        let is_visible = |entry: &&Entry| client.is_none() || entry.details.client_id.as_deref() == client;
        let mut entries: Vec<_> = self.calls.iter().chain(&self.decisions).filter(is_visible).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.id));
        entries
    }

    pub fn clear(&mut self) {
        self.calls.clear();
        self.decisions.clear();
    }
}

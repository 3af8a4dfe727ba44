//! Firefox's events, as the core takes them. Where Firefox tells why only in a message, it is read here.

use dombridge_core::browser::{Event, LoadEvent, Peer, PortId, Sender, Stage, Target};
use serde::Deserialize;

/// Firefox's error codes that do not mean failure: the load went on in another process, gave way to another,
/// became a download, had no content, or is an image.
const HARMLESS: [&str; 4] = ["2152398850", "2152398851", "2153578529", "2147500036"];

const REASONS: [(&str, &str); 7] = [
    ("2152398861", "the connection was refused"),
    ("2152398862", "the connection timed out"),
    ("2152398867", "Firefox does not connect to that port"),
    ("2152398868", "the connection was reset"),
    ("2152398878", "the host was not found"),
    ("2152398879", "it redirects in a loop"),
    ("2152398920", "the proxy refused the connection"),
];

/// What the listeners pass on.
#[derive(Deserialize)]
#[serde(rename_all_fields = "camelCase")]
pub enum Heard {
    ViewConnected {
        port: PortId,
    },
    DocumentConnected {
        port: PortId,
        tab_id: i32,
        frame_id: i64,
        incognito: bool,
        document_id: Option<String>,
    },
    Disconnected {
        port: PortId,
        error: Option<String>,
    },
    TabRemoved(i32),
    Navigation {
        on: Listener,
        tab_id: i32,
        frame_id: i64,
        url: String,
        document_id: Option<String>,
        error: Option<String>,
    },
}

/// The events of `webNavigation`.
#[derive(Deserialize)]
pub enum Listener {
    BeforeNavigate,
    Committed,
    DomContentLoaded,
    Completed,
    ErrorOccurred,
    ReferenceFragmentUpdated,
    HistoryStateUpdated,
}

impl From<Heard> for Event {
    fn from(heard: Heard) -> Self {
        match heard {
            Heard::ViewConnected { port } => Self::PortOpened { port, peer: Peer::View },
            Heard::DocumentConnected { port, tab_id, frame_id, incognito, document_id } => {
                let target = Target { tab: tab_id, frame: frame_id };
                let sender = Sender { target, is_private: incognito, firefox_id: document_id };
                Self::PortOpened { port, peer: Peer::Document(sender) }
            }
            Heard::Disconnected { port, error } => {
                let is_host_missing = error.is_some_and(|error| error.contains("No such native application"));
                Self::PortClosed { port, is_host_missing }
            }
            Heard::TabRemoved(tab) => Self::TabClosed(tab),
            Heard::Navigation { on, tab_id, frame_id, url, document_id, error } => {
                let target = Target { tab: tab_id, frame: frame_id };
                Self::Load(LoadEvent { target, stage: stage(on, error), url, firefox_id: document_id })
            }
        }
    }
}

fn stage(listener: Listener, error: Option<String>) -> Stage {
    match listener {
        Listener::BeforeNavigate => Stage::Started,
        Listener::Committed => Stage::Committed,
        Listener::DomContentLoaded => Stage::Parsed,
        Listener::Completed => Stage::Completed,
        Listener::ReferenceFragmentUpdated => Stage::Jumped,
        Listener::HistoryStateUpdated => Stage::Rewritten,
        Listener::ErrorOccurred => {
            match error.filter(|error| !HARMLESS.iter().any(|code| error.ends_with(code))) {
                None => Stage::BrokeOff,
                Some(error) => {
                    let known = REASONS.iter().find(|(code, _)| error.ends_with(code));
                    Stage::Failed { reason: known.map_or(error, |(_, reason)| (*reason).to_owned()) }
                }
            }
        }
    }
}

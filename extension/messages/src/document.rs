//! Messages between the extension's background and a content script, over a port that the page cannot reach.

use dombridge_policy::Decision;
use dombridge_protocol::{Call, Locator, Outcome, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The document for which a decision was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Whereabouts {
    /// New for each document, and each time that one comes back from the back-forward cache.
    pub document: String,
    /// Without the fragment.
    pub url: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToDocument {
    Order(Box<Order>),
    Cancel {
        id: u32,
    },
    /// Has an order that lingers report again, once the page is at rest or at `until`. The report's value says
    /// whether the page has sent a request since the last one.
    Rest {
        id: u32,
        quiet: Quiet,
        until: f64,
    },
    /// Answers an [`ToBackground::Ask`].
    Reply {
        id: u32,
        result: Result<Value>,
    },
    /// Of this client, or of all.
    StopWidgets {
        client: Option<String>,
    },
}

/// A call that the background has cleared. Times are in milliseconds since the Unix epoch.
#[derive(Debug, Serialize, Deserialize)]
pub struct Order {
    pub id: u32,
    pub client: String,
    pub task: Task,
    pub decision: Decision,
    pub whereabouts: Whereabouts,
    /// A busy page may read the order late, with its cancellation still queued behind it. After this time the
    /// order is handed back to be decided again.
    pub fresh_until: f64,
    pub deadline: f64,
    /// Lower numbers belong to the refs of other documents.
    pub first_ref: u64,
    /// After its report it goes on watching the page, until it is cancelled.
    pub lingers: bool,
    /// The order that has lingered until this one, and is cancelled with its start.
    pub relieves: Option<u32>,
}

/// For how long a page must not have changed to be at rest. Its short timers must have run in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quiet {
    /// Not at all, unless it has work in hand.
    Needless,
    SinceChange,
    /// Also if it has not changed yet.
    FromNow,
}

impl Quiet {
    pub const MILLISECONDS: f64 = 80.0;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    Tool(#[serde(with = "as_request")] Call),
    /// Sets the answer to the next dialog that an action raises.
    SetDialog {
        accept: bool,
        text: Option<String>,
    },
    /// Uses that answer up, and gives whether it was to accept.
    TakeDialogAnswer,
    /// The whole outline of a frame, for the page around it.
    Outline(FrameUse),
    /// Gives the [`Area`] that a screenshot is to show.
    Measure {
        selector: Option<Locator>,
        full_page: bool,
    },
    /// Does nothing, and so proves that the decision was made for the right document.
    Confirm,
}

/// What a page wants the outline of a frame for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrameUse {
    Snapshot {
        include_links: bool,
    },
    /// To learn whether a locator matches there. The client gets none of it, so it spends no grant and is not logged.
    Probe,
}

mod as_request {
    use dombridge_protocol::{Call, Request};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<S: Serializer>(call: &Call, serializer: S) -> Result<S::Ok, S::Error> {
        call.clone().into_request().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Call, D::Error> {
        Call::parse(Request::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// In CSS pixels from the page's top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToBackground {
    Hello { whereabouts: Whereabouts, next_ref: u64 },
    Report { id: u32, report: Report },
    Ask { id: u32, question: Question },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    Done {
        outcome: Outcome,
        aftermath: Aftermath,
        next_ref: u64,
    },
    /// Nothing was done: the address has changed since the decision, or the order came late.
    Stale {
        url: String,
    },
    /// The order was given up before its report, and takes no further step.
    Cancelled,
    /// Nothing was done: the keyboard focus is in this frame, which has another origin.
    Elsewhere {
        frame: i64,
    },
}

/// What an action set off that only the background can see through.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Aftermath {
    /// The frames that are about to load another document. The top one is 0.
    pub leaving: Vec<i64>,
    /// A frame of another origin tried to load a page in the whole tab, which Firefox may have blocked.
    pub aims_at_top: bool,
    /// What the page tried to open in new tabs.
    pub new_tabs: Vec<String>,
    /// A script has named one of them, and so means to work with it.
    pub has_named_popup: bool,
    /// An order that lingers has seen no sign of further work, and so need not be asked.
    pub is_at_rest: bool,
}

impl Aftermath {
    /// Whether there is no load or tab to wait for.
    pub fn is_empty(&self) -> bool {
        self.leaving.is_empty() && self.new_tabs.is_empty() && !self.aims_at_top
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Question {
    /// Python in one of the client's widgets calls a tool. The reply is a [`Decision`].
    Permit { client: String, tool: String, url: String },
    /// A snapshot or a locator has come to a frame of another origin. The reply is a [`FrameView`].
    Frame { client: String, frame: i64, usage: FrameUse },
    /// The reply is empty, and comes after every cancellation that has been sent so far.
    Echo,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FrameView {
    Outline(String),
    Withheld { origin: Option<String> },
}

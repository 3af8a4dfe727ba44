//! Follows a load in a tab to its end.

use std::cell::RefCell;

use dombridge_protocol::catalogue::browser::TabStatus;
use dombridge_protocol::{Code, Error, Result};
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_util::StreamExt;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use serde::Deserialize;

use crate::call::Call;
use crate::links::Target;
use crate::tabs::FirefoxTab;
use crate::{firefox, tabs};

/// `beforeunload` also comes where no load follows, as when the user chooses to stay.
const START_PATIENCE_MS: f64 = 3000.0;
/// An image or a frame that never ends does not make the page useless.
const SUBRESOURCE_PATIENCE_MS: f64 = 10_000.0;
/// How long a load that broke off gets to go on in another process. For a frame there is no other sign.
const TOP_QUIET_MS: f64 = 100.0;
const FRAME_QUIET_MS: f64 = 1000.0;
const ERROR_PAGE_PATIENCE_MS: f64 = 2000.0;
const ANSWER_MARGIN_MS: f64 = 500.0;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Stage {
    Started,
    Committed,
    Parsed,
    Completed,
    Failed,
    /// To a fragment of the same document.
    Jumped,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub stage: Stage,
    tab_id: i32,
    frame_id: i64,
    url: String,
    pub document_id: Option<String>,
    error: Option<String>,
}

impl Event {
    pub fn target(&self) -> Target {
        Target { tab: self.tab_id, frame: self.frame_id }
    }
}

/// A watcher without a tab gets the events of all.
type Watcher = (Option<i32>, UnboundedSender<Event>);

thread_local!(static WATCHERS: RefCell<Vec<Watcher>> = RefCell::default());

pub fn publish(event: &Event) {
    WATCHERS.with_borrow_mut(|watchers| {
        watchers.retain(|(tab, watcher)| {
            tab.is_some_and(|tab| tab != event.tab_id) || watcher.unbounded_send(event.clone()).is_ok()
        });
    });
}

pub fn forget_tab(tab: i32) {
    WATCHERS.with_borrow_mut(|watchers| watchers.retain(|(watched, _)| *watched != Some(tab)));
}

/// How far a load got.
#[derive(Default)]
pub struct Load {
    /// `None` if none started.
    frame: Option<i64>,
    /// `None` if the old document stayed.
    pub url: Option<String>,
    pub is_unfinished: bool,
}

impl Load {
    pub fn describe(&self) -> Option<String> {
        let what = if self.frame? == 0 { "the tab" } else { "a frame" };
        Some(match &self.url {
            Some(url) if self.is_unfinished => {
                format!("{what} went to {url}, parts of which are still loading")
            }
            Some(url) => format!("{what} went to {url}"),
            None => format!("{what} kept its page: the load was a download or had no content"),
        })
    }
}

/// Collects a tab's events. Make it before whatever may start the load.
pub struct Watch {
    tab: i32,
    events: UnboundedReceiver<Event>,
}

impl Watch {
    pub fn new(tab: i32) -> Self {
        Self { tab, events: subscribe(Some(tab)) }
    }

    /// For a tab whose id is not known until it has begun to load.
    pub async fn of_new_tab(create: impl Future<Output = Result<i32>>) -> Result<Self> {
        let mut early = subscribe(None);
        let watch = Self::new(create.await?);
        early.close();
        let missed: Vec<_> =
            early.filter(|event| std::future::ready(event.tab_id == watch.tab)).collect().await;
        WATCHERS.with_borrow(|watchers| {
            let own = watchers.iter().filter(|(_, watcher)| watcher.is_connected_to(&watch.events));
            own.for_each(|(_, watcher)| {
                missed.iter().for_each(|event| drop(watcher.unbounded_send(event.clone())))
            });
        });
        Ok(watch)
    }

    pub fn tab(&self) -> i32 {
        self.tab
    }

    /// Follows the first load that starts in the top frame or one of `frames`.
    pub async fn follow(&mut self, frames: &[i64], call: &Call) -> Result<Load> {
        let latest = call.deadline - ANSWER_MARGIN_MS;
        let (mut load, mut broke_off) = (Load::default(), false);
        let mut patience = Date::now() + START_PATIENCE_MS;
        loop {
            let Some(event) = firefox::until(patience.min(latest), self.events.next()).await else {
                if Date::now() < latest && (broke_off || load.frame.is_none()) && self.is_busy(&load).await? {
                    patience = Date::now() + TOP_QUIET_MS;
                    continue;
                }
                load.is_unfinished = !broke_off && load.frame.is_some();
                return if load.is_unfinished && load.url.is_none() { Err(too_slow()) } else { Ok(load) };
            };
            let event = event.ok_or_else(|| tabs::missing(self.tab))?;
            let is_candidate = event.frame_id == 0 || frames.contains(&event.frame_id);
            // A new tab starts with a blank page of its own.
            if !load.frame.map_or(is_candidate, |frame| frame == event.frame_id) || event.url == "about:blank"
            {
                continue;
            }
            match (event.stage, load.frame) {
                (Stage::Started | Stage::Committed, _) => {
                    (load.frame, broke_off, patience) = (Some(event.frame_id), false, latest);
                    if event.stage == Stage::Committed {
                        load.url = Some(event.url);
                    }
                }
                (Stage::Jumped, None) if frames.is_empty() => {
                    return Ok(Load { frame: Some(0), url: Some(event.url), is_unfinished: false });
                }
                (Stage::Parsed, Some(_)) if load.url.is_some() => {
                    patience = Date::now() + SUBRESOURCE_PATIENCE_MS
                }
                (Stage::Completed, Some(_)) if load.url.is_some() => return Ok(load),
                (Stage::Completed | Stage::Failed, Some(frame)) => {
                    if let Some(error) = failure(&event) {
                        if frame == 0 {
                            let patience = latest.min(Date::now() + ERROR_PAGE_PATIENCE_MS);
                            firefox::until(patience, self.comes_to(&event.url)).await;
                        }
                        return Err(error);
                    }
                    broke_off = true;
                    patience = Date::now() + if frame == 0 { TOP_QUIET_MS } else { FRAME_QUIET_MS };
                }
                _ => {}
            }
        }
    }

    /// Firefox tells of a failure before it shows its error page, and on the way there the tab can be blank.
    async fn comes_to(&self, url: &str) {
        let is_there = |tab: FirefoxTab| tab.url == url && tab.summary().status != TabStatus::Loading;
        while tabs::get(self.tab).await.is_ok_and(|tab| !is_there(tab)) {
            TimeoutFuture::new(20).await;
        }
    }

    async fn is_busy(&self, load: &Load) -> Result<bool> {
        Ok(load.frame.is_none_or(|frame| frame == 0)
            && tabs::get(self.tab).await?.summary().status == TabStatus::Loading)
    }
}

fn subscribe(tab: Option<i32>) -> UnboundedReceiver<Event> {
    let (sender, events) = unbounded();
    WATCHERS.with_borrow_mut(|watchers| {
        watchers.retain(|(_, watcher)| !watcher.is_closed());
        watchers.push((tab, sender));
    });
    events
}

fn failure(event: &Event) -> Option<Error> {
    let error = event.error.as_ref().filter(|error| !HARMLESS.iter().any(|code| error.ends_with(code)))?;
    let reason =
        REASONS.iter().find(|(code, _)| error.ends_with(code)).map_or(error.as_str(), |(_, reason)| reason);
    Some(
        Code::Unavailable
            .error(format!("{} failed to load: {reason}; check the address and the server", event.url)),
    )
}

fn too_slow() -> Error {
    Code::Timeout.error("the load has started, but the server has not answered; check browser_tabs later")
}

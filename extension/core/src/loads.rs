//! Follows a load in a tab to its end.

use dombridge_protocol::catalogue::browser::{Tab, TabStatus};
use dombridge_protocol::{Code, Error, Result};
use futures_channel::mpsc::UnboundedReceiver;
use futures_util::StreamExt;

use crate::browser::{LoadEvent, Stage};
use crate::context::Core;
use crate::state::TabEvent;
use crate::tabs;

/// `beforeunload` also comes where no load follows, as when the user chooses to stay.
const START_PATIENCE_MS: f64 = 3000.0;
/// An image or a frame that never ends does not make the page useless.
const SUBRESOURCE_PATIENCE_MS: f64 = 10_000.0;
/// How long a load that broke off gets to go on in another process. For a frame there is no other sign.
const TOP_QUIET_MS: f64 = 100.0;
const FRAME_QUIET_MS: f64 = 1000.0;
const ERROR_PAGE_PATIENCE_MS: f64 = 2000.0;
const ANSWER_MARGIN_MS: f64 = 500.0;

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
pub struct LoadTracker<'a> {
    core: &'a Core,
    pub tab: i32,
    events: UnboundedReceiver<(i32, TabEvent)>,
    claims: bool,
}

impl<'a> LoadTracker<'a> {
    pub fn new(core: &'a Core, tab: i32) -> Self {
        Self { core, tab, events: core.state(|state| state.trackers.subscribe(Some(tab))), claims: false }
    }

    /// For a tab whose id is not known until it has begun to load.
    pub async fn of_new_tab(core: &'a Core, open: impl Future<Output = Result<i32>>) -> Result<Self> {
        let events = core.state(|state| state.trackers.subscribe(None));
        Ok(Self { core, tab: open.await?, events, claims: false }.claiming())
    }

    /// Puts the tab's loads down to the call, so that Firefox does not ask the user to sign in for them.
    pub fn claiming(mut self) -> Self {
        self.core.state(|state| state.trackers.claimed.push(self.tab));
        self.claims = true;
        self
    }

    /// Follows the first load that starts in the top frame or one of `frames`.
    pub async fn follow(&mut self, frames: &[i64], deadline: f64) -> Result<Load> {
        let core = self.core;
        let latest = deadline - ANSWER_MARGIN_MS;
        let (mut load, mut broke_off) = (Load::default(), false);
        let mut patience = core.now() + START_PATIENCE_MS;
        loop {
            let Some(event) = core.until(patience.min(latest), self.next_event()).await else {
                if core.now() < latest && (broke_off || load.frame.is_none()) && self.is_busy(&load).await? {
                    patience = core.now() + TOP_QUIET_MS;
                    continue;
                }
                load.is_unfinished = !broke_off && load.frame.is_some();
                return if load.is_unfinished && load.url.is_none() { Err(too_slow()) } else { Ok(load) };
            };
            let LoadEvent { target, stage, url, .. } = event?;
            let is_candidate = target.is_top() || frames.contains(&target.frame);
            // A new tab starts with a blank page of its own.
            if !load.frame.map_or(is_candidate, |frame| frame == target.frame) || url == tabs::BLANK {
                continue;
            }
            match (&stage, load.frame) {
                (Stage::Started | Stage::Committed, _) => {
                    (load.frame, broke_off, patience) = (Some(target.frame), false, latest);
                    if stage == Stage::Committed {
                        load.url = Some(url);
                    }
                }
                (Stage::Jumped, None) if frames.is_empty() => {
                    return Ok(Load { frame: Some(0), url: Some(url), is_unfinished: false });
                }
                (Stage::Parsed, Some(_)) if load.url.is_some() => {
                    patience = core.now() + SUBRESOURCE_PATIENCE_MS
                }
                (Stage::Completed, Some(_)) if load.url.is_some() => return Ok(load),
                (Stage::Completed | Stage::BrokeOff, Some(frame)) => {
                    broke_off = true;
                    patience = core.now() + if frame == 0 { TOP_QUIET_MS } else { FRAME_QUIET_MS };
                }
                (Stage::WantsSignIn, _) => return Err(wants_sign_in(&url)),
                (Stage::Failed { reason }, Some(frame)) => {
                    if frame == 0 {
                        core.until(latest.min(core.now() + ERROR_PAGE_PATIENCE_MS), self.comes_to(&url))
                            .await;
                    }
                    let problem = format!("{url} failed to load: {reason}; check the address and the server");
                    return Err(Code::Unavailable.error(problem));
                }
                _ => {}
            }
        }
    }

    async fn next_event(&mut self) -> Result<LoadEvent> {
        loop {
            match self.events.next().await {
                Some((tab, _)) if tab != self.tab => {}
                Some((_, TabEvent::Load(event))) => return Ok(event),
                Some((_, TabEvent::Closed)) | None => return Err(tabs::missing(self.tab)),
            }
        }
    }

    /// Firefox tells of a failure before it shows its error page, and on the way there the tab can be blank.
    async fn comes_to(&self, url: &str) {
        let is_there = |tab: Tab| tab.url == url && tab.status != TabStatus::Loading;
        while tabs::get(self.core, self.tab).await.is_ok_and(|tab| !is_there(tab.listed)) {
            self.core.browser().sleep(20.0).await;
        }
    }

    async fn is_busy(&self, load: &Load) -> Result<bool> {
        Ok(load.frame.is_none_or(|frame| frame == 0)
            && tabs::get(self.core, self.tab).await?.listed.status == TabStatus::Loading)
    }
}

impl Drop for LoadTracker<'_> {
    fn drop(&mut self) {
        self.core.state(|state| {
            let claimed = &mut state.trackers.claimed;
            claimed
                .iter()
                .position(|tab| self.claims && *tab == self.tab)
                .map(|index| claimed.swap_remove(index))
        });
    }
}

fn wants_sign_in(url: &str) -> Error {
    Code::Unavailable.error(format!(
        "{url} was not loaded, because it asks for a user name and password; the user must open it and sign in, \
         then call again"
    ))
}

fn too_slow() -> Error {
    Code::Timeout.error("the load has started, but the server has not answered; check browser_tabs later")
}

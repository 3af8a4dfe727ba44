//! Waits for what a step has set off: its requests, the page's reaction to them, and the loads that follow.

use dombridge_authority::Need;
use dombridge_messages::document::{Quiet, Task};
use dombridge_protocol::catalogue::batch::LastLook;
use dombridge_protocol::catalogue::outline::TabSnapshot;
use dombridge_protocol::{Result, Tool};

use super::activity::{Activity, Seen};
use crate::browser::Target;
use crate::job::Job;
use crate::lease::unless_revoked;
use crate::linger::{Linger, Sequel};
use crate::loads::LoadTracker;
use crate::{actions, orders, tabs};

pub const REVOKED: &str = "access was revoked, so the page was not followed further";

const PATIENCE_MS: f64 = 2000.0;
/// A form's answer decides which page the next step meets, so it is worth more.
const WRITE_PATIENCE_MS: f64 = 10_000.0;
/// A page that never rests must not cost the whole patience at every step.
const REST_BETWEEN_STEPS_MS: f64 = 600.0;
/// Firefox tells of a request a little after the page has sent it, and never of one that needs no network.
const NEWS_PATIENCE_MS: f64 = 250.0;
/// For a page that is busy, or blocked by a dialog of the user's.
const REPORT_MARGIN_MS: f64 = 200.0;
/// Pages can send each other in a circle.
const MAX_LOADS: usize = 5;

/// What comes after a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Step,
    /// It must show the page's last word, whereas a step or a later call waits for its own element.
    Snapshot,
    Answer,
}

impl Next {
    pub fn of(is_last: bool, snapshot: LastLook) -> Self {
        match snapshot {
            _ if !is_last => Self::Step,
            LastLook::None => Self::Answer,
            _ => Self::Snapshot,
        }
    }
}

pub struct Settling<'a> {
    /// That of the whole batch.
    pub job: &'a Job,
    pub tab: i32,
    pub activity: &'a mut Activity,
    pub next: Next,
    /// What the client should hear of.
    pub told: &'a mut Vec<String>,
}

impl Settling<'_> {
    /// Fails if a load does. Returns the order that lingers in the page that is there now.
    pub async fn run(mut self, mut linger: Option<Linger>) -> Result<Option<Linger>> {
        let core = &self.job.core;
        let start = core.now();
        for _ in 0..MAX_LOADS {
            let mut tracker = LoadTracker::new(core, self.tab).claiming();
            let mut quiet = if self.next == Next::Snapshot { Quiet::SinceChange } else { Quiet::Needless };
            if self.activity.take_arrival() {
                (linger, quiet) = (self.enter_new_page(start).await, Quiet::FromNow);
            }
            let lease = linger.as_ref().and_then(|linger| linger.lease.as_deref());
            let Some(calmed) = unless_revoked(lease, self.calm(linger.as_ref(), quiet, start)).await else {
                self.told.push(REVOKED.into());
                return Ok(None);
            };
            let Some(frames) = calmed else { break };
            match tracker.follow(&frames, self.job.deadline).await {
                Err(_) if self.activity.seen().is_closed => break,
                Ok(load) if load.describe().is_none() => self.activity.give_up_on_load(),
                load => self.told.extend(load?.describe()),
            }
        }
        if self.activity.seen().is_closed && self.told.last().is_none_or(|last| last != tabs::CLOSED) {
            self.told.push(tabs::CLOSED.into());
        }
        Ok(linger)
    }

    /// Only a client that may read the page has it watched. This spends no grant, and is no call to log.
    async fn enter_new_page(&self, start: f64) -> Option<Linger> {
        let Job { core, client, deadline, .. } = self.job;
        let need = Need { tool: &TabSnapshot::SPEC, raw: false, from_widget: false };
        let mut job = Job::new(core, client.clone(), need, *deadline);
        job.lingers = true;
        let entry = job.attempt(orders::send(&job, Target::top(self.tab), Task::Confirm));
        core.until(start + PATIENCE_MS, entry).await?.ok()?;
        job.linger.take()
    }

    /// `None` if the page has come to rest or the time is up, and else the frames that are about to load.
    async fn calm(&mut self, linger: Option<&Linger>, mut quiet: Quiet, start: f64) -> Option<Vec<i64>> {
        let core = &self.job.core;
        let mut end = start + PATIENCE_MS;
        loop {
            let Sequel { has_sent_request, notices, aftermath } = self.rest(linger, quiet, end).await;
            let lease = linger.and_then(|linger| linger.lease.clone());
            let opened = actions::open_new_tabs(self.job, lease, self.tab, &aftermath).await;
            self.told.extend(notices.into_iter().chain(opened).map(|notice| notice.message));
            if !aftermath.leaving.is_empty() {
                return Some(aftermath.leaving);
            }
            if has_sent_request {
                let news = self.activity.wait_until(|seen| seen.has_traffic);
                core.until(end.min(core.now() + NEWS_PATIENCE_MS), news).await;
            }
            core.until(end, self.activity.wait_until(Seen::is_idle)).await;
            if self.next == Next::Step && self.activity.seen().is_writing() {
                let written = self.activity.wait_until(|seen| !seen.is_writing());
                if core.until(start + WRITE_PATIENCE_MS, written).await.is_some() {
                    end = core.now() + REST_BETWEEN_STEPS_MS;
                }
            }
            let seen = self.activity.seen();
            if seen.is_closed {
                return None;
            }
            if seen.is_leaving || seen.has_arrived {
                return Some(vec![0]);
            }
            if core.now() >= end {
                if self.next != Next::Step && !seen.is_idle() {
                    self.told.push("a request is still under way".into());
                }
                return None;
            }
            if !(self.activity.take_traffic() || has_sent_request) {
                return None;
            }
            quiet = Quiet::FromNow;
        }
    }

    async fn rest(&self, linger: Option<&Linger>, quiet: Quiet, end: f64) -> Sequel {
        let core = &self.job.core;
        let Some((linger, target)) = linger.and_then(|linger| Some((linger, linger.target()?))) else {
            if quiet == Quiet::FromNow {
                core.browser().sleep(Quiet::MILLISECONDS).await;
            }
            return Sequel::default();
        };
        let until = if self.next == Next::Step { end.min(core.now() + REST_BETWEEN_STEPS_MS) } else { end };
        let mut gone = Sequel::default();
        gone.aftermath.leaving.extend(target.is_top().then_some(0));
        let report = core.until(until.max(core.now()) + REPORT_MARGIN_MS, linger.rest(quiet, until)).await;
        report.map(|sequel| sequel.unwrap_or(gone)).unwrap_or_default()
    }
}

//! An order of a batch stays after its report, and tells the background when the page has come to rest.

use std::cell::RefCell;
use std::collections::BTreeMap;

use dombridge_dom::refs;
use dombridge_messages::document::{Quiet, Report, ToBackground};
use dombridge_protocol::Reply;
use futures_channel::mpsc::{UnboundedSender, unbounded};
use futures_util::StreamExt;
use js_sys::Date;

use crate::action::InFlight;
use crate::attendance::Attendance;
use crate::{glue, port};

/// A debounce or a transition is over by then. A later timer hides a message, or polls.
const TIMER_HORIZON_MS: f64 = 520.0;
const POLL_MS: f64 = 15.0;

thread_local!(static ASKERS: RefCell<BTreeMap<u32, UnboundedSender<(Quiet, f64)>>> = RefCell::default());

pub fn ask(id: u32, quiet: Quiet, until: f64) {
    ASKERS.with_borrow(|askers| askers.get(&id).map(|asker| asker.unbounded_send((quiet, until))));
}

pub struct Linger<'a> {
    attendance: &'a Attendance,
    start: f64,
    requests_told: f64,
}

impl<'a> Linger<'a> {
    /// Call this before the order's work.
    pub fn new(attendance: &'a Attendance) -> Self {
        Self { attendance, start: Date::now(), requests_told: attendance.signs(0.0).requests }
    }

    /// Whether the page has set no timer, asked for no frame and sent no request since the start.
    pub fn is_at_rest(&self) -> bool {
        let signs = self.attendance.signs(Date::now() + TIMER_HORIZON_MS);
        signs.last_omen < self.start && signs.last_timeout.is_none() && signs.requests == self.requests_told
    }

    /// Goes on until the order is cancelled.
    pub async fn stay(mut self, id: u32, action: Option<InFlight>) {
        let (asker, mut questions) = unbounded();
        ASKERS.with_borrow_mut(|askers| {
            askers.retain(|_, asker| !asker.is_closed());
            askers.insert(id, asker);
        });
        let is_leaving = || action.as_ref().is_some_and(InFlight::is_leaving);
        while let Some((quiet, until)) = questions.next().await {
            self.rest(quiet, until, is_leaving).await;
            let requests = self.attendance.signs(0.0).requests;
            let has_sent_request = std::mem::replace(&mut self.requests_told, requests) < requests;
            let (notices, aftermath) = action.as_ref().map(InFlight::take_news).unwrap_or_default();
            let outcome = Ok(Reply { value: has_sent_request.into(), notices });
            let report = Report::Done { outcome, aftermath, next_ref: refs::next() };
            port::send(&ToBackground::Report { id, report });
        }
    }

    async fn rest(&self, quiet: Quiet, until: f64, is_leaving: impl Fn() -> bool) {
        let asked = Date::now();
        let mut last_sign = if quiet == Quiet::FromNow { asked } else { 0.0 };
        loop {
            let (signs, now) = (self.attendance.signs(asked + TIMER_HORIZON_MS), Date::now());
            // A loop of frames that changes nothing, as on a canvas, never ends.
            last_sign = last_sign.max(signs.last_omen.min(asked));
            if signs.last_timeout.is_some() {
                last_sign = now;
            }
            if quiet != Quiet::Needless || last_sign >= self.start {
                last_sign = last_sign.max(signs.last_change);
            }
            let missing = last_sign + Quiet::MILLISECONDS - now;
            if last_sign < self.start || missing <= 0.0 || now >= until || is_leaving() {
                return;
            }
            glue::pause(POLL_MS.min(missing)).await;
        }
    }
}

//! The work on one call of one client, from its decision to its entry in the audit log.

use std::cell::{Cell, RefCell};
use std::pin::pin;

use dombridge_authority::audit::{Details, Event};
use dombridge_authority::{Need, Place};
use dombridge_policy::Decision;
use dombridge_protocol::{Code, Effect, Error, Result};
use futures_channel::oneshot;
use futures_util::future::{Either, select};

use crate::context::Core;
use crate::linger::Linger;
use crate::state::RunningJob;
use crate::{changes, store};

pub struct Job {
    pub core: Core,
    pub client: String,
    pub need: Need,
    pub deadline: f64,
    pub details: RefCell<Details>,
    /// Whether its order is to stay in the page, as `linger`.
    pub lingers: bool,
    pub linger: Cell<Option<Linger>>,
    number: u64,
    /// The error that is logged if the job is dropped now.
    unfinished: Cell<Option<Code>>,
}

impl Job {
    pub fn new(core: &Core, client: String, need: Need, deadline: f64) -> Self {
        let details =
            Details { tool: Some(need.tool.name.into()), widget: need.from_widget, ..Details::of(&client) };
        let number = core.state(|state| {
            let number = state.new_number();
            state.jobs.insert(number, RunningJob { client: client.clone(), pass: None, stop: None });
            number
        });
        let (core, details) = (core.clone(), details.into());
        Self {
            core,
            client,
            need,
            deadline,
            details,
            lingers: false,
            linger: None.into(),
            number,
            unfinished: None.into(),
        }
    }

    /// Does [`Self::attempt`] and logs its end, also if the future is dropped.
    pub async fn run<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.unfinished.set(Some(Code::Stopped));
        let result = self.attempt(work).await;
        self.finish(result.as_ref().err().map(|error| error.code));
        result
    }

    /// Takes no further step of `work` once its access is revoked or its deadline has passed.
    pub async fn attempt<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        if self.core.now() >= self.deadline {
            return Err(late());
        }
        let (stop, stopped) = oneshot::channel();
        self.running(|job| job.stop = Some(stop));
        match select(stopped, pin!(self.core.until(self.deadline, work))).await {
            Either::Left((why, _)) => Err(why.unwrap_or_else(|_| cancelled())),
            Either::Right((result, _)) => result.ok_or_else(late)?,
        }
    }

    /// Whether the call would be allowed there. Reserves nothing.
    pub fn check(&self, place: &Place) -> Result<()> {
        self.release(false);
        self.details.borrow_mut().set_place(place);
        self.core.authority(|all| all.decide(&self.client, place, self.need)).map(drop)
    }

    /// Decides the call. A later decision replaces an earlier one.
    pub fn authorize(&self, place: &Place) -> Result<Decision> {
        self.release(false);
        let mut details = self.details.borrow_mut();
        details.set_place(place);
        details.grants.clear();
        let pass = self.core.authority(|all| all.authorize(&self.client, place, self.need))?;
        details.grants.clone_from(&pass.sources);
        let decision = pass.decision;
        self.running(|job| job.pass = Some(pass));
        Ok(decision)
    }

    /// From here on the call counts as made, whatever comes of it: the grant may end with the page that the
    /// call itself has left, and a script that throws has still run.
    pub fn commit(&self) {
        self.release(true);
    }

    pub fn finish(&self, error: Option<Code>) {
        self.unfinished.take();
        self.release(error.is_none());
        if self.need.tool.effect == Effect::None {
            return;
        }
        let event = match error {
            None => Event::CallDone,
            Some(Code::Denied) => Event::CallDenied,
            Some(_) => Event::CallFailed,
        };
        store::audit(&self.core, event, Details { error, ..self.details.take() });
    }

    fn release(&self, succeeded: bool) {
        let pass = self.running(|job| job.pass.take()).flatten();
        if pass.is_some_and(|pass| self.core.authority(|all| all.settle(&pass, succeeded))) {
            changes::announce(&self.core);
        }
    }

    fn running<T>(&self, work: impl FnOnce(&mut RunningJob) -> T) -> Option<T> {
        self.core.state(|state| state.jobs.get_mut(&self.number).map(work))
    }
}

/// A job that is dropped halfway gives back the `once` grant that it had reserved.
impl Drop for Job {
    fn drop(&mut self) {
        match self.unfinished.get() {
            None => self.release(false),
            error => self.finish(error),
        }
        self.core.state(|state| state.jobs.remove(&self.number));
    }
}

pub fn cancelled() -> Error {
    Code::Stopped.error("the call was cancelled")
}

fn late() -> Error {
    Code::Timeout.error(
        "the page did not answer in time; a dialog may be open in that tab, which the user has to close, or the \
         page is busy",
    )
}

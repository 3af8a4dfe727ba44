//! One call of one client, from the decision to its entry in the audit log.

use std::cell::RefCell;

use dombridge_authority::audit::{Details, Event};
use dombridge_authority::{Need, Pass, Place};
use dombridge_policy::Decision;
use dombridge_protocol::{Code, Effect, Error, Result};

use crate::state::{self, authority};
use crate::store;

pub struct Call {
    pub client: String,
    pub need: Need,
    /// In milliseconds since the Unix epoch.
    pub deadline: f64,
    pub details: RefCell<Details>,
    pass: RefCell<Option<Pass>>,
}

impl Call {
    pub fn new(client: String, need: Need, deadline: f64) -> Self {
        let details =
            Details { tool: Some(need.tool.name.into()), widget: need.from_widget, ..Details::of(&client) };
        Self { client, need, deadline, details: details.into(), pass: None.into() }
    }

    /// Whether the call would be allowed there. Reserves nothing.
    pub fn check(&self, place: &Place) -> Result<()> {
        self.release(false);
        self.details.borrow_mut().set_place(place);
        authority(|all| all.decide(&self.client, place, self.need)).map(drop)
    }

    /// Decides the call. A later decision replaces an earlier one.
    pub fn authorize(&self, place: &Place) -> Result<Decision> {
        self.release(false);
        let mut details = self.details.borrow_mut();
        details.set_place(place);
        details.grants.clear();
        let pass = authority(|all| all.authorize(&self.client, place, self.need))?;
        details.grants.clone_from(&pass.sources);
        Ok(self.pass.borrow_mut().insert(pass).decision)
    }

    /// From here on the call counts as made, whatever comes of it: the grant may end with the page that the
    /// call itself has left, and a script that throws has still run.
    pub fn commit(&self) {
        self.release(true);
    }

    /// Whether a grant or rule that the call in flight relies on has gone, or was narrowed.
    pub fn is_revoked(&self) -> bool {
        self.pass.borrow().as_ref().is_some_and(|pass| !authority(|all| all.upholds(&self.client, pass)))
    }

    pub fn finish(&self, error: Option<&Error>) {
        self.release(error.is_none());
        if self.need.tool.effect == Effect::None {
            return;
        }
        let error = error.map(|error| error.code);
        let event = match error {
            None => Event::CallDone,
            Some(Code::Denied) => Event::CallDenied,
            Some(_) => Event::CallFailed,
        };
        store::audit(event, Details { error, ..self.details.take() });
    }

    fn release(&self, succeeded: bool) {
        if self.pass.take().is_some_and(|pass| authority(|all| all.settle(&pass, succeeded))) {
            state::announce();
        }
    }
}

/// A call that is dropped halfway gives back the `once` grant that it had reserved.
impl Drop for Call {
    fn drop(&mut self) {
        self.release(false);
    }
}

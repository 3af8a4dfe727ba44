//! The root object, which everything else is handed.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use dombridge_authority::Authority;
use futures_util::future::{Either, select};
use serde::Serialize;

use crate::browser::{Browser, PortId};
use crate::state::State;

/// A handle on one browser and on all the state that is kept about it.
#[derive(Clone)]
pub struct Core {
    browser: Rc<dyn Browser>,
    state: Rc<RefCell<State>>,
}

impl Core {
    pub fn new(browser: Rc<dyn Browser>) -> Self {
        Self { browser, state: Rc::default() }
    }

    pub(crate) fn browser(&self) -> &dyn Browser {
        &*self.browser
    }

    /// `work` must not come back here.
    pub(crate) fn state<T>(&self, work: impl FnOnce(&mut State) -> T) -> T {
        work(&mut self.state.borrow_mut())
    }

    pub(crate) fn authority<T>(&self, work: impl FnOnce(&mut Authority) -> T) -> T {
        self.state(|state| work(&mut state.authority))
    }

    pub(crate) fn now(&self) -> f64 {
        self.browser.now()
    }

    pub(crate) fn spawn(&self, task: impl AsyncFnOnce(Self) + 'static) {
        self.browser.spawn(Box::pin(task(self.clone())));
    }

    pub(crate) fn post(&self, port: PortId, message: &impl Serialize) {
        self.browser.post(port, &serde_json::to_string(message).unwrap_or_default());
    }

    /// `None` if the work has not ended by `deadline`. It is dropped then.
    pub(crate) async fn until<T>(&self, deadline: f64, work: impl Future<Output = T>) -> Option<T> {
        match select(pin!(work), self.browser.sleep((deadline - self.now()).max(0.0))).await {
            Either::Left((result, _)) => Some(result),
            Either::Right(_) => None,
        }
    }
}

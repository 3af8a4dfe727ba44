//! A page starts one interpreter ahead of need. Whichever widget runs first gets it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::Session;
use super::interpreter::Interpreter;

thread_local!(static HOLDER: RefCell<Weak<Session>> = RefCell::default());

impl Session {
    /// Starts Python before its first run, unless another unused interpreter is waiting already.
    pub fn warm(self: &Rc<Self>) {
        if holder().is_none() && !self.has_interpreter() {
            self.interpreter.replace(Some(Interpreter::start(self)));
            HOLDER.set(Rc::downgrade(self));
        }
    }

    pub(super) fn get_interpreter(self: &Rc<Self>) {
        let isolates = self.agent.embedder().isolates();
        let fits = |holder: &Rc<Self>| {
            Rc::ptr_eq(holder, self)
                || (!self.has_interpreter() && holder.agent.embedder().isolates() == isolates)
        };
        if let Some(spare) = holder().filter(fits).and_then(|holder| holder.interpreter.take()) {
            HOLDER.take();
            spare.pass_to(self);
            self.interpreter.replace(Some(spare));
        } else if !self.has_interpreter() {
            HOLDER.with_borrow_mut(|holder| {
                // Its spare failed, and the one that starts now will not stay unused.
                if holder.as_ptr() == Rc::as_ptr(self) {
                    *holder = Weak::new();
                }
            });
            self.interpreter.replace(Some(Interpreter::start(self)));
        }
    }
}

fn holder() -> Option<Rc<Session>> {
    HOLDER.with_borrow(Weak::upgrade).filter(|holder| holder.has_interpreter())
}

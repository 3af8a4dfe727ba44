//! Keeps a long page's memory down: of the interpreters that can sleep, only those used last stay awake.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::Session;

const MOST_AWAKE: usize = 3;

thread_local!(static BY_LAST_USE: RefCell<Vec<Weak<Session>>> = RefCell::default());

pub(super) fn note_use(session: &Rc<Session>) {
    let session = Rc::downgrade(session);
    BY_LAST_USE.with_borrow_mut(|all| {
        all.retain(|other| other.strong_count() > 0 && !other.ptr_eq(&session));
        all.insert(0, session);
    });
}

/// Asks the others to sleep. One that may not is asked again when it next comes to rest.
pub(super) fn thin_out() {
    let mut all: Vec<_> = BY_LAST_USE.with_borrow(|all| all.iter().filter_map(Weak::upgrade).collect());
    // Making an image would slow down the wake that the visitor waits for.
    if all.first().is_some_and(|latest| latest.machine.borrow().is_waking()) {
        return;
    }
    // Apart from the one used last, those that no run will need give way first.
    if let Some(earlier) = all.get_mut(1..) {
        earlier.sort_by_key(|session| session.is_disposable());
    }
    all.iter().filter(|session| session.has_worker()).skip(MOST_AWAKE).for_each(Session::doze);
}

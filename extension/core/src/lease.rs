//! What a call has set off may outlast its pass, but not a revocation. A grant that was used up, or has ended with its
//! page, was not revoked.

use std::pin::pin;
use std::rc::Rc;

use futures_util::future::{Either, select};

use crate::changes;
use crate::context::Core;
use crate::state::Basis;

pub struct Lease {
    core: Core,
    number: u64,
}

impl Lease {
    pub fn new(core: &Core, basis: Basis) -> Rc<Self> {
        let number = core.state(|state| {
            let number = state.new_number();
            state.leases.insert(number, basis);
            number
        });
        Rc::new(Self { core: core.clone(), number })
    }

    pub fn is_revoked(&self) -> bool {
        self.core.state(|state| !state.leases.contains_key(&self.number))
    }

    async fn revocation(&self) {
        while !self.is_revoked() {
            changes::next(&self.core).await;
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.core.state(|state| state.leases.remove(&self.number));
    }
}

/// `None` if the lease is revoked first. The work takes no further step then.
pub async fn unless_revoked<T>(lease: Option<&Lease>, work: impl Future<Output = T>) -> Option<T> {
    let Some(lease) = lease else { return Some(work.await) };
    match select(pin!(lease.revocation()), pin!(work)).await {
        Either::Left(_) => None,
        Either::Right((result, _)) => Some(result),
    }
}

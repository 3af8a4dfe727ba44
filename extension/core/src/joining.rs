//! Puts the content script into a document on first use, once for all the jobs that wait for it.

use dombridge_protocol::Result;
use dombridge_protocol::catalogue::browser::TabStatus;
use futures_channel::oneshot;

use crate::browser::{PortId, Target};
use crate::context::Core;
use crate::state::Injection;
use crate::{documents, health, tabs};

/// An injection also fails if the tab changes its document under it.
const RETRY_DELAYS_MS: [f64; 3] = [50.0, 200.0, 800.0];

pub async fn join(core: &Core, target: Target) -> Result<PortId> {
    loop {
        if let Some(port) = documents::find(core, target) {
            return Ok(port);
        }
        let (sender, failure) = oneshot::channel();
        core.state(|state| {
            let number = state.new_number();
            state
                .injections
                .entry(target)
                .or_insert_with(|| begin(core, target, number))
                .waiters
                .push(sender);
        });
        if let Ok(error) = failure.await {
            return Err(error);
        }
    }
}

fn begin(core: &Core, target: Target, number: u64) -> Injection {
    core.spawn(async move |core| {
        let Err(error) = inject(&core, target).await else { return };
        let failed = core.state(|state| {
            state.injections.get(&target).filter(|current| current.number == number)?;
            state.injections.remove(&target)
        });
        for waiter in failed.into_iter().flat_map(|injection| injection.waiters) {
            let _ = waiter.send(error.clone());
        }
    });
    Injection { number, waiters: Vec::new() }
}

async fn inject(core: &Core, target @ Target { tab, .. }: Target) -> Result<()> {
    let mut delays = RETRY_DELAYS_MS.into_iter();
    loop {
        let Err(reason) = core.browser().inject(target).await else { return Ok(()) };
        let found = tabs::loaded(core, tab).await?;
        let Some(delay) = delays.next().filter(|_| found.listed.status == TabStatus::Loading) else {
            return Err(health::why_closed(core, &found, &reason).await);
        };
        core.browser().sleep(delay).await;
    }
}

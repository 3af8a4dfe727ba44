//! The host: its life, and the calls that come from it.

use std::mem::take;
use std::pin::pin;

use dombridge_authority::audit::{Details, Event};
use dombridge_messages::view::HostStatus;
use dombridge_protocol::native::{MAX_PAYLOAD_BYTES, ToExtension, ToHost};
use dombridge_protocol::{Code, Outcome, Request};
use futures_channel::oneshot;
use futures_util::future::{Either, select};

use crate::browser::PortId;
use crate::context::Core;
use crate::state::Host;
use crate::{changes, documents, job, route, store, tokens};

const RETRY_DELAYS_MS: [f64; 5] = [100.0, 400.0, 1000.0, 2000.0, 4000.0];

/// A host that lasted this long starts its retries afresh. One that dies at once does not loop for ever.
const HEALTHY_MS: f64 = 1000.0;

/// A call that took longer to get here may have its cancellation right behind it.
const LATE_MS: f64 = 100.0;

/// Ours runs out first, because we can say more about why.
const DEADLINE_MARGIN_MS: f64 = 1000.0;

fn host<T>(core: &Core, work: impl FnOnce(&mut Host) -> T) -> T {
    core.state(|state| work(&mut state.host))
}

pub fn owns(core: &Core, port: PortId) -> bool {
    host(core, |host| host.port == Some(port))
}

pub fn start(core: &Core) {
    if host(core, |host| host.port.is_none()) {
        host(core, |host| *host = Host { status: HostStatus::Starting, ..Host::default() });
        connect(core);
    }
}

fn connect(core: &Core) {
    host(core, |host| host.port = Some(core.browser().connect_host()));
}

pub fn stop(core: &Core) {
    if let Some(port) = host(core, take).port {
        core.browser().disconnect(port);
        store::audit(core, Event::HostStopped, Details::default());
    }
    core.authority(|all| all.end_session());
    changes::end_leases(core, None);
    documents::close(core, |_, _| true);
}

/// The host has ended by itself. Grants stay, so that clients carry on with the next one.
pub fn lost(core: &Core, is_missing: bool) {
    let Host { listening_since, failure, retries, .. } = host(core, take);
    let retries =
        if listening_since.is_some_and(|since| core.now() - since > HEALTHY_MS) { 0 } else { retries };
    // What the user has to mend is not tried again behind their back.
    let may_retry = failure.is_none() && !is_missing;
    let next_try =
        RETRY_DELAYS_MS.get(retries).filter(|_| may_retry).map(|&delay| connect_later(core, delay));
    let status = match failure {
        Some(reason) => HostStatus::Failed { reason },
        _ if is_missing => HostStatus::Failed {
            reason: "Firefox cannot find the dombridge program. Run `dombridge setup`, then start again."
                .into(),
        },
        _ if next_try.is_some() => HostStatus::Starting,
        _ => HostStatus::Failed {
            reason: "The dombridge program keeps ending. Run `dombridge doctor`.".into(),
        },
    };
    if listening_since.is_some() {
        store::audit(core, Event::HostStopped, Details::default());
    }
    host(core, |host| *host = Host { status, retries: retries + 1, next_try, ..Host::default() });
    changes::announce(core);
}

fn connect_later(core: &Core, delay: f64) -> oneshot::Sender<()> {
    let (next_try, called_off) = oneshot::channel();
    core.spawn(async move |core| {
        if core.until(core.now() + delay, called_off).await.is_none() {
            host(&core, |host| host.next_try.take());
            connect(&core);
        }
    });
    next_try
}

pub fn receive(core: &Core, json: &str) -> serde_json::Result<()> {
    let Some(port) = host(core, |host| host.port) else { return Ok(()) };
    match serde_json::from_str(json)? {
        ToExtension::Listening { url, token, executable, config_home, clients } => {
            host(core, |host| {
                host.status = HostStatus::Listening { url, token, executable, config_home };
                host.listening_since = Some(core.now());
            });
            store::audit(core, Event::HostStarted, Details::default());
            if let Some(clients) = clients {
                tokens::update(core, clients);
                core.post(port, &ToHost::FollowTokens);
            }
            changes::announce(core);
        }
        ToExtension::Tokens { token: current, clients } => {
            host(core, |host| {
                if let HostStatus::Listening { token, .. } = &mut host.status {
                    *token = current;
                }
            });
            tokens::update(core, clients);
            changes::announce(core);
        }
        ToExtension::Failed { reason } => host(core, |host| host.failure = Some(reason)),
        ToExtension::Call { id, sent: Some(sent), .. } if core.now() - sent as f64 > LATE_MS => {
            core.post(port, &ToHost::Late { id });
        }
        ToExtension::Call { id, client, request, deadline, .. } => {
            accept(core, port, id, client, request, deadline as f64 - DEADLINE_MARGIN_MS);
        }
        ToExtension::Cancel { id } => drop(host(core, |host| host.calls.remove(&id))),
        ToExtension::Chunk { text, last } => {
            host(core, |host| host.chunks.push_str(&text));
            if last {
                return receive(core, &host(core, |host| take(&mut host.chunks)));
            }
        }
    }
    Ok(())
}

fn accept(core: &Core, port: PortId, id: u64, client: String, request: Request, deadline: f64) {
    let (call, cancelled) = oneshot::channel();
    host(core, |host| host.calls.insert(id, call));
    core.spawn(async move |core| {
        let outcome = match select(cancelled, pin!(route::carry_out(&core, client, request, deadline))).await
        {
            Either::Left(_) => Err(job::cancelled()),
            Either::Right((outcome, _)) => outcome,
        };
        if owns(&core, port) {
            host(&core, |host| host.calls.remove(&id));
            answer(&core, port, id, outcome);
        }
    });
}

fn answer(core: &Core, port: PortId, id: u64, outcome: Outcome) {
    let json = serde_json::to_string(&ToHost::Answer { id, outcome }).unwrap_or_default();
    if json.len() > MAX_PAYLOAD_BYTES {
        let problem = format!("the result is over the limit of {MAX_PAYLOAD_BYTES} bytes; ask for less");
        return answer(core, port, id, Err(Code::TooLarge.error(problem)));
    }
    core.browser().post(port, &json);
}

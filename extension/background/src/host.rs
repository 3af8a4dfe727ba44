//! The native host: its life, and the calls that come from it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::pin;
use std::rc::Rc;

use dombridge_authority::Need;
use dombridge_authority::audit::{Details, Event};
use dombridge_protocol::native::{HOST_NAME, MAX_PAYLOAD_BYTES, ToExtension, ToHost};
use dombridge_protocol::{ClientCall, Code, Error, Outcome, Request};
use futures_channel::oneshot;
use futures_util::future::{Either, select};
use gloo_timers::callback::Timeout;
use js_sys::Date;
use serde::Serialize;
use wasm_bindgen_futures::spawn_local;

use crate::call::Call;
use crate::firefox::{self, PortId};
use crate::{links, route, state, store};

const RETRY_DELAYS_MS: [u32; 5] = [100, 400, 1000, 2000, 4000];

/// A host that lasted this long starts its retries afresh. One that dies at once does not loop for ever.
const HEALTHY_MS: f64 = 1000.0;

/// A call that took longer to get here may have its cancellation right behind it.
const LATE_MS: f64 = 100.0;

/// Ours runs out first, because we can say more about why.
const DEADLINE_MARGIN_MS: f64 = 1000.0;

#[derive(Clone, Default, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Status {
    #[default]
    Stopped,
    Starting,
    Listening {
        url: String,
        token: String,
        executable: String,
    },
    Failed {
        reason: String,
    },
}

#[derive(Default)]
struct Host {
    status: Status,
    port: Option<PortId>,
    listening_since: Option<f64>,
    failure: Option<String>,
    retries: usize,
    /// Dropping it calls the next try off.
    _retry: Option<Timeout>,
    chunks: String,
    in_flight: BTreeMap<u64, (Rc<Call>, oneshot::Sender<Error>)>,
}

thread_local!(static HOST: RefCell<Host> = RefCell::default());

pub fn status() -> Status {
    HOST.with_borrow(|host| host.status.clone())
}

pub fn owns(port: PortId) -> bool {
    HOST.with_borrow(|host| host.port == Some(port))
}

pub fn start() {
    if HOST.with_borrow(|host| host.port.is_none()) {
        HOST.set(Host { status: Status::Starting, ..Host::default() });
        connect();
    }
}

fn connect() {
    HOST.with_borrow_mut(|host| host.port = Some(firefox::connect_host(HOST_NAME)));
}

pub fn stop() {
    if let Some(port) = HOST.take().port {
        firefox::disconnect(port);
        store::audit(Event::HostStopped, Details::default());
    }
    state::authority(|all| all.end_session());
    links::close(|_| true);
}

/// The host has ended by itself. Grants stay, so that clients carry on with the next one.
pub fn lost(error: Option<String>) {
    let Host { listening_since, failure, retries, .. } = HOST.take();
    let retries =
        if listening_since.is_some_and(|since| Date::now() - since > HEALTHY_MS) { 0 } else { retries };
    let is_missing = error.is_some_and(|error| error.contains("No such native application"));
    // What the user has to mend is not tried again behind their back.
    let may_retry = failure.is_none() && !is_missing;
    let retry = RETRY_DELAYS_MS.get(retries).filter(|_| may_retry).map(|&delay| Timeout::new(delay, connect));
    let status = match failure {
        Some(reason) => Status::Failed { reason },
        _ if is_missing => Status::Failed {
            reason: "Firefox cannot find the dombridge program. Run `dombridge setup`, then start again."
                .into(),
        },
        _ if retry.is_some() => Status::Starting,
        _ => Status::Failed { reason: "The dombridge program keeps ending. Run `dombridge doctor`.".into() },
    };
    if listening_since.is_some() {
        store::audit(Event::HostStopped, Details::default());
    }
    HOST.set(Host { status, retries: retries + 1, _retry: retry, ..Host::default() });
    state::announce();
}

pub fn receive(json: &str) -> serde_json::Result<()> {
    match serde_json::from_str(json)? {
        ToExtension::Listening { url, token, executable } => {
            HOST.with_borrow_mut(|host| {
                host.status = Status::Listening { url, token, executable };
                host.listening_since = Some(Date::now());
            });
            store::audit(Event::HostStarted, Details::default());
            state::announce();
        }
        ToExtension::Failed { reason } => HOST.with_borrow_mut(|host| host.failure = Some(reason)),
        ToExtension::Call { id, sent: Some(sent), .. } if Date::now() - sent as f64 > LATE_MS => {
            if let Some(port) = HOST.with_borrow(|host| host.port) {
                firefox::send_object(port, &serde_json::to_string(&ToHost::Late { id })?);
            }
        }
        ToExtension::Call { id, client, request, deadline, .. } => {
            accept(id, client, request, deadline as f64)
        }
        ToExtension::Cancel { id } => drop(HOST.with_borrow_mut(|host| host.in_flight.remove(&id))),
        ToExtension::Chunk { text, last } => {
            HOST.with_borrow_mut(|host| host.chunks.push_str(&text));
            if last {
                return receive(&HOST.with_borrow_mut(|host| std::mem::take(&mut host.chunks)));
            }
        }
    }
    Ok(())
}

fn accept(id: u64, client: String, request: Request, deadline: f64) {
    let Some(port) = HOST.with_borrow(|host| host.port) else { return };
    let tool = match ClientCall::offered(&request.tool) {
        Ok(tool) => tool,
        Err(error) => return answer(port, id, Err(error)),
    };
    let parsed = ClientCall::parse(request);
    let need = Need { tool, raw: parsed.as_ref().is_ok_and(ClientCall::is_raw), from_widget: false };
    let call = Rc::new(Call::new(client, need, deadline - DEADLINE_MARGIN_MS));
    let (stop, stopped) = oneshot::channel();
    HOST.with_borrow_mut(|host| host.in_flight.insert(id, (call.clone(), stop)));
    spawn_local(async move {
        let outcome = match select(stopped, pin!(run(&call, parsed))).await {
            Either::Left((why, _)) => {
                Err(why.unwrap_or_else(|_| Code::Stopped.error("the call was cancelled")))
            }
            Either::Right((outcome, _)) => outcome,
        };
        call.finish(outcome.as_ref().err());
        if owns(port) {
            HOST.with_borrow_mut(|host| host.in_flight.remove(&id));
            answer(port, id, outcome);
        }
    });
}

async fn run(call: &Call, parsed: Result<ClientCall, Error>) -> Outcome {
    let late = || {
        Code::Timeout.error(
            "the page did not answer in time; a dialog may be open in that tab, which the user has to close, \
             or the page is busy",
        )
    };
    if Date::now() >= call.deadline {
        return Err(late());
    }
    firefox::until(call.deadline, route::dispatch(call, parsed?)).await.ok_or_else(late)?
}

pub fn end_revoked_calls() {
    let calls = HOST.with_borrow_mut(|host| std::mem::take(&mut host.in_flight));
    let (revoked, allowed): (BTreeMap<_, _>, _) =
        calls.into_iter().partition(|(_, (call, _))| call.is_revoked());
    HOST.with_borrow_mut(|host| host.in_flight = allowed);
    for (_, stop) in revoked.into_values() {
        let _ =
            stop.send(Code::Denied.error("access was revoked during the call; call browser_request_access"));
    }
}

fn answer(port: PortId, id: u64, outcome: Outcome) {
    let json = serde_json::to_string(&ToHost::Answer { id, outcome }).unwrap_or_default();
    if json.len() > MAX_PAYLOAD_BYTES {
        let problem = format!("the result is over the limit of {MAX_PAYLOAD_BYTES} bytes; ask for less");
        return answer(port, id, Err(Code::TooLarge.error(problem)));
    }
    firefox::send_object(port, &json);
}

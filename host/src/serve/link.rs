//! Calls to the extension and their answers. The pipes block, so each has a thread.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use dombridge_protocol::native::{MAX_PAYLOAD_BYTES, ToExtension, ToHost, revoked};
use dombridge_protocol::{Code, Error, Outcome, Request, Result};
use serde::Deserialize;
use tokio::sync::oneshot;

use super::frames;
use super::guard::Caller;
use super::roster::Roster;
use crate::surrogates;

/// `None` once Firefox has gone.
type Waiting = Option<HashMap<u64, Awaited>>;

struct Awaited {
    call: ToExtension,
    answer: oneshot::Sender<Outcome>,
}

pub struct Link {
    next_id: AtomicU64,
    waiting: Mutex<Waiting>,
    outbox: mpsc::Sender<Outgoing>,
    /// Held while a call is queued, so that none slips past the end of its token.
    roster: Mutex<Roster>,
    tells_tokens: AtomicBool,
}

enum Outgoing {
    Call { id: u64, json: String },
    Other(ToExtension),
}

impl Link {
    /// The receiver resolves when Firefox has closed `input`.
    pub fn start(
        mut input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
        roster: Roster,
    ) -> (Arc<Self>, oneshot::Receiver<()>) {
        let (outbox, outgoing) = mpsc::channel();
        let (close, closed) = oneshot::channel();
        let link = Arc::new(Self {
            next_id: 1.into(),
            waiting: Mutex::new(Some(HashMap::new())),
            outbox,
            roster: roster.into(),
            tells_tokens: false.into(),
        });
        let (reader, writer) = (link.clone(), link.clone());
        std::thread::spawn(move || {
            while let Ok(frame) = frames::read(&mut input) {
                reader.receive(frame);
            }
            reader.waiting().take();
            close.send(())
        });
        std::thread::spawn(move || {
            outgoing.iter().try_for_each(|message| match message {
                Outgoing::Call { id, json } if writer.is_awaited(id) => {
                    frames::write_json(&mut output, &json)
                }
                Outgoing::Call { .. } => Ok(()),
                Outgoing::Other(message) => frames::write(&mut output, &message),
            })
        });
        (link, closed)
    }

    /// Dropping the future tells the extension not to carry the call out.
    pub async fn call(&self, caller: &Caller, request: Request, limit: Duration) -> Outcome {
        let client = caller.client.as_str();
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        tracing::debug!(id, client, tool = request.tool, "call");
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let (sent, deadline) = (now.as_millis() as u64, (now + limit).as_millis() as u64);
        let call = ToExtension::Call { id, client: client.into(), request, deadline, sent: Some(sent) };
        let json = serde_json::to_string(&call).unwrap_or_default();
        check_size(json.len(), "the arguments take", "send them in several calls")?;

        let (answer, answered) = oneshot::channel();
        let _withdrawal = Withdrawal { link: self, id };
        {
            let roster = self.current_roster();
            roster.config.token_of(client).ok().filter(|token| *token == caller.token).ok_or_else(revoked)?;
            self.waiting().as_mut().ok_or_else(gone)?.insert(id, Awaited { call, answer });
            self.outbox.send(Outgoing::Call { id, json }).map_err(|_| gone())?;
        }
        let outcome = tokio::time::timeout(limit, answered).await.map_err(|_| {
            Code::Timeout.error(format!(
                "Firefox did not answer in {} s, and the call is withdrawn; the page may be busy or show a dialog",
                limit.as_secs()
            ))
        })?;
        outcome.map_err(|_| gone())?
    }

    /// Tells the extension of a change of the tokens, and ends the calls of those that have ended.
    pub fn check_tokens(&self) {
        drop(self.current_roster());
    }

    fn current_roster(&self) -> MutexGuard<'_, Roster> {
        let mut roster = self.roster.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(ended) = roster.refresh() else { return roster };
        if self.tells_tokens.load(Ordering::Relaxed) {
            self.tell(roster.message());
        }
        let has_ended = |_: &u64, awaited: &mut Awaited| match &awaited.call {
            ToExtension::Call { client, .. } => ended.contains(client),
            _ => false,
        };
        for (id, Awaited { answer, .. }) in
            self.waiting().iter_mut().flat_map(|all| all.extract_if(has_ended))
        {
            self.tell(ToExtension::Cancel { id });
            answer.send(Err(revoked())).ok();
        }
        roster
    }

    fn tell(&self, message: ToExtension) {
        self.outbox.send(Outgoing::Other(message)).ok();
    }

    fn receive(&self, mut frame: Vec<u8>) {
        #[derive(Deserialize)]
        struct Addressed {
            id: u64,
        }
        surrogates::replace_lone(&mut frame);
        let message =
            check_size(frame.len(), "the result takes", "ask for less, say with a narrower selector")
                .and_then(|()| serde_json::from_slice(&frame).map_err(malformed));
        let (id, outcome) = match message {
            Ok(ToHost::Answer { id, outcome }) => (id, outcome),
            Ok(ToHost::Late { id }) => return self.repeat(id),
            Ok(ToHost::FollowTokens) => {
                let roster = self.current_roster();
                self.tells_tokens.store(true, Ordering::Relaxed);
                return self.tell(roster.message());
            }
            Err(error) => {
                tracing::warn!("dropped a message: {error}");
                let Ok(Addressed { id }) = serde_json::from_slice(&frame) else { return };
                (id, Err(error))
            }
        };
        tracing::debug!(id, error = outcome.as_ref().err().map(|error| error.code.as_str()), "answer");
        if let Some(Awaited { answer, .. }) = self.forget(id) {
            answer.send(outcome).ok();
        }
    }

    fn repeat(&self, id: u64) {
        if let Some(Awaited { call, .. }) = self.waiting().as_mut().and_then(|waiting| waiting.get_mut(&id)) {
            if let ToExtension::Call { sent, .. } = call {
                *sent = None;
            }
            self.outbox
                .send(Outgoing::Call { id, json: serde_json::to_string(call).unwrap_or_default() })
                .ok();
        }
    }

    fn is_awaited(&self, id: u64) -> bool {
        self.waiting().as_ref().is_some_and(|waiting| waiting.contains_key(&id))
    }

    fn forget(&self, id: u64) -> Option<Awaited> {
        self.waiting().as_mut()?.remove(&id)
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Cancels a call that is still unanswered when its caller stops waiting, for whatever reason.
struct Withdrawal<'a> {
    link: &'a Link,
    id: u64,
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        if self.link.forget(self.id).is_some() {
            tracing::debug!(id = self.id, "cancel");
            self.link.tell(ToExtension::Cancel { id: self.id });
        }
    }
}

fn check_size(bytes: usize, subject: &str, advice: &str) -> Result<()> {
    if bytes <= MAX_PAYLOAD_BYTES {
        return Ok(());
    }
    Err(Code::TooLarge.error(format!("{subject} more than {} MiB; {advice}", MAX_PAYLOAD_BYTES >> 20)))
}

/// serde's own message could quote the page, which must stay out of logs.
fn malformed(cause: serde_json::Error) -> Error {
    Code::Unavailable.error(format!(
        "the extension's message is malformed at byte {}; install the host and the extension of one release",
        cause.column()
    ))
}

fn gone() -> Error {
    Code::Unavailable
        .error("Firefox has closed, or the user has stopped the host; call again once it is back")
}

//! The tools with which a client asks for access, looks at it and gives it up.

use dombridge_authority::audit::{Details, Event};
use dombridge_authority::{AccessRequest, Address, Ask, Subject, Terms, Verdict};
use dombridge_messages::view::AccessRecord;
use dombridge_protocol::catalogue::browser::*;
use dombridge_protocol::{Capability, Code, Notice, NoticeKind, Outcome, Reply, Result, Seconds, Tool};
use serde_json::{Map, Value, json};

use crate::browser::{PortId, Target};
use crate::context::Core;
use crate::documents::{self, gone};
use crate::job::Job;
use crate::{changes, evaluate, health, joining, recording, store, tabs, view};

const MAX_WAIT_SECONDS: f64 = 300.0;

/// Firefox's own prompt follows an approval of SCRIPT, and tells us only of a yes.
const PERMISSION_PATIENCE_MS: f64 = 30_000.0;

pub async fn request(job: &Job, arguments: RequestAccess) -> Outcome {
    let core = &job.core;
    let RequestAccess { tab_id, capabilities, lifetime, reason, mode, origin, wait: Seconds(wait) } =
        arguments;
    if capabilities.is_empty() {
        let names = Capability::ALL.map(Capability::as_str).join(", ");
        return Err(Code::InvalidArgument.error(format!("capabilities is empty; name some of {names}")));
    }
    if !(0.0..=MAX_WAIT_SECONDS).contains(&wait) {
        return Err(Code::InvalidArgument.error(format!("wait must be from 0 to {MAX_WAIT_SECONDS} seconds")));
    }
    let frame =
        origin.filter(|origin| !origin.is_empty()).map(|origin| Address::parse_web(&origin)).transpose()?;
    health::wake(job, tab_id).await?;
    if documents::find(core, Target::top(tab_id)).is_none() {
        health::check(core, tab_id).await?;
    }
    let port = joining::join(core, Target::top(tab_id)).await?;
    let tab = tabs::get(core, tab_id).await?;
    let top = tabs::place(core, &tab).ok().filter(|place| place.document.is_some()).ok_or_else(gone)?;
    let in_frame = frame
        .and_then(|address| documents::place_of_frame(core, port, address))
        .filter(|place| place.is_foreign_frame);
    let ask = Ask {
        client: job.client.clone(),
        subject: Subject::Access(in_frame.unwrap_or(top)),
        terms: Terms { capabilities: capabilities.into_iter().collect(), lifetime, mode },
        reason: reason.unwrap_or_default(),
    };
    // Firefox's own permission is asked for at approval, so a rule alone does not settle SCRIPT.
    let lacks_permission =
        ask.terms.capabilities.contains(&Capability::Script) && !evaluate::is_permitted(core).await;
    let mut verdict = if lacks_permission { consult(core, &ask)? } else { put_to_user(core, &ask)? };
    let patience = (core.now() + wait * 1000.0).min(job.deadline - 1000.0);
    while let Verdict::Pending { id, .. } = &verdict {
        if wait == 0.0 || core.until(patience, changes::next(core)).await.is_none() {
            break;
        }
        verdict = match core.authority(|all| all.verdict(id, &ask)) {
            Some(verdict) => verdict,
            None => return Err(lapsed(core, tab_id, port).await),
        };
    }
    if matches!(&verdict, Verdict::Granted { capabilities, .. } if capabilities.contains(&Capability::Script))
    {
        core.until(patience.min(core.now() + PERMISSION_PATIENCE_MS), evaluate::permitted(core)).await;
    }
    if matches!(&verdict, Verdict::Granted { capabilities, .. } if capabilities.contains(&Capability::Inspect))
    {
        recording::in_place(core).await;
    }
    let (status, request_id, capabilities) = match verdict {
        Verdict::Granted { id, capabilities } => (AccessStatus::Granted, id, capabilities),
        Verdict::Pending { id, .. } => (AccessStatus::Pending, Some(id), Vec::new()),
        Verdict::Denied { id } => (AccessStatus::Denied, Some(id), Vec::new()),
    };
    let mut granted_mode = matches!(status, AccessStatus::Granted).then_some(mode);
    if let Some(id) = request_id.as_ref().filter(|_| !matches!(status, AccessStatus::Pending)) {
        core.authority(|all| all.mark_told(id, &ask));
        granted_mode = granted_mode.map(|asked| core.authority(|all| all.approved_mode(id)).unwrap_or(asked));
    }
    let mut notices = Vec::new();
    if granted_mode.is_some_and(|chosen| chosen < mode) {
        let message =
            "the user chose strict mode, which confines input and writes to [data-mcp-sandbox] elements";
        notices.push(Notice { kind: NoticeKind::ValueDiffers, message: message.into() });
    }
    let access = Access { status, request_id, capabilities, mode: granted_mode };
    Ok(Reply { value: RequestAccess::encode(access), notices })
}

async fn lapsed(core: &Core, tab: i32, port: PortId) -> dombridge_protocol::Error {
    match tabs::get(core, tab).await {
        Err(missing) => missing,
        Ok(_) if documents::is_open(core, port) => {
            Code::Stopped.error("the request was withdrawn; ask again if you still need it")
        }
        Ok(_) => gone(),
    }
}

/// Troubles the user only for access that the client lacks.
pub fn put_to_user(core: &Core, ask: &Ask) -> Result<Verdict> {
    if !core.authority(|all| all.satisfies(ask)) {
        return consult(core, ask);
    }
    let approved = core.authority(|all| all.collect(ask));
    let id = if let Some(Verdict::Granted { id, .. }) = approved { id } else { None };
    Ok(Verdict::Granted { id, capabilities: ask.terms.capabilities.iter().copied().collect() })
}

fn consult(core: &Core, ask: &Ask) -> Result<Verdict> {
    if let Some(answer) = core.authority(|all| all.collect(ask)) {
        return Ok(answer);
    }
    let verdict = core.authority(|all| all.request(ask.clone(), core.browser().new_id()))?;
    if let Verdict::Pending { id, is_new: true } = &verdict {
        let request = AccessRequest::new(id.clone(), ask.clone());
        store::audit(core, Event::Requested, Details::of_request(&request, &ask.terms));
    }
    changes::announce(core);
    Ok(verdict)
}

pub fn list(core: &Core, client: &str) -> GrantList {
    let own = |records: Vec<AccessRecord>| {
        let own = records.into_iter().filter(|record| record.client_id == client);
        own.filter_map(|record| fields(json!(record))).collect()
    };
    core.authority(|all| GrantList { grants: own(view::grants(all)), pending: own(view::requests(all)) })
}

/// `by` is the client that gives the grant up, or `None` for the user.
pub async fn revoke(core: &Core, id: &str, by: Option<&str>) -> bool {
    let was_rule = core.authority(|all| all.rules.iter().any(|rule| rule.id == id));
    let Some(owner) = changes::restrict(core, |all| all.revoke(id, by)) else { return false };
    store::audit(core, Event::Revoked, Details { grants: vec![id.to_owned()], ..Details::of(&owner) });
    if was_rule {
        store::save_rules(core).await;
    }
    true
}

pub fn audit(core: &Core, client: &str, limit: u32) -> AuditEvents {
    let events = core.state(|state| {
        let entries = state.store.log.entries(Some(client)).into_iter().take(limit as usize);
        entries.filter_map(|entry| fields(json!(entry))).collect()
    });
    AuditEvents { events }
}

fn fields(record: Value) -> Option<Map<String, Value>> {
    if let Value::Object(fields) = record { Some(fields) } else { None }
}

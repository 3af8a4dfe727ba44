//! The tools with which a client asks for access, looks at it and gives it up.

use dombridge_authority::audit::{Details, Event};
use dombridge_authority::{Address, Ask, Request, Subject, Terms, Verdict};
use dombridge_protocol::catalogue::browser::*;
use dombridge_protocol::{Capability, Code, Notice, NoticeKind, Outcome, Reply, Result, Seconds, Tool};
use js_sys::Date;
use serde_json::{Map, Value, json};

use crate::call::Call;
use crate::documents::gone;
use crate::links::{self, Target};
use crate::state::{self, authority};
use crate::{evaluate, firefox, store, tabs, view};

const MAX_WAIT_SECONDS: f64 = 300.0;

/// Firefox's own prompt follows an approval of SCRIPT, and tells us only of a yes.
const PERMISSION_PATIENCE_MS: f64 = 30_000.0;

pub async fn request(call: &Call, arguments: RequestAccess) -> Outcome {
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
    tabs::scriptable(tab_id).await?;
    let link = links::join(Target::top(tab_id)).await?;
    let tab = tabs::get(tab_id).await?;
    let top = tab.place().ok().filter(|place| place.document.is_some()).ok_or_else(gone)?;
    let in_frame =
        frame.and_then(|address| link.place_of_frame(address)).filter(|place| place.is_foreign_frame);
    let ask = Ask {
        client: call.client.clone(),
        subject: Subject::Access(in_frame.unwrap_or(top)),
        terms: Terms { capabilities: capabilities.into_iter().collect(), lifetime, mode },
        reason: reason.unwrap_or_default(),
    };
    // Firefox's own permission is asked for at approval, so a rule alone does not settle SCRIPT.
    let lacks_permission =
        ask.terms.capabilities.contains(&Capability::Script) && !evaluate::is_permitted().await;
    let mut verdict = if lacks_permission { consult(&ask)? } else { put_to_user(&ask)? };
    let patience = (Date::now() + wait * 1000.0).min(call.deadline - 1000.0);
    while let Verdict::Pending { id, .. } = &verdict {
        if wait == 0.0 || firefox::until(patience, state::next_change()).await.is_none() {
            break;
        }
        verdict = match authority(|all| all.verdict(id, &ask)) {
            Some(verdict) => verdict,
            None => return Err(lapsed(tab_id, &link).await),
        };
    }
    if matches!(&verdict, Verdict::Granted { capabilities, .. } if capabilities.contains(&Capability::Script))
    {
        firefox::until(patience.min(Date::now() + PERMISSION_PATIENCE_MS), evaluate::permitted()).await;
    }
    let (status, request_id, capabilities) = match verdict {
        Verdict::Granted { id, capabilities } => (AccessStatus::Granted, id, capabilities),
        Verdict::Pending { id, .. } => (AccessStatus::Pending, Some(id), Vec::new()),
        Verdict::Denied { id } => (AccessStatus::Denied, Some(id), Vec::new()),
    };
    let mut granted_mode = matches!(status, AccessStatus::Granted).then_some(mode);
    if let Some(id) = request_id.as_ref().filter(|_| !matches!(status, AccessStatus::Pending)) {
        authority(|all| all.mark_told(id, &ask));
        granted_mode = granted_mode.map(|asked| authority(|all| all.approved_mode(id)).unwrap_or(asked));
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

async fn lapsed(tab: i32, link: &links::Link) -> dombridge_protocol::Error {
    match tabs::get(tab).await {
        Err(missing) => missing,
        Ok(_) if link.is_open() => {
            Code::Stopped.error("the request was withdrawn; ask again if you still need it")
        }
        Ok(_) => gone(),
    }
}

/// Troubles the user only for access that the client lacks.
pub fn put_to_user(ask: &Ask) -> Result<Verdict> {
    if !authority(|all| all.satisfies(ask)) {
        return consult(ask);
    }
    let approved = authority(|all| all.collect(ask));
    let id = if let Some(Verdict::Granted { id, .. }) = approved { id } else { None };
    Ok(Verdict::Granted { id, capabilities: ask.terms.capabilities.iter().copied().collect() })
}

fn consult(ask: &Ask) -> Result<Verdict> {
    if let Some(answer) = authority(|all| all.collect(ask)) {
        return Ok(answer);
    }
    let verdict = authority(|all| all.request(ask.clone(), firefox::new_id()))?;
    if let Verdict::Pending { id, is_new: true } = &verdict {
        let request = Request::new(id.clone(), ask.clone());
        store::audit(Event::Requested, Details::of_request(&request, &ask.terms));
    }
    state::announce();
    Ok(verdict)
}

pub fn list(client: &str) -> GrantList {
    let own = |items: Vec<Value>| {
        items.into_iter().filter(|item| item["clientId"] == client).filter_map(fields).collect()
    };
    GrantList { grants: own(view::grants()), pending: own(view::requests()) }
}

/// `by` is the client that gives the grant up, or `None` for the user.
pub async fn revoke(id: &str, by: Option<&str>) -> bool {
    let was_rule = authority(|all| all.rules.iter().any(|rule| rule.id == id));
    let Some(owner) = state::restrict(|all| all.revoke(id, by)) else { return false };
    store::audit(Event::Revoked, Details { grants: vec![id.to_owned()], ..Details::of(&owner) });
    if was_rule {
        store::save_rules().await;
    }
    true
}

pub fn audit(client: &str, limit: u32) -> AuditEvents {
    let events = store::log(|log| {
        log.entries(Some(client))
            .into_iter()
            .take(limit as usize)
            .filter_map(|entry| fields(json!(entry)))
            .collect()
    });
    AuditEvents { events }
}

fn fields(record: Value) -> Option<Map<String, Value>> {
    if let Value::Object(fields) = record { Some(fields) } else { None }
}

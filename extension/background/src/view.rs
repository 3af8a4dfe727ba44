//! The state as the popup and the options page show it. A client sees its own part of the same records.

use std::cell::RefCell;
use std::collections::BTreeSet;

use dombridge_authority::{Grant, Place, Request, Rule, Subject, Terms, built_in};
use dombridge_protocol::catalogue::browser::Lifetime;
use serde_json::{Value, json};

use crate::firefox::{self, PortId};
use crate::host;
use crate::state::authority;
use crate::store::{self, Unread};

thread_local!(static VIEWS: RefCell<BTreeSet<PortId>> = RefCell::default());

pub fn opened(port: PortId) {
    VIEWS.with_borrow_mut(|views| views.insert(port));
    refresh();
}

pub fn closed(port: PortId) {
    VIEWS.with_borrow_mut(|views| views.remove(&port));
}

pub fn refresh() {
    for port in VIEWS.with_borrow(Clone::clone) {
        let state = json!({
            "host": host::status(),
            "problem": store::problem(),
            "unread": store::unread(|all| all.iter().map(summary).collect::<Vec<_>>()),
            "requests": requests(),
            "grants": grants(),
            "builtInRule": built_in::rule(),
            "rules": authority(|all| json!(all.rules.iter().collect::<Vec<_>>())),
            "managedRules": authority(|all| json!(all.managed.iter().collect::<Vec<_>>())),
        });
        firefox::send_text(port, &state);
    }
}

fn summary(Unread { id, key, reason, .. }: &Unread) -> Value {
    json!({ "id": id, "key": key, "reason": reason })
}

/// With the `persistent` ones, which are the rules that name a client.
pub fn grants() -> Vec<Value> {
    let temporary =
        |Grant { id, client, place, terms, .. }: &Grant| record(id, client, terms, location(place));
    let persistent = |rule: &Rule, managed: bool| {
        let terms = Terms {
            capabilities: rule.capabilities.clone(),
            lifetime: Lifetime::Persistent,
            mode: rule.mode,
        };
        let client = rule.client.as_ref().filter(|_| rule.enabled)?;
        let about = json!({ "name": rule.name, "expression": rule.expression, "managed": managed });
        Some(record(&rule.id, client, &terms, about))
    };
    authority(|all| {
        let own = all.rules.iter().filter_map(|rule| persistent(rule, false));
        let managed = all.managed.iter().filter_map(|rule| persistent(rule, true));
        all.grants().iter().map(temporary).chain(own).chain(managed).collect()
    })
}

pub fn requests() -> Vec<Value> {
    let describe = |Request { id, ask, .. }: &Request| {
        let mut about = match &ask.subject {
            Subject::Access(place) => location(place),
            Subject::NewTab { address, url } => json!({ "origin": address.site(), "open": url.as_str() }),
        };
        about["reason"] = ask.reason.as_str().into();
        record(id, &ask.client, &ask.terms, about)
    };
    authority(|all| all.requests().iter().map(describe).collect())
}

fn location(place: &Place) -> Value {
    json!({ "tabId": place.tab, "origin": place.address.site(), "frame": place.is_foreign_frame })
}

fn record(
    id: &str,
    client: &str,
    Terms { capabilities, lifetime, mode }: &Terms,
    mut record: Value,
) -> Value {
    record["id"] = id.into();
    record["clientId"] = client.into();
    record["capabilities"] = json!(capabilities);
    record["lifetime"] = json!(lifetime);
    record["mode"] = json!(mode);
    record
}

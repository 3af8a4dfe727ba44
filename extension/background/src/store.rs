//! What outlasts Firefox: the rules, the audit log, and whether the host is to run. Each is one value in
//! `storage.local`, which writes it whole or not at all.

use std::cell::{Cell, RefCell};

use dombridge_authority::audit::{Details, Event, Log};
use dombridge_authority::{RuleFault, RuleSet, rule_file};
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use crate::firefox::{self, api};
use crate::state::{self, authority};

/// The log is written behind the calls, in one go, so that no call waits for the disk.
const AUDIT_DELAY_MS: u32 = 1000;

thread_local! {
    static LOG: RefCell<Log> = RefCell::default();
    static LOG_IS_DUE: Cell<bool> = const { Cell::new(false) };
    static UNREAD: RefCell<Vec<Unread>> = RefCell::default();
    /// Set while the storage may hold something that has been neither read nor set aside.
    static IS_FROZEN: Cell<bool> = const { Cell::new(false) };
    static PROBLEM: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A stored value that could not be read. It is kept until the user discards it.
#[derive(Serialize, Deserialize)]
pub struct Unread {
    pub id: String,
    pub key: String,
    pub reason: String,
    pub value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Local {
    rules: Value,
    audit: Value,
    running: Value,
    unread: Vec<Unread>,
}

/// Returns whether the host is to start.
pub async fn load() -> bool {
    // Without a managed manifest Firefox throws.
    let managed: Value = api("storage.managed.get", json!([null])).await.unwrap_or_default();
    if let Err(fault) = authority(|all| fill(&mut all.managed, &managed["rules"])) {
        PROBLEM.set(Some(format!("The managed rules are not in force. {fault}")));
    }
    let local: Local = api("storage.local.get", json!([null])).await.unwrap_or_else(|reason| {
        freeze(&reason);
        Local::default()
    });
    let known = local.unread.len();
    UNREAD.set(local.unread);
    load_rules(local.rules);
    load_log(local.audit);
    if unread(|all| all.len()) > known {
        // One write, so nothing is replaced before its copy is safe.
        let values = json!([{ "unread": unread(|all| json!(all)), "rules": rules(), "audit": log(|log| log.write()) }]);
        if let Err(reason) = api::<Value>("storage.local.set", values).await {
            freeze(&reason);
        }
    }
    local.running.as_bool().or(managed["autostart"].as_bool()).unwrap_or_default()
}

fn load_rules(stored: Value) {
    if let Err(fault) = authority(|all| fill(&mut all.rules, &stored)) {
        authority(|all| all.rules.put(rule_file::salvage(&stored), firefox::new_id)).ok();
        set_aside("rules", fault.0, stored);
    }
}

fn load_log(stored: Value) {
    match Log::read(stored.as_str().unwrap_or_default()) {
        Ok(log) => LOG.set(log),
        Err(_) if stored.is_null() => {}
        Err(reason) => set_aside("audit", reason, stored),
    }
}

fn fill(rules: &mut RuleSet, file: &Value) -> Result<(), RuleFault> {
    if file.is_null() { Ok(()) } else { rules.put(rule_file::read(file)?, firefox::new_id) }
}

fn set_aside(key: &str, reason: String, value: Value) {
    unread(|all| all.push(Unread { id: firefox::new_id(), key: key.to_owned(), reason, value }));
}

fn freeze(reason: &str) {
    IS_FROZEN.set(true);
    PROBLEM.set(Some(format!(
        "Firefox's storage failed ({reason}). Saved rules may not be in force, and neither rules nor the log are \
         saved. Restart Firefox."
    )));
}

/// What is wrong with the storage, for the user.
pub fn problem() -> Option<String> {
    PROBLEM.with_borrow(Clone::clone)
}

pub fn unread<T>(work: impl FnOnce(&mut Vec<Unread>) -> T) -> T {
    UNREAD.with_borrow_mut(work)
}

pub async fn discard_unread(id: &str) {
    unread(|all| all.retain(|each| each.id != id));
    save_unless_frozen("unread", unread(|all| json!(all))).await;
}

fn rules() -> Value {
    authority(|all| rule_file::write(&all.rules))
}

pub async fn save_rules() {
    save_unless_frozen("rules", rules()).await;
}

pub async fn save_running(running: bool) {
    save("running", running.into()).await;
}

pub async fn save_log() {
    save_unless_frozen("audit", log(|log| log.write()).into()).await;
}

async fn save_unless_frozen(key: &str, value: Value) {
    if !IS_FROZEN.get() {
        save(key, value).await;
    }
}

async fn save(key: &str, value: Value) {
    if let Err(reason) = api::<Value>("storage.local.set", json!([{ key: value }])).await {
        PROBLEM
            .set(Some(format!("Firefox could not save a change ({reason}). It holds until Firefox closes.")));
        state::announce();
    }
}

pub fn log<T>(work: impl FnOnce(&mut Log) -> T) -> T {
    LOG.with_borrow_mut(work)
}

pub fn audit(event: Event, details: Details) {
    log(|log| log.record(Date::new_0().to_iso_string().into(), event, details));
    if !LOG_IS_DUE.replace(true) {
        spawn_local(async {
            TimeoutFuture::new(AUDIT_DELAY_MS).await;
            LOG_IS_DUE.set(false);
            save_log().await;
        });
    }
}

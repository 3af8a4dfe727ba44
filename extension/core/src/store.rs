//! What outlasts Firefox: the rules, the audit log, and whether the host is to run. Each is one value in the
//! local storage, which writes it whole or not at all.

use dombridge_authority::audit::{Details, Event, Log};
use dombridge_authority::{RuleFault, RuleSet, rule_file};
use dombridge_messages::view::{Unread, UnreadKey};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::{Browser, StorageArea};
use crate::changes;
use crate::context::Core;
use crate::state::{SetAside, State};

/// The log is written behind the calls, in one go, so that no call waits for the disk.
const AUDIT_DELAY_MS: f64 = 1000.0;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Local {
    rules: Value,
    audit: Value,
    running: Value,
    fingerprints: Value,
    unread: Vec<SetAside>,
}

/// Returns whether the host is to start.
pub async fn load(core: &Core) -> bool {
    let browser = core.browser();
    // Without a managed manifest Firefox throws.
    let managed = browser.read_storage(StorageArea::Managed).await.unwrap_or_default();
    if let Err(fault) = core.authority(|all| fill(browser, &mut all.managed, &managed["rules"])) {
        core.state(|state| {
            state.store.problem = Some(format!("The managed rules are not in force. {fault}"))
        });
    }
    let local = browser.read_storage(StorageArea::Local).await;
    let local = local.and_then(|local| serde_json::from_value(local).map_err(|cause| cause.to_string()));
    let Local { rules, audit, running, fingerprints, unread } = local.unwrap_or_else(|reason| {
        freeze(core, &reason);
        Local::default()
    });
    let mended = core.state(|state| {
        let known = unread.len();
        state.store.unread = unread;
        state.store.fingerprints = serde_json::from_value(fingerprints).ok();
        load_rules(browser, state, rules);
        load_log(browser, state, audit);
        let State { store, authority, .. } = state;
        // One write, so nothing is replaced before its copy is safe.
        (store.unread.len() > known).then(|| {
            json!({ "unread": store.unread, "rules": rule_file::write(&authority.rules), "audit": store.log.write() })
        })
    });
    if let Some(values) = mended
        && let Err(reason) = browser.write_storage(values).await
    {
        freeze(core, &reason);
    }
    running.as_bool().or(managed["autostart"].as_bool()).unwrap_or_default()
}

fn load_rules(browser: &dyn Browser, state: &mut State, stored: Value) {
    if let Err(fault) = fill(browser, &mut state.authority.rules, &stored) {
        state.authority.rules.put(rule_file::salvage(&stored), || browser.new_id()).ok();
        let about = Unread { id: browser.new_id(), key: UnreadKey::Rules, reason: fault.0 };
        state.store.unread.push(SetAside { about, value: stored });
    }
}

fn load_log(browser: &dyn Browser, state: &mut State, stored: Value) {
    match Log::read(stored.as_str().unwrap_or_default()) {
        Ok(log) => state.store.log = log,
        Err(_) if stored.is_null() => {}
        Err(reason) => {
            let about = Unread { id: browser.new_id(), key: UnreadKey::Audit, reason };
            state.store.unread.push(SetAside { about, value: stored });
        }
    }
}

fn fill(browser: &dyn Browser, rules: &mut RuleSet, file: &Value) -> Result<(), RuleFault> {
    if file.is_null() { Ok(()) } else { rules.put(rule_file::read(file)?, || browser.new_id()) }
}

fn freeze(core: &Core, reason: &str) {
    core.state(|State { store, .. }| {
        store.is_frozen = true;
        store.problem = Some(format!(
            "Firefox's storage failed ({reason}). Saved rules may not be in force, and neither rules nor the log \
             are saved. Restart Firefox."
        ));
    });
}

pub async fn discard_unread(core: &Core, id: &str) {
    core.state(|state| state.store.unread.retain(|each| each.about.id != id));
    save_unless_frozen(core, |state| json!({ "unread": state.store.unread })).await;
}

/// With the tokens that they are for, so that neither is ever stored without the other.
pub async fn save_rules(core: &Core) {
    save_unless_frozen(core, |State { authority, store, .. }| json!({ "rules": rule_file::write(&authority.rules), "fingerprints": store.fingerprints })).await;
}

pub async fn save_running(core: &Core, running: bool) {
    save(core, json!({ "running": running })).await;
}

pub async fn save_log(core: &Core) {
    save_unless_frozen(core, |state| json!({ "audit": state.store.log.write() })).await;
}

async fn save_unless_frozen(core: &Core, values: impl FnOnce(&State) -> Value) {
    if let Some(values) = core.state(|state| (!state.store.is_frozen).then(|| values(state))) {
        save(core, values).await;
    }
}

async fn save(core: &Core, values: Value) {
    if let Err(reason) = core.browser().write_storage(values).await {
        let problem = format!("Firefox could not save a change ({reason}). It holds until Firefox closes.");
        core.state(|state| state.store.problem = Some(problem));
        changes::announce(core);
    }
}

pub fn audit(core: &Core, event: Event, details: Details) {
    let was_due = core.state(|State { store, .. }| {
        store.log.record(core.browser().timestamp(), event, details);
        std::mem::replace(&mut store.log_is_due, true)
    });
    if !was_due {
        core.spawn(async |core| {
            core.browser().sleep(AUDIT_DELAY_MS).await;
            core.state(|state| state.store.log_is_due = false);
            save_log(&core).await;
        });
    }
}

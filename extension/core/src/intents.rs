//! What the user does in the popup and on the options page. An error is a sentence to show them.

use dombridge_authority::audit::{Details, Event};
use dombridge_authority::expression::{Fault, Sites};
use dombridge_authority::{Address, Expression, Rule, built_in, rule_file};
use dombridge_messages::view::{Draft, Inspection, Intent};
use dombridge_protocol::catalogue::browser::Lifetime;
use serde_json::{Value, json};

use crate::context::Core;
use crate::{access, changes, host, store};

pub async fn carry_out(core: &Core, intent: Intent) -> Result<Value, String> {
    match intent {
        Intent::Start => {
            host::start(core);
            store::save_running(core, true).await;
        }
        Intent::Stop => {
            host::stop(core);
            store::save_running(core, false).await;
            store::save_log(core).await;
        }
        Intent::Approve { id, terms } => {
            let request = core.authority(|all| all.approve(&id, terms.clone())).map_err(|fault| fault.0)?;
            store::audit(core, Event::Approved, Details::of_request(&request, &terms));
            if terms.lifetime == Lifetime::Persistent {
                store::save_rules(core).await;
            }
        }
        Intent::Deny { id } => {
            if let Some(request) = core.authority(|all| all.deny(&id)) {
                store::audit(core, Event::Denied, Details::of_request(&request, &request.ask.terms));
            }
        }
        Intent::Revoke { id } => drop(access::revoke(core, &id, None).await),
        Intent::RevokeEverything => {
            changes::restrict(core, |all| all.revoke_everything());
            changes::stop_widgets(core, None);
            changes::end_leases(core, None);
            store::audit(core, Event::RevokedEverything, Details::default());
            store::save_rules(core).await;
        }
        Intent::SaveRule { rule } => return put_rules(core, vec![rule]).await,
        Intent::ImportRules { bytes } => {
            return put_rules(core, rule_file::import(&bytes).map_err(|fault| fault.0)?).await;
        }
        Intent::DeleteRule { id } => {
            changes::restrict(core, |all| all.rules.remove(&id));
            rules_changed(core).await;
        }
        Intent::ExportRules => return Ok(core.authority(|all| rule_file::write(&all.rules))),
        Intent::Inspect { draft, url } => return Ok(json!(inspect(draft, &url))),
        Intent::TryAddress { url } => return try_address(core, &url),
        Intent::ReadAudit => return Ok(core.state(|state| json!(state.store.log.entries(None)))),
        Intent::ExportAudit => return Ok(core.state(|state| state.store.log.export())),
        Intent::ExportUnread { id } => {
            let value = core.state(|state| {
                Some(state.store.unread.iter().find(|each| each.about.id == id)?.value.clone())
            });
            return value.ok_or_else(|| "This has been discarded.".into());
        }
        Intent::DiscardUnread { id } => store::discard_unread(core, &id).await,
        Intent::ClearAudit => {
            core.state(|state| state.store.log.clear());
            store::save_log(core).await;
        }
    }
    changes::announce(core);
    Ok(Value::Null)
}

/// Returns how many there were.
async fn put_rules(core: &Core, rules: Vec<Rule>) -> Result<Value, String> {
    let count = rules.len();
    changes::restrict(core, |all| all.rules.put(rules, || core.browser().new_id()))
        .map_err(|fault| fault.0)?;
    rules_changed(core).await;
    Ok(count.into())
}

async fn rules_changed(core: &Core) {
    store::audit(core, Event::RulesChanged, Details::default());
    store::save_rules(core).await;
}

fn inspect(draft: Draft, url: &str) -> Inspection {
    let (text, problem) = match draft {
        Draft::Text(text) => (text, None),
        Draft::Tree(tree) => (tree.to_string(), None),
        Draft::Sites(sites) => (sites.tree().to_string(), sites.problem()),
    };
    match text.parse::<Expression>() {
        Ok(expression) => {
            let matches = typed_address(url).map(|address| expression.matches(&address));
            let (tree, warnings) = (expression.tree(), expression.warnings());
            let sites = Sites::of(&tree);
            let summary = sites.as_ref().map(Sites::summary);
            Inspection { text, tree: Some(tree), fault: None, sites, summary, warnings, matches }
        }
        Err(fault) => {
            let fault = Fault { problem: problem.unwrap_or(fault.problem), ..fault };
            Inspection { text, fault: Some(fault), ..Inspection::default() }
        }
    }
}

fn try_address(core: &Core, url: &str) -> Result<Value, String> {
    let address = typed_address(url).ok_or("This is not an address yet.")?;
    let built_in = built_in::matches(&address).then(|| json!(built_in::rule()));
    Ok(core.authority(|all| {
        let rules =
            all.managed.matching(&address).chain(all.rules.matching(&address)).map(|rule| json!(rule));
        built_in.into_iter().chain(rules).collect()
    }))
}

/// People leave the scheme out.
fn typed_address(text: &str) -> Option<Address> {
    let text = text.trim();
    if text.contains("://") { Address::parse(text) } else { Address::parse(&format!("https://{text}")) }
}

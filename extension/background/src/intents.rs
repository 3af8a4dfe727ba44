//! What the user does in the popup and on the options page. An error is a sentence to show them.

use dombridge_authority::audit::{Details, Event};
use dombridge_authority::expression::Node;
use dombridge_authority::{Address, Expression, Rule, Terms, built_in, rule_file};
use dombridge_link::ToDocument;
use dombridge_protocol::catalogue::browser::Lifetime;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::state::{self, authority};
use crate::{access, firefox, host, links, store};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Intent {
    Start,
    Stop,
    Approve {
        id: String,
        terms: Terms,
    },
    Deny {
        id: String,
    },
    Revoke {
        id: String,
    },
    RevokeEverything,
    SaveRule {
        rule: Rule,
    },
    DeleteRule {
        id: String,
    },
    ImportRules {
        bytes: Vec<u8>,
    },
    ExportRules,
    /// Gives a draft's text and tree, whichever of them the user has changed, and its verdict on `url`.
    Inspect {
        draft: Draft,
        url: String,
    },
    /// Gives the saved rules that match.
    TryAddress {
        url: String,
    },
    ReadAudit,
    ExportAudit,
    ClearAudit,
    ExportUnread {
        id: String,
    },
    DiscardUnread {
        id: String,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Draft {
    Text(String),
    Tree(Node),
}

pub async fn carry_out(intent: Intent) -> Result<Value, String> {
    match intent {
        Intent::Start => {
            host::start();
            store::save_running(true).await;
        }
        Intent::Stop => {
            host::stop();
            store::save_running(false).await;
            store::save_log().await;
        }
        Intent::Approve { id, terms } => {
            let request = authority(|all| all.approve(&id, terms.clone())).map_err(|fault| fault.0)?;
            store::audit(Event::Approved, Details::of_request(&request, &terms));
            if terms.lifetime == Lifetime::Persistent {
                store::save_rules().await;
            }
        }
        Intent::Deny { id } => {
            if let Some(request) = authority(|all| all.deny(&id)) {
                store::audit(Event::Denied, Details::of_request(&request, &request.ask.terms));
            }
        }
        Intent::Revoke { id } => drop(access::revoke(&id, None).await),
        Intent::RevokeEverything => {
            state::restrict(|all| all.revoke_everything());
            links::all().iter().for_each(|link| link.send(&ToDocument::StopWidgets { client: None }));
            store::audit(Event::RevokedEverything, Details::default());
            store::save_rules().await;
        }
        Intent::SaveRule { rule } => return put_rules(vec![rule]).await,
        Intent::ImportRules { bytes } => {
            return put_rules(rule_file::import(&bytes).map_err(|fault| fault.0)?).await;
        }
        Intent::DeleteRule { id } => {
            state::restrict(|all| all.rules.remove(&id));
            rules_changed().await;
        }
        Intent::ExportRules => return Ok(authority(|all| rule_file::write(&all.rules))),
        Intent::Inspect { draft, url } => return Ok(inspect(draft, &url)),
        Intent::TryAddress { url } => return try_address(&url),
        Intent::ReadAudit => return Ok(store::log(|log| json!(log.entries(None)))),
        Intent::ExportAudit => return Ok(store::log(|log| log.export())),
        Intent::ExportUnread { id } => {
            let value = store::unread(|all| Some(all.iter().find(|each| each.id == id)?.value.clone()));
            return value.ok_or_else(|| "This has been discarded.".into());
        }
        Intent::DiscardUnread { id } => store::discard_unread(&id).await,
        Intent::ClearAudit => {
            store::log(|log| log.clear());
            store::save_log().await;
        }
    }
    state::announce();
    Ok(Value::Null)
}

/// Returns how many there were.
async fn put_rules(rules: Vec<Rule>) -> Result<Value, String> {
    let count = rules.len();
    state::restrict(|all| all.rules.put(rules, firefox::new_id)).map_err(|fault| fault.0)?;
    rules_changed().await;
    Ok(count.into())
}

async fn rules_changed() {
    store::audit(Event::RulesChanged, Details::default());
    store::save_rules().await;
}

fn inspect(draft: Draft, url: &str) -> Value {
    let text = match draft {
        Draft::Text(text) => text,
        Draft::Tree(tree) => tree.to_string(),
    };
    match text.parse::<Expression>() {
        Ok(expression) => {
            let matches = typed_address(url).map(|address| expression.matches(&address));
            json!({ "text": text, "tree": expression.tree(), "matches": matches })
        }
        Err(fault) => json!({ "text": text, "fault": fault }),
    }
}

fn try_address(url: &str) -> Result<Value, String> {
    let address = typed_address(url).ok_or("This is not an address yet.")?;
    let built_in = built_in::matches(&address).then(|| json!(built_in::rule()));
    Ok(authority(|all| {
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

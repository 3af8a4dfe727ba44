use std::collections::BTreeSet;

use dombridge_protocol::catalogue::browser::GrantMode;
use dombridge_protocol::{Capability, excerpt};
use serde::{Deserialize, Serialize};

use crate::{Address, Expression};

const MAX_RULES: usize = 1000;

/// Standing access to every address that the expression matches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
// A misspelt `client` or `mode` would otherwise widen access.
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(default)]
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(default = "enabled_by_default")]
    pub enabled: bool,
    pub expression: String,
    pub capabilities: BTreeSet<Capability>,
    #[serde(default)]
    pub mode: GrantMode,
    /// Without one, the rule holds for every client.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client: Option<String>,
    /// An approval made it and nobody has edited it, so it holds nothing that the user wrote.
    #[serde(default, rename = "fromApproval", skip_serializing_if = "std::ops::Not::not")]
    pub from_approval: bool,
}

fn enabled_by_default() -> bool {
    true
}

/// Why rules were refused, as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleFault(pub String);

/// Rules that are all valid. A change that would break that is refused whole.
#[derive(Clone, Debug, Default)]
pub struct RuleSet(Vec<(Rule, Expression)>);

impl RuleSet {
    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter().map(|(rule, _)| rule)
    }

    /// The enabled rules that match, whatever their client.
    pub fn matching<'a>(&'a self, address: &'a Address) -> impl Iterator<Item = &'a Rule> {
        let holds = |(rule, expression): &&(Rule, Expression)| rule.enabled && expression.matches(address);
        self.0.iter().filter(holds).map(|(rule, _)| rule)
    }

    /// Adds these rules, each in the place of the one with its id. `new_id` names those that have none.
    pub fn put(&mut self, rules: Vec<Rule>, mut new_id: impl FnMut() -> String) -> Result<(), RuleFault> {
        let mut next = self.0.clone();
        let mut seen = BTreeSet::new();
        for mut rule in rules {
            let expression = check(&mut rule)
                .map_err(|(_, problem)| RuleFault(format!("“{}”: {problem}.", excerpt(&rule.name))))?;
            if rule.id.is_empty() || !seen.insert(rule.id.clone()) {
                rule.id = new_id();
            }
            match next.iter_mut().find(|(old, _)| old.id == rule.id) {
                Some(old) => {
                    rule.from_approval &= old.0 == Rule { enabled: old.0.enabled, ..rule.clone() };
                    *old = (rule, expression);
                }
                None => next.push((rule, expression)),
            }
        }
        if next.len() > MAX_RULES {
            return Err(RuleFault(format!("There can be {MAX_RULES} rules at most. Delete or join some.")));
        }
        self.0 = next;
        Ok(())
    }

    pub fn remove(&mut self, id: &str) -> Option<Rule> {
        let index = self.0.iter().position(|(rule, _)| rule.id == id)?;
        Some(self.0.remove(index).0)
    }

    /// Deletes the rule if an approval made it, and otherwise switches it off.
    pub(crate) fn revoke(&mut self, id: &str) {
        self.0.retain(|(rule, _)| rule.id != id || !rule.from_approval);
        self.0.iter_mut().filter(|(rule, _)| rule.id == id).for_each(|(rule, _)| rule.enabled = false);
    }

    /// Rules are the user's work, so they are switched off and not deleted.
    pub(crate) fn disable_all(&mut self) {
        self.0.iter_mut().for_each(|(rule, _)| rule.enabled = false);
    }
}

/// Tidies the rule. A refusal has the field and its problem.
pub(crate) fn check(rule: &mut Rule) -> Result<Expression, (&'static str, String)> {
    rule.name = rule.name.trim().to_owned();
    if rule.name.is_empty() {
        "Unnamed rule".clone_into(&mut rule.name);
    }
    rule.client = rule.client.as_deref().map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
    let expression = rule.expression.parse().map_err(|fault| ("expression", format!("{fault}")))?;
    if rule.capabilities.is_empty() {
        return Err(("capabilities", "choose at least one capability".into()));
    }
    Ok(expression)
}

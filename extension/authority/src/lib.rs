//! Decides what each MCP client may do. No I/O and no clock: the background tells it what happens.

mod address;
pub mod audit;
pub mod built_in;
mod consent;
mod decide;
pub mod expression;
mod grants;
pub mod rule_file;
mod rules;

pub use address::Address;
pub use consent::{AccessRequest, Ask, Subject, Verdict};
pub use decide::{Need, Pass};
pub use expression::Expression;
pub use grants::{Grant, Place, Terms};
pub use rules::{Rule, RuleFault, RuleSet};

/// Everything that the user has allowed or is being asked to allow.
#[derive(Default)]
pub struct Authority {
    /// The user's rules, with the `persistent` grants among them.
    pub rules: RuleSet,
    /// Rules from `dombridge firefox` or an administrator, which the user cannot edit.
    pub managed: RuleSet,
    grants: Vec<Grant>,
    requests: Vec<AccessRequest>,
    answers: Vec<consent::Answer>,
}

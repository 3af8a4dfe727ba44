//! The rule language: `host`, `glob`, `regex` and `scheme`, joined by AND, OR and NOT.

mod condition;
mod exclusions;
mod glob;
mod parse;
mod sites;

use std::fmt;
use std::str::FromStr;

pub use condition::{Condition, Predicate};
use serde::{Deserialize, Serialize};
pub use sites::Sites;

use crate::Address;

pub const MAX_CHARS: usize = 4096;

/// Why an expression was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{problem} (at character {position})")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Fault {
    pub problem: String,
    /// Counts characters from 1.
    pub position: usize,
}

/// An expression as the visual editor shows it. `C` is how a condition is held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Node<C = Condition> {
    Group { operator: Operator, children: Vec<Node<C>> },
    Condition(C),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Operator {
    And,
    Or,
    Nand,
    Nor,
}

impl Operator {
    fn is_negated(self) -> bool {
        matches!(self, Self::Nand | Self::Nor)
    }

    fn needs_all(self) -> bool {
        matches!(self, Self::And | Self::Nand)
    }
}

impl<C> Node<C> {
    fn group(operator: Operator, children: Vec<Self>) -> Self {
        Self::Group { operator, children }
    }
}

impl Node {
    pub fn allowing(conditions: Vec<Self>) -> Self {
        Self::allowing_except(conditions, Vec::new())
    }

    /// AND(OR, NOR): what to allow, and what to leave out of it.
    fn allowing_except(allowed: Vec<Self>, except: Vec<Self>) -> Self {
        let parts = vec![Self::group(Operator::Or, allowed), Self::group(Operator::Nor, except)];
        Self::group(Operator::And, parts)
    }

    fn write(&self, text: &mut fmt::Formatter<'_>, is_root: bool) -> fmt::Result {
        let (operator, children) = match self {
            Self::Condition(condition) => return write!(text, "{condition}"),
            Self::Group { operator, children } => (*operator, children),
        };
        if children.is_empty() {
            return text.write_str(if operator.is_negated() { "TRUE" } else { "FALSE" });
        }
        // Brackets around a single condition bring its group back when the text is read.
        let (open, close) = match (operator.is_negated(), is_root) {
            (true, _) => ("NOT (", ")"),
            (false, true) => ("", ""),
            (false, false) => ("(", ")"),
        };
        text.write_str(open)?;
        for (index, child) in children.iter().enumerate() {
            if index > 0 {
                text.write_str(if operator.needs_all() { " AND " } else { " OR " })?;
            }
            child.write(text, false)?;
        }
        text.write_str(close)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, text: &mut fmt::Formatter<'_>) -> fmt::Result {
        // With nothing to leave out, what is allowed says it all. `Expression::tree` brings the rest back.
        if let Self::Group { operator: Operator::And, children } = self
            && let [allowed @ Self::Group { operator: Operator::Or, .. }, except] = &children[..]
            && *except == Self::group(Operator::Nor, Vec::new())
        {
            return allowed.write(text, true);
        }
        self.write(text, true)
    }
}

/// A checked expression, ready to match.
#[derive(Clone, Debug)]
pub struct Expression(Node<condition::Matcher>);

impl FromStr for Expression {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        parse::parse(text).map(Self)
    }
}

impl Expression {
    pub fn matches(&self, address: &Address) -> bool {
        verdict(&self.0, address)
    }

    /// The root is always a group, so that the editor has somewhere to add to, and to leave out of.
    pub fn tree(&self) -> Node {
        match source(&self.0) {
            condition @ Node::Condition(_) => Node::allowing(vec![condition]),
            Node::Group { operator: Operator::Or, children } => Node::allowing(children),
            group => group,
        }
    }

    /// A sentence for the user about each exclusion that can never apply.
    pub fn warnings(&self) -> Vec<String> {
        exclusions::warnings(&self.0)
    }
}

fn verdict(node: &Node<condition::Matcher>, address: &Address) -> bool {
    match node {
        Node::Condition(matcher) => matcher.matches(address),
        Node::Group { operator, children } => {
            let mut verdicts = children.iter().map(|child| verdict(child, address));
            // An empty AND matches nothing, so that a rule which is half built grants nothing.
            let plain = if operator.needs_all() {
                !children.is_empty() && verdicts.all(|holds| holds)
            } else {
                verdicts.any(|holds| holds)
            };
            plain != operator.is_negated()
        }
    }
}

fn source(node: &Node<condition::Matcher>) -> Node {
    match node {
        Node::Condition(matcher) => Node::Condition(matcher.source.clone()),
        Node::Group { operator, children } => Node::group(*operator, children.iter().map(source).collect()),
    }
}

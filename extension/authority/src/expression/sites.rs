//! "These sites, except those": the lists that people type, to and from an expression.

use dombridge_protocol::excerpt;
use serde::{Deserialize, Serialize};

use super::condition::Matcher;
use super::glob::split_port;
use super::{Condition, Node, Operator, Predicate};

const EVERY_SITE: &str = "*";

/// Two lists, as typed. White space or commas part their entries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sites {
    pub allowed: String,
    pub except: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum List {
    Allowed,
    Except,
}

impl Sites {
    /// `None` unless the lists mean exactly what the tree does.
    pub fn of(tree: &Node) -> Option<Self> {
        let (mut allowed, mut except) = (None, Vec::new());
        sort_into(tree, &mut allowed, &mut except)?;
        Some(Self {
            allowed: allowed.map_or(Some(EVERY_SITE.into()), |all| text_for(&all, List::Allowed))?,
            except: text_for(&except, List::Except)?,
        })
    }

    pub fn tree(&self) -> Node {
        let nodes = |text, list| conditions_in(text, list).into_iter().map(Node::Condition).collect();
        Node::allowing_except(nodes(&self.allowed, List::Allowed), nodes(&self.except, List::Except))
    }

    /// What is wrong with the first entry that names no site.
    pub fn problem(&self) -> Option<String> {
        let first_bad = |text, list| {
            entries(text)
                .find(|entry| conditions(entry, list).into_iter().any(|one| Matcher::new(one).is_err()))
        };
        let entry = first_bad(&self.allowed, List::Allowed).or(first_bad(&self.except, List::Except))?;
        Some(format!(
            "“{}” is not a site; write one like example.com, *.example.com or example.com/docs",
            excerpt(entry)
        ))
    }

    /// How far the lists reach, in words.
    pub fn summary(&self) -> String {
        let in_words = |text| entries(text).map(reach).collect::<Vec<_>>().join(", ");
        match (in_words(&self.allowed), in_words(&self.except)) {
            (allowed, _) if allowed.is_empty() => "no site".into(),
            (allowed, except) if except.is_empty() => allowed,
            (allowed, except) => format!("{allowed}, except {except}"),
        }
    }
}

fn reach(entry: &str) -> String {
    match entry.strip_prefix("*.") {
        Some(name) if !name.contains(['/', ':']) => format!("{name} with its subdomains"),
        _ if entry == EVERY_SITE => "every site".into(),
        _ => entry.into(),
    }
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| char.is_whitespace() || ",;".contains(char)).filter(|entry| !entry.is_empty())
}

fn conditions_in(text: &str, list: List) -> Vec<Condition> {
    entries(text).flat_map(|entry| conditions(entry, list)).collect()
}

/// An entry stands for every port, and for http and https, unless it names one. A path stands for all that
/// starts with it. `*.` takes in the bare name too, as it does in `host`.
fn conditions(entry: &str, list: List) -> Vec<Condition> {
    let glob = |value| Condition { predicate: Predicate::Glob, value };
    if entry == EVERY_SITE {
        return vec![glob(entry.into())];
    }
    let (scheme, rest) = entry.split_at(entry.find("://").map_or(0, |start| start + "://".len()));
    let (site, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let port = split_port(site).1;
    let is_web = ["http://", "https://"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let scheme = match (scheme, port) {
        // An address leaves these ports out, which a glob knows only from its scheme.
        ("", ":80") => "http://",
        ("", ":443") => "https://",
        // Who pastes an address to leave it out does not mean to leave its twin under the other scheme in.
        (_, "") if is_web && list == List::Except && site != EVERY_SITE => "",
        _ => scheme,
    };
    let host = Condition { predicate: Predicate::Host, value: site.into() };
    if scheme.is_empty() && matches!(path, "" | "/") && Matcher::new(host.clone()).is_ok() {
        return vec![host];
    }
    let path = path.trim_start_matches('/').trim_end_matches('*');
    let takes_any_port = scheme.is_empty() && port.is_empty() && site != EVERY_SITE;
    let ports = if takes_any_port { &["", ":*"][..] } else { &[""] };
    // A glob would take the start of `data*` for that of a scheme.
    let scheme = if scheme.is_empty() && site.find('*') > Some(0) { "*://" } else { scheme };
    let sites = [Some(site), site.strip_prefix("*.")].into_iter().flatten();
    sites
        .flat_map(|site| ports.iter().map(move |port| glob(format!("{scheme}{site}{port}/{path}*"))))
        .collect()
}

/// The list that gives just these conditions, if there is one.
fn text_for(wanted: &[&Condition], list: List) -> Option<String> {
    let (mut lines, mut rest) = (Vec::new(), wanted);
    while let Some(first) = rest.first() {
        lines.push(first.value.as_str());
        rest = &rest[first_entry(rest.iter().copied(), list)?..];
    }
    Some(lines.join("\n"))
}

/// How many of these the first one makes, if its value is typed as an entry. `None` if it makes others.
pub(super) fn first_entry<'a>(all: impl Iterator<Item = &'a Condition>, list: List) -> Option<usize> {
    let mut all = all.peekable();
    let made = conditions_in(&all.peek()?.value, list);
    (!made.is_empty() && all.take(made.len()).eq(&made)).then_some(made.len())
}

/// Fails unless `node` joins with AND one choice of conditions, at most, and exclusions.
fn sort_into<'a>(
    node: &'a Node,
    allowed: &mut Option<Vec<&'a Condition>>,
    except: &mut Vec<&'a Condition>,
) -> Option<()> {
    match node {
        Node::Group { operator: Operator::And, children } if !children.is_empty() => {
            children.iter().try_for_each(|child| sort_into(child, allowed, except))
        }
        Node::Group { operator: Operator::Nor, children } => {
            children.iter().try_for_each(|child| choices(child, except))
        }
        _ if allowed.is_none() => choices(node, allowed.insert(Vec::new())),
        _ => None,
    }
}

fn choices<'a>(node: &'a Node, found: &mut Vec<&'a Condition>) -> Option<()> {
    match node {
        Node::Condition(condition) => {
            found.push(condition);
            Some(())
        }
        Node::Group { operator: Operator::Or, children } => {
            children.iter().try_for_each(|child| choices(child, found))
        }
        Node::Group { .. } => None,
    }
}

//! Finds the exclusions that can never apply.
//!
//! Addresses fall into a few kinds that a rule's hosts and schemes tell apart, and each kind is tried. What a
//! pattern makes of a path stays unknown, so an exclusion that is reported does nothing for certain.

use std::collections::BTreeSet;

use dombridge_protocol::excerpt;

use super::condition::{Matcher, Test};
use super::{Operator, sites, source};

type Node = super::Node<Matcher>;

/// A label that no rule can name.
const UNNAMED: &str = "?";

#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Web(&'static str),
    Other,
    /// As in `blob:https://example.com/…`, where a glob sees a host and `host` sees none.
    Wrapping,
}

struct Kind {
    scheme: Scheme,
    host: String,
}

/// A sentence for the user about each such exclusion.
pub(super) fn warnings(root: &Node) -> Vec<String> {
    let mut names = BTreeSet::from([UNNAMED.to_owned()]);
    collect_hosts(root, &mut names);
    let schemes = [Scheme::Web("http"), Scheme::Web("https"), Scheme::Other, Scheme::Wrapping];
    let kinds = names.iter().flat_map(|host| schemes.map(|scheme| Kind { scheme, host: host.clone() }));
    let kinds: Vec<_> = kinds.collect();
    let mut found = Vec::new();
    search(root, &kinds.iter().collect::<Vec<_>>(), &mut found);
    found
}

fn collect_hosts(node: &Node, names: &mut BTreeSet<String>) {
    match node {
        Node::Group { children, .. } => children.iter().for_each(|child| collect_hosts(child, names)),
        Node::Condition(Matcher { test: Test::Host(host) | Test::Pattern(_, Some(host)), .. }) => {
            names.extend([host.name.clone(), format!("{UNNAMED}.{}", host.name)]);
        }
        Node::Condition(_) => {}
    }
}

/// `kinds` are those for which the rule's verdict may hang on this node.
fn search(node: &Node, kinds: &[&Kind], found: &mut Vec<String>) {
    let Node::Group { operator, children } = node else { return };
    let is_never = |node: &Node, value: bool| kinds.iter().all(|kind| verdict(node, kind) == Some(!value));
    match operator {
        Operator::Nor => {
            let idle = by_entry(children).into_iter();
            let idle = idle.filter(|entry| entry.iter().all(|child| is_never(child, true)));
            found.extend(idle.map(|entry| {
                format!(
                    "Leaving out {} changes nothing: the rule covers the same pages without that. Check its \
                     spelling and its place.",
                    name(&entry[0])
                )
            }));
        }
        Operator::Nand if is_never(node, false) => found.push(format!(
            "This does not leave out {}: NAND leaves out only a page that fits all of them at once. To leave \
             out each, change NAND to NOR in the rule's editor.",
            children.iter().map(name).collect::<Vec<_>>().join(" or ")
        )),
        Operator::Nand => {}
        Operator::And | Operator::Or => {
            let settling = |kind: &&Kind| -> Vec<usize> {
                let settles = |index: &usize| verdict(&children[*index], kind) == Some(!operator.needs_all());
                (0..children.len()).filter(settles).take(2).collect()
            };
            let settled_by: Vec<_> = kinds.iter().map(settling).collect();
            for (index, child) in children.iter().enumerate() {
                let open = kinds.iter().zip(&settled_by).filter(|(_, by)| by.iter().all(|by| *by == index));
                search(child, &open.map(|(kind, _)| *kind).collect::<Vec<_>>(), found);
            }
        }
    }
}

/// One entry of the lists may have made several globs, and the user knows them as one.
fn by_entry(mut nodes: &[Node]) -> Vec<&[Node]> {
    let mut entries = Vec::new();
    while !nodes.is_empty() {
        let conditions = nodes.iter().map_while(|node| match node {
            Node::Condition(matcher) => Some(&matcher.source),
            Node::Group { .. } => None,
        });
        let entry;
        (entry, nodes) = nodes.split_at(sites::first_entry(conditions, sites::List::Except).unwrap_or(1));
        entries.push(entry);
    }
    entries
}

fn name(node: &Node) -> String {
    match node {
        Node::Condition(matcher) => format!("“{}”", excerpt(&matcher.source.value)),
        group => excerpt(&source(group).to_string()),
    }
}

/// `None` if addresses of this kind may differ.
fn verdict(node: &Node, kind: &Kind) -> Option<bool> {
    let (operator, children) = match node {
        Node::Group { operator, children } => (operator, children),
        Node::Condition(matcher) => return verdict_of_test(&matcher.test, kind),
    };
    let mut plain = Some(operator.needs_all() && !children.is_empty());
    for child in children {
        match verdict(child, kind) {
            Some(holds) if holds != operator.needs_all() => return Some(holds != operator.is_negated()),
            Some(_) => {}
            None => plain = None,
        }
    }
    plain.map(|plain| plain != operator.is_negated())
}

fn verdict_of_test(test: &Test, kind: &Kind) -> Option<bool> {
    match (test, kind.scheme) {
        (Test::Host(host), scheme) => Some(scheme != Scheme::Wrapping && host.covers(&kind.host)),
        (Test::Scheme(name), Scheme::Web(scheme)) => Some(name == scheme),
        (Test::Scheme(name), _) => matches!(name.as_str(), "http" | "https").then_some(false),
        (Test::Pattern(_, host), _) => host.as_ref().filter(|host| !host.covers(&kind.host)).map(|_| false),
    }
}

use js_sys::Reflect;
use wasm_bindgen::JsValue;
use web_sys::{Element, Node};

use super::Undone;
use super::attribute::{Attribute, AttributeChange};
use super::field::FieldChange;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::tree;

type Applied = Result<(), JsValue>;

/// What the nodes that a change keeps alive weigh, beside its text.
const NODE_WEIGHT: usize = 100;

/// The changes that one call made, in order.
#[derive(Default)]
pub(crate) struct Edit {
    changes: Vec<Change>,
    weight: usize,
}

enum Change {
    Children(Splice),
    Attribute(AttributeChange),
    Value(FieldChange),
}

struct Splice {
    parent: Node,
    removed: Vec<Node>,
    added: Vec<Node>,
    previous: Option<Node>,
    next: Option<Node>,
    /// New children can change what a textarea or a select shows.
    field: Option<FieldChange>,
}

impl Edit {
    /// Takes out `removed`, which are neighbours, and puts `new` (a node or a fragment) before `next`.
    pub fn splice(
        &mut self,
        parent: &Node,
        removed: Vec<Node>,
        new: Option<&Node>,
        next: Option<Node>,
    ) -> Applied {
        let previous = match removed.first().or(next.as_ref()) {
            Some(first) => first.dom_previous_sibling(),
            None => parent.dom_last_child(),
        };
        let added = match new {
            Some(new) if new.dom_node_type() == Node::DOCUMENT_FRAGMENT_NODE => tree::children(new).collect(),
            _ => Vec::from_iter(new.cloned()),
        };
        self.weight += NODE_WEIGHT * (removed.len() + added.len());
        let field = tree::as_element(parent)
            .and_then(|parent| tree::closest_in_root(&parent, "textarea,select"))
            .map(FieldChange::start);
        // Taking out a focused field runs the page's listeners, which may move the other nodes.
        let is_child = |node: &&Node| node.dom_parent_node().as_ref() == Some(parent);
        let applied = removed
            .iter()
            .filter(is_child)
            .try_for_each(|node| parent.dom_remove_child(node).map(drop))
            .and_then(|()| {
                new.map_or(Ok(()), |new| {
                    parent.dom_insert_before(new, next.as_ref().filter(is_child)).map(drop)
                })
            });
        let field = field.map(FieldChange::finish);
        self.changes.push(Change::Children(Splice {
            parent: parent.clone(),
            removed,
            added,
            previous,
            next,
            field,
        }));
        applied
    }

    pub fn replace_children(&mut self, element: &Element, new: Option<&Node>) -> Applied {
        let parent = contents(element);
        self.splice(&parent, tree::children(&parent).collect(), new, None)
    }

    pub fn restyle(&mut self, element: &Element, apply: impl FnOnce() -> Applied) -> Applied {
        self.change_attribute(element, Attribute::Style, apply)
    }

    pub fn reclass(&mut self, element: &Element, apply: impl FnOnce() -> Applied) -> Applied {
        self.change_attribute(element, Attribute::Class, apply)
    }

    fn change_attribute(
        &mut self,
        element: &Element,
        attribute: Attribute,
        apply: impl FnOnce() -> Applied,
    ) -> Applied {
        let (change, applied) = AttributeChange::record(element, attribute, apply);
        self.weight += NODE_WEIGHT + change.bytes();
        self.changes.push(Change::Attribute(change));
        applied
    }

    /// Returns whether the field now has exactly this value.
    pub fn set_value(&mut self, field: &Element, value: &str) -> Result<bool, JsValue> {
        let change = FieldChange::start(field.clone());
        Reflect::set(field, &"value".into(), &value.into())?;
        let change = change.finish();
        let is_exact = change.after == value;
        self.weight += NODE_WEIGHT;
        self.changes.push(Change::Value(change));
        Ok(is_exact)
    }

    /// Counts the text that was written, which a later write may take out of the page.
    pub fn add_weight(&mut self, bytes: usize) {
        self.weight += bytes;
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }

    pub(super) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The elements within which a revert would change something.
    pub(super) fn places(&self) -> impl Iterator<Item = Element> {
        self.changes.iter().filter_map(|change| match change {
            Change::Children(splice) => tree::as_element(&splice.parent),
            Change::Attribute(change) => {
                tree::holder(&change.element).or_else(|| Some(change.element.clone()))
            }
            Change::Value(change) => Some(change.field.clone()),
        })
    }

    pub fn revert(self) -> Undone {
        let revert = |change| match change {
            Change::Children(splice) => Splice::revert(splice),
            Change::Attribute(change) => change.revert(),
            Change::Value(change) if change.is_current() => change.restore().map(|()| Undone::All),
            Change::Value(_) => Ok(Undone::Nothing),
        };
        let each = self.changes.into_iter().rev().map(|change| revert(change).unwrap_or(Undone::Nothing));
        each.reduce(Undone::and).unwrap_or(Undone::Nothing)
    }
}

/// A template keeps its children in a fragment of their own.
fn contents(element: &Element) -> Node {
    let content = (element.dom_local_name() == "template").then(|| element.object("content"));
    content.flatten().unwrap_or_else(|| element.clone()).into()
}

impl Splice {
    fn revert(self) -> Result<Undone, JsValue> {
        let parent = &self.parent;
        let is_child = |node: &&Node| node.dom_parent_node().as_ref() == Some(parent);
        let ours: Vec<_> = self.added.iter().filter(is_child).collect();
        if ours.is_empty() && !self.added.is_empty() {
            return Ok(Undone::Nothing);
        }
        let is_complete = ours.len() == self.added.len()
            && self.removed.iter().all(|node| node.dom_parent_node().is_none());
        let next = match (ours.last(), self.next.as_ref().filter(is_child), self.previous.as_ref()) {
            (Some(last), ..) => last.dom_next_sibling(),
            (None, Some(next), _) => Some(next.clone()),
            (None, None, Some(previous)) => {
                Some(previous).filter(is_child).and_then(|node| node.dom_next_sibling())
            }
            (None, None, None) => parent.dom_first_child(),
        };
        let field = self.field.as_ref().filter(|field| field.is_current());
        ours.into_iter().try_for_each(|node| parent.dom_remove_child(node).map(drop))?;
        // A node that the page has put elsewhere since stays there.
        for node in self.removed.iter().filter(|node| node.dom_parent_node().is_none()) {
            parent.dom_insert_before(node, next.as_ref().filter(is_child))?;
        }
        field
            .map_or(Ok(()), FieldChange::restore)
            .map(|()| if is_complete { Undone::All } else { Undone::Part })
    }
}

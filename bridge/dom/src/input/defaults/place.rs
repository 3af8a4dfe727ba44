//! Finds a field again after the page has drawn it anew, so that its value is not read from a discarded copy.

use web_sys::{Element, Node};

use crate::context::Context;
use crate::node::native::Native;
use crate::node::refs;
use crate::node::tree;

pub struct Place {
    field: Element,
    root: Node,
    marks: Marks,
    /// The fields with the same marks, this one among them.
    peers: Vec<Element>,
}

type Marks = [Option<String>; 4];

impl Place {
    pub fn of(field: &Element) -> Self {
        let (root, marks) = (field.dom_get_root_node(), marks(field));
        Self { peers: marked(&root, field, &marks), field: field.clone(), root, marks }
    }

    /// The field, or what stands in its place. Tells the caller if there is neither.
    pub fn occupant(&self, cx: &mut Context) -> Option<Element> {
        if refs::is_in_page(&self.field) {
            return Some(self.field.clone());
        }
        let peers = Some(&self.root).filter(|root| refs::is_in_page(root));
        let peers = peers.map(|root| marked(root, &self.field, &self.marks)).unwrap_or_default();
        let rank = self.peers.iter().position(|peer| *peer == self.field);
        let found = rank.filter(|_| peers.len() == self.peers.len()).and_then(|rank| peers.get(rank));
        if found.is_none() {
            cx.differs(
                "the page has removed or replaced the field, so its value is unknown; take a new snapshot"
                    .to_owned(),
            );
        }
        found.cloned()
    }
}

fn marks(field: &Element) -> Marks {
    // Ticking a box may move its row among the others.
    let row = tree::is(field, "[type=checkbox],[type=radio]")
        .then(|| tree::closest_in_root(field, "label,li,tr")?.dom_text_content());
    [
        field.dom_get_attribute("id"),
        field.dom_get_attribute("name"),
        field.dom_get_attribute("type"),
        row.flatten(),
    ]
}

fn marked(root: &Node, like: &Element, wanted: &Marks) -> Vec<Element> {
    let tag = like.dom_local_name();
    let kind =
        if matches!(tag.as_str(), "input" | "textarea" | "select") { &tag } else { "[contenteditable]" };
    tree::descendants(root, kind).into_iter().filter(|other| marks(other) == *wanted).collect()
}

//! One pass over what a page shows, in reading order. It keeps its own stack, so depth is no danger.

use std::cell::Cell;

use wasm_bindgen::JsCast;
use web_sys::{Element, Node};

use super::gap::Gap;
pub use super::gap::Layout;
use super::look::Look;
use super::marks;
use super::native::Native;
use super::props::{Props, items};
use super::seen::Looks;
pub use super::seen::Seen;
use super::tree;
use super::visible;

pub enum Step {
    Enter(Seen),
    Text(String),
    Leave(Layout),
}

enum Children {
    Siblings(Option<Node>),
    /// Most elements hold only text, which is quicker to read than its nodes are to visit.
    Text(String),
    Listed(std::vec::IntoIter<Node>),
}

struct Level {
    children: Children,
    layout: Layout,
    is_box: bool,
    visible: bool,
    transparent: bool,
}

#[derive(Default)]
pub struct Walk {
    levels: Vec<Level>,
    sees_hidden: bool,
    pub gap: Gap,
    known: Looks,
    /// `None` unless it keeps its answers for another walk.
    kept: Option<Looks>,
}

impl Walk {
    pub fn of(root: &Element) -> Self {
        let mut walk = Self::default();
        walk.go_on_at(root);
        walk
    }

    /// Once the walk has ended, lets it go through another element.
    pub fn go_on_at(&mut self, root: &Element) {
        let children = only(Some(root.clone()));
        self.levels.push(Level {
            children,
            layout: Layout::Block,
            is_box: true,
            visible: true,
            transparent: false,
        });
    }

    pub fn keeping_looks(root: &Element) -> Self {
        Self { kept: Some(Looks::default()), ..Self::of(root) }
    }

    /// Those of the elements inside its root.
    pub fn into_looks(self) -> Looks {
        let mut looks = self.kept.unwrap_or_default();
        looks.0.pop_front();
        looks
    }

    /// Takes over what was asked about the inside of the element that was just entered.
    pub fn reuse(&mut self, looks: Looks) {
        if self.known.0.is_empty() {
            self.known = looks;
        }
    }

    fn look_at(&mut self, element: &Element) -> Option<String> {
        match self.known.0.pop_front() {
            Some((known, answer)) if known == *element => return Some(answer),
            _ => self.known.0.clear(),
        }
        let answer = Look::ask(element)?;
        if let Some(kept) = &mut self.kept {
            kept.0.push_back((element.clone(), answer.clone()));
        }
        Some(answer)
    }

    /// For a hidden element that names another.
    pub fn with_hidden(root: &Element) -> Self {
        Self { sees_hidden: true, ..Self::of(root) }
    }

    /// Passes over what comes before this child of the element that was just entered. False if it has no such child.
    pub fn skip_to(&mut self, child: &Node) -> bool {
        match self.levels.last_mut().map(|level| &mut level.children) {
            Some(Children::Siblings(Some(next))) if next.dom_parent_node() == child.dom_parent_node() => {
                *next = child.clone();
                true
            }
            Some(Children::Listed(nodes)) => {
                while nodes.as_slice().first().is_some_and(|next| next != child) {
                    nodes.next();
                }
                nodes.len() > 0
            }
            _ => false,
        }
    }

    /// Leaves the element that was just entered without visiting its children.
    pub fn skip_children(&mut self) {
        if let Some(level) = self.levels.last_mut() {
            level.children = Children::Siblings(None);
        }
    }

    fn enter(&mut self, element: Element, in_transparent: bool) -> Option<Seen> {
        let answer = self.look_at(&element)?;
        let look = Look::parse(&answer)?;
        let Look { tag, display, attribute_names, has_hand_cursor, .. } = look;
        let is_drawn = if tag == "area" { visible::is_rendered(&element) } else { display != "none" };
        if !is_drawn && !self.sees_hidden {
            return None;
        }
        let is_prompt = attribute_names.contains(marks::MARKER)
            && tree::closest_holder(&element, marks::SHIELDED).is_some();
        if is_prompt || NEVER_DRAWN.contains(&tag) {
            return None;
        }
        let layout = layout(tag, display);
        let is_box = layout != Layout::Inline || display.starts_with("inline-");
        let overflow = if is_box { look.overflow } else { "" };
        let clips = !matches!(overflow, "" | "visible") && !matches!(tag, "html" | "body");
        let is_closed = clips && visible::is_folded(&element)
            || is_box && look.hides_content
            || look.is_out_of_flow && visible::is_parked(&element);
        if is_closed && !self.sees_hidden {
            return None;
        }
        let visible = self.sees_hidden || look.is_visible;
        let transparent =
            !self.sees_hidden && (in_transparent || look.is_transparent && !visible::may_fade_in(&element));
        let is_frame = matches!(tag, "iframe" | "frame");
        let children = if visible || !is_frame { children(&element, tag) } else { only(None) };
        self.gap.note_edge(layout, is_box);
        self.gap.note_script(tag);
        let is_box = is_box || tag == "sup";
        self.levels.push(Level { children, layout, is_box, visible, transparent });
        let may_scroll = clips && (overflow.contains("auto") || overflow.contains("scroll"));
        let (tag, attribute_names) = (tag.to_owned(), attribute_names.to_owned());
        Some(Seen {
            element,
            tag,
            layout,
            visible,
            clips,
            may_scroll,
            has_hand_cursor,
            attribute_names,
            looks_inside: Cell::default(),
        })
    }
}

impl Iterator for Walk {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        loop {
            let level = self.levels.last_mut()?;
            let child = match &mut level.children {
                Children::Siblings(next) => next.take().inspect(|node| *next = node.dom_next_sibling()),
                Children::Text(text) if !text.is_empty() && level.visible && !level.transparent => {
                    return Some(Step::Text(self.gap.before(std::mem::take(text))));
                }
                Children::Text(_) => None,
                Children::Listed(nodes) => nodes.next(),
            };
            let Some(node) = child else {
                let Level { layout, is_box, .. } = self.levels.pop()?;
                self.gap.note_edge(layout, is_box);
                return (!self.levels.is_empty()).then_some(Step::Leave(layout));
            };
            let (visible, transparent) = (level.visible, level.transparent);
            match node.dom_node_type() {
                Node::TEXT_NODE | Node::CDATA_SECTION_NODE if visible && !transparent => {
                    return Some(Step::Text(self.gap.before(node.dom_node_value().unwrap_or_default())));
                }
                Node::ELEMENT_NODE => {
                    if let Some(seen) = self.enter(node.unchecked_into(), transparent) {
                        return Some(Step::Enter(seen));
                    }
                }
                _ => {}
            }
        }
    }
}

/// Elements that show nothing although their `display` may not be `none`.
const NEVER_DRAWN: &[&str] = &[
    "noscript",
    "script",
    "style",
    "template",
    "title",
    "desc",
    "metadata",
    "defs",
    "symbol",
    "clipPath",
    "mask",
    "marker",
    "pattern",
    "annotation",
];

fn children(element: &Element, tag: &str) -> Children {
    match tag {
        "input" | "textarea" | "select" | "canvas" | "video" | "audio" | "progress" | "meter" => only(None),
        "iframe" | "frame" => {
            only(tree::frame_document(element).and_then(|inner| inner.dom_document_element()))
        }
        "details" if !element.dom_has_attribute("open") => {
            only(element.dom_query_selector(":scope>summary").ok().flatten())
        }
        "slot" => match items(&element.invoke("assignedNodes", &[])) {
            assigned if assigned.is_empty() => Children::Siblings(element.dom_first_child()),
            assigned => Children::Listed(assigned.into_iter()),
        },
        // These take no shadow root, and are frequent enough to make asking cost.
        "a" | "li" | "td" | "code" | "details" | "use" => own_children(element),
        _ => match tree::shadow_root(element) {
            Some(root) => Children::Siblings(root.dom_first_child()),
            None => own_children(element),
        },
    }
}

fn own_children(element: &Element) -> Children {
    match element.dom_first_element_child() {
        Some(_) => Children::Siblings(element.dom_first_child()),
        None => Children::Text(element.dom_text_content().unwrap_or_default()),
    }
}

fn only(element: Option<Element>) -> Children {
    Children::Listed(Vec::from_iter(element.map(Node::from)).into_iter())
}

fn layout(tag: &str, display: &str) -> Layout {
    match (tag, display) {
        ("br" | "text" | "iframe", _) => Layout::Block,
        (_, "inline" | "contents" | "ruby" | "ruby-text") => Layout::Inline,
        (_, "table-cell" | "math" | "block math") => Layout::Cell,
        _ if display.starts_with("inline") => Layout::Inline,
        _ => Layout::Block,
    }
}

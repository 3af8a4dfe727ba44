//! Reads a document in the terms of an outline. Snapshots and locators both see a page through this.

mod clickable;
mod code;
mod content;
mod cover;
mod generated;
mod judge;
mod listeners;
mod name;
mod role;
mod states;
mod twins;

use web_sys::{Document, Element};

use self::judge::Judge;
pub use self::judge::{Inherited, Verdict};
pub use self::states::{States, option_label};
use super::model::{Line, State};
use crate::guard::{ownership, secrets};
use crate::node::gap::Gap;
use crate::node::native::Native;
use crate::node::props::{Props, items};
use crate::node::state;
use crate::node::text::{collapsed, shortened};
use crate::node::walk::{Layout, Seen, Step, Walk};
use crate::node::{refs, tree, visible};

/// `scope` is what holds inside the element, or for the text.
pub enum Event {
    Enter {
        seen: Seen,
        verdict: Verdict,
        scope: Inherited,
    },
    Text {
        text: String,
        scope: Inherited,
    },
    Leave {
        exit: Exit,
        layout: Layout,
        scope: Inherited,
    },
    /// All that came so far is a modal layer, and the rest lies behind it.
    Covered,
}

/// What the element that is left was.
pub enum Exit {
    Nothing,
    Cell,
    Line,
}

/// Just inside an element, where another reader can go on.
#[derive(Clone)]
pub struct Place {
    element: Element,
    gap: Gap,
    starts: Vec<Element>,
    started: usize,
}

pub struct Reader {
    walk: Walk,
    judge: Judge,
    scope: Inherited,
    entered: Vec<(Exit, Inherited)>,
    /// Those of a modal layer, which are read first, and then the root.
    starts: Vec<Element>,
    started: usize,
}

impl Reader {
    pub fn new(document: &Document, root: &Element, include_links: bool) -> Self {
        let is_page = document.dom_document_element().as_ref() == Some(root);
        let mut starts = if is_page { cover::layer(document) } else { Vec::new() };
        // A walk skips a prompt at its host, and a layer may start inside that.
        starts.retain(|start| !ownership::is_shielded(start));
        starts.extend(visible::is_shown(root).then(|| root.clone()));
        let judge = Judge::new(tree::focused(document), document.url().ok().filter(|_| include_links));
        Self {
            walk: Walk::default(),
            judge,
            scope: Inherited::default(),
            entered: Vec::new(),
            starts,
            started: 0,
        }
    }

    /// `element` is the one that it has just entered.
    pub fn place(&self, element: Element) -> Place {
        Place { element, gap: self.walk.gap, starts: self.starts.clone(), started: self.started }
    }

    /// Goes straight down to the place, and judges anew only the elements around it. Says how many of those have a
    /// line, or `None` if the place has gone, is hidden or lies under another modal layer.
    pub fn go_to(&mut self, place: &Place) -> Option<usize> {
        if place.starts != self.starts || !refs::is_in_page(&place.element) {
            return None;
        }
        self.started = place.started - 1;
        let start = self.begin()?;
        let outer = |inner: &Element| {
            (*inner != start).then(|| tree::parent(inner).or_else(|| tree::frame_around(inner)))?
        };
        let path = Vec::from_iter(std::iter::successors(Some(place.element.clone()), outer));
        let mut lines = 0;
        for element in path.iter().rev() {
            match self.walk.skip_to(element).then(|| self.next())?? {
                Event::Enter { seen, verdict, .. } if seen.element == *element => {
                    lines += usize::from(matches!(verdict, Verdict::Line { .. }));
                }
                _ => return None,
            }
        }
        self.walk.gap = place.gap;
        Some(lines)
    }

    /// Turns to the next of its starts.
    fn begin(&mut self) -> Option<Element> {
        let start = self.starts.get(self.started)?.clone();
        self.walk.go_on_at(&start);
        self.scope = self.judge.begin(&start);
        self.started += 1;
        Some(start)
    }

    fn enter(&mut self, seen: Seen) -> Event {
        let (outer, is_root) = (self.scope, self.entered.is_empty());
        let verdict = if self.starts[..self.started - 1].contains(&seen.element) {
            Verdict::Hidden
        } else {
            self.judge.judge(&seen, &mut self.scope, is_root)
        };
        if matches!(verdict, Verdict::Hidden) || self.scope.is_opaque {
            self.walk.skip_children();
        }
        self.walk.reuse(seen.looks_inside.take());
        let exit = match verdict {
            Verdict::Hidden | Verdict::Transparent => Exit::Nothing,
            Verdict::Cell => Exit::Cell,
            Verdict::Line { .. } => Exit::Line,
        };
        self.entered.push((exit, outer));
        Event::Enter { seen, verdict, scope: self.scope }
    }
}

impl Iterator for Reader {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        loop {
            match self.walk.next() {
                Some(Step::Text(text)) => return Some(Event::Text { text, scope: self.scope }),
                Some(Step::Enter(seen)) => return Some(self.enter(seen)),
                Some(Step::Leave(layout)) => {
                    let (exit, outer) = self.entered.pop()?;
                    return Some(Event::Leave {
                        exit,
                        layout,
                        scope: std::mem::replace(&mut self.scope, outer),
                    });
                }
                None => {
                    self.begin()?;
                    if self.started > 1 && self.started == self.starts.len() {
                        return Some(Event::Covered);
                    }
                }
            }
        }
    }
}

pub fn page_line(document: &Document) -> Line {
    let mut states = States::default();
    states.address("url", document.url().unwrap_or_default());
    let tools = state::with(|state| state.tools.clone());
    states.0.extend(tools.map(|tools| State::Plain("tools".into(), tools.into())));
    let name = shortened(collapsed(&document.dom_title()), content::LONGEST_NAME);
    Line { name, states: states.0, ..Line::note("page") }
}

/// Those of a select that may be shown.
pub fn options(select: &Element) -> Vec<Element> {
    let mut options: Vec<Element> = items(&select.prop("options"));
    let is_secret = secrets::is_secret(select);
    options.retain(|option| !is_secret && !option.dom_has_attribute("hidden"));
    options
}

pub fn option_line(option: &Element) -> Line {
    let mut states = States::default();
    states.flag_if(option.flag("selected"), "selected");
    states.flag_if(tree::is(option, ":disabled"), "disabled");
    Line { name: option_label(option), states: states.0, ..Line::note("option") }
}

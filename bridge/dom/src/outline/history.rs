//! What one caller's earlier snapshots leave for its next one.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::Element;

use super::access::FrameAccess;
use super::draft::{Draft, Mark};
use super::model::Outline;
use crate::node::native::Native;

const MOST_BASELINES: usize = 4;

/// What a snapshot is of.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub root: Element,
    pub find: Option<String>,
}

/// The last outline of a subject, which `changes` compares with.
pub struct Baseline {
    pub subject: Subject,
    pub outline: Outline,
    pub is_whole: bool,
    pub include_links: bool,
    /// The offset at which it was cut, and a mark before that. Without it, each part of a long page would walk all
    /// the parts before it again.
    pub cut: Option<(usize, Mark)>,
}

/// Changes that were cut. They cannot be worked out again, since their baseline has moved on.
pub struct CutChanges {
    pub subject: Subject,
    pub text: String,
    pub access: FrameAccess,
}

#[derive(Default)]
pub struct History {
    /// The newest is last.
    baselines: RefCell<Vec<Baseline>>,
    pub(super) cut_changes: RefCell<Option<Rc<CutChanges>>>,
}

impl History {
    pub(super) fn take_baseline(&self, subject: &Subject) -> Option<Baseline> {
        let mut all = self.baselines.borrow_mut();
        all.iter().position(|other| other.subject == *subject).map(|at| all.remove(at))
    }

    pub(super) fn keep_baseline(&self, baseline: Baseline) {
        self.take_baseline(&baseline.subject);
        let mut all = self.baselines.borrow_mut();
        if all.len() == MOST_BASELINES {
            // That of the whole page outlasts any number of looks at its parts.
            let is_page =
                |it: &Baseline| it.subject.find.is_none() && it.subject.root.dom_local_name() == "html";
            let oldest = usize::from(is_page(&all[0]));
            all.remove(oldest);
        }
        all.push(baseline);
    }

    /// `fresh` taken up where the subject's last snapshot was cut, if that was at this offset.
    pub(super) fn resume(
        &self,
        subject: &Subject,
        include_links: bool,
        offset: usize,
        fresh: &dyn Fn() -> Draft,
    ) -> Option<Draft> {
        let mut earlier = self.take_baseline(subject)?;
        let cut =
            earlier.cut.as_ref().filter(|(at, _)| *at == offset && earlier.include_links == include_links);
        let draft = cut.and_then(|(_, mark)| fresh().resumed(mark, &mut earlier.outline));
        if draft.is_none() {
            self.keep_baseline(earlier);
        }
        draft
    }
}

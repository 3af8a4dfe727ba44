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

    /// `fresh`, taken up where the subject's last snapshot was cut, if that was at this offset.
    pub(super) fn resume(
        &self,
        subject: &Subject,
        include_links: bool,
        offset: usize,
        fresh: &dyn Fn() -> Draft,
    ) -> Reading<'_> {
        if let Some(mut earlier) = self.take_baseline(subject) {
            let cut = earlier
                .cut
                .as_ref()
                .filter(|(at, _)| *at == offset && earlier.include_links == include_links);
            if let Some(draft) = cut.and_then(|(_, mark)| fresh().resumed(mark, &mut earlier.outline)) {
                return Reading { loan: Some((earlier, draft.outline.lines.len())), draft, history: self };
            }
            self.keep_baseline(earlier);
        }
        Reading { draft: fresh(), history: self, loan: None }
    }
}

/// A draft that gives back what it took from a baseline, if its snapshot fails or is cancelled.
pub(super) struct Reading<'a> {
    pub draft: Draft,
    history: &'a History,
    /// The baseline without its first lines, and how many those are.
    loan: Option<(Baseline, usize)>,
}

impl Reading<'_> {
    pub fn into_outline(mut self) -> Outline {
        self.loan = None;
        std::mem::take(&mut self.draft.outline)
    }
}

impl Drop for Reading<'_> {
    fn drop(&mut self) {
        let Some((mut earlier, lent)) = self.loan.take() else { return };
        std::mem::swap(&mut earlier.outline, &mut self.draft.outline);
        earlier.outline.lines.truncate(lent);
        earlier.outline.lines.append(&mut self.draft.outline.lines);
        let newer = self.history.take_baseline(&earlier.subject);
        self.history.keep_baseline(newer.unwrap_or(earlier));
    }
}

//! What one caller's earlier snapshots leave for its next one.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use web_sys::{Element, Node};

use super::access::FrameAccess;
use super::draft::Draft;
use super::model::Outline;
use crate::node::clock::{self, Observer};
use crate::node::native::Native;

/// A draft is ahead of its cut, and no observer tells of a change of style or of a field's value.
const FRESH_MS: f64 = 1000.0;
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
    pub outline: Rc<RefCell<Outline>>,
    pub is_whole: bool,
    pub include_links: bool,
}

/// Changes that were cut. They cannot be worked out again, since their baseline has moved on.
pub struct CutChanges {
    pub subject: Subject,
    pub text: String,
    pub access: FrameAccess,
}

/// The call that a draft can go on for.
#[derive(PartialEq)]
pub struct Sequel {
    pub call_number: u64,
    pub root: Element,
    pub include_links: bool,
    pub offset: usize,
}

/// Where a cut snapshot stopped. Without it, each part of a long page would walk all the parts before it again.
struct Bookmark {
    sequel: Sequel,
    draft: Draft,
    _ends: (Observer, Timeout),
}

#[derive(Default)]
pub struct History {
    bookmark: Rc<RefCell<Option<Bookmark>>>,
    /// The newest is last.
    baselines: RefCell<Vec<Baseline>>,
    pub(super) cut_changes: RefCell<Option<Rc<CutChanges>>>,
}

impl History {
    /// Returns the one that it replaces.
    pub(super) fn keep_baseline(&self, baseline: Baseline) -> Option<Baseline> {
        let mut all = self.baselines.borrow_mut();
        let earlier = all.iter().position(|other| other.subject == baseline.subject).map(|at| all.remove(at));
        if all.len() == MOST_BASELINES {
            // That of the whole page outlasts any number of looks at its parts.
            let is_page =
                |it: &Baseline| it.subject.find.is_none() && it.subject.root.dom_local_name() == "html";
            let oldest = usize::from(is_page(&all[0]));
            all.remove(oldest);
        }
        all.push(baseline);
        earlier
    }

    pub(super) fn keep_draft(&self, document: &Node, sequel: Sequel, draft: Draft) {
        // A root that a ref names may be in a shadow root or a frame.
        let is_in_document = sequel.root.dom_get_root_node() == *document;
        let Some(shadow_roots) = draft.shadow_roots().filter(|_| is_in_document) else { return };
        let bookmark = Rc::downgrade(&self.bookmark);
        let forget = move || drop(bookmark.upgrade().map(|bookmark| bookmark.take()));
        let trees = [std::slice::from_ref(document), shadow_roots].concat();
        if let Some(observer) = Observer::new(&trees, forget.clone()) {
            let _ends = (observer, Timeout::new(FRESH_MS as u32, forget));
            self.bookmark.replace(Some(Bookmark { sequel, draft, _ends }));
        }
    }

    pub(super) fn take_draft(&self, call: &Sequel) -> Option<Draft> {
        let Bookmark { sequel, draft, .. } = self.bookmark.take()?;
        let is_fresh = draft.read_at(call.offset).is_none_or(|time| clock::now() - time < FRESH_MS);
        (sequel == *call && is_fresh).then_some(draft)
    }
}

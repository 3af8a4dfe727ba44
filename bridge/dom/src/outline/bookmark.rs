//! Where a cut snapshot stopped. Without it, each part of a long page would walk all the parts before it again.

use std::cell::RefCell;

use gloo_timers::callback::Timeout;
use web_sys::{Element, Node};

use super::draft::Draft;
use crate::node::clock::{self, Observer};
use crate::node::native::Native;

/// A draft is ahead of its cut, and no observer tells of a change of style or of a field's value.
const FRESH_MS: f64 = 1000.0;

/// The call that a draft can go on for.
#[derive(PartialEq)]
pub struct Sequel {
    pub call_number: u64,
    pub root: Element,
    pub include_links: bool,
    pub offset: usize,
}

struct Bookmark {
    sequel: Sequel,
    draft: Draft,
    _ends: (Observer, Timeout),
}

thread_local!(static BOOKMARK: RefCell<Option<Bookmark>> = const { RefCell::new(None) });

pub fn keep(document: &Node, sequel: Sequel, draft: Draft) {
    // A root that a ref names may be in a shadow root or a frame.
    let is_in_document = sequel.root.dom_get_root_node() == *document;
    let Some(shadow_roots) = draft.shadow_roots().filter(|_| is_in_document) else { return };
    let forget = || drop(BOOKMARK.take());
    if let Some(observer) = Observer::new(&[std::slice::from_ref(document), shadow_roots].concat(), forget) {
        BOOKMARK.set(Some(Bookmark {
            sequel,
            draft,
            _ends: (observer, Timeout::new(FRESH_MS as u32, forget)),
        }));
    }
}

pub fn take(call: &Sequel) -> Option<Draft> {
    let Bookmark { sequel, draft, .. } = BOOKMARK.take()?;
    let is_fresh = draft.read_at(call.offset).is_none_or(|time| clock::now() - time < FRESH_MS);
    (sequel == *call && is_fresh).then_some(draft)
}

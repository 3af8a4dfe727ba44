//! Where a cut snapshot stopped. Without it, each part of a long page would walk all the parts before it again.

use std::cell::RefCell;

use gloo_timers::callback::Timeout;
use web_sys::{Element, Node};

use super::draft::Draft;
use crate::interaction::page::clock::{self, Watch};
use crate::native::Native;

/// A draft is some lines ahead of its cut, and no observer tells of a change of style or of a field's value.
const FRESH_MS: u32 = 1000;

/// The call that a draft can go on for.
#[derive(PartialEq)]
pub struct Sequel {
    pub call_number: f64,
    pub root: Element,
    pub include_links: bool,
    pub offset: usize,
}

struct Bookmark {
    sequel: Sequel,
    draft: Draft,
    /// A background tab fires its timers late.
    fresh_until: f64,
    _ends: (Watch, Timeout),
}

thread_local!(static BOOKMARK: RefCell<Option<Bookmark>> = const { RefCell::new(None) });

pub fn keep(document: &Node, sequel: Sequel, draft: Draft) {
    // A root that a ref names may be in a shadow root or a frame.
    let is_in_document = sequel.root.dom_get_root_node() == *document;
    let Some(shadow_roots) = draft.shadow_roots().filter(|_| is_in_document) else { return };
    let forget = || drop(BOOKMARK.take());
    if let Some(watch) = Watch::new(&[std::slice::from_ref(document), shadow_roots].concat(), forget) {
        let (fresh_until, _ends) =
            (clock::now() + f64::from(FRESH_MS), (watch, Timeout::new(FRESH_MS, forget)));
        BOOKMARK.set(Some(Bookmark { sequel, draft, fresh_until, _ends }));
    }
}

pub fn take(call: &Sequel) -> Option<Draft> {
    let bookmark = BOOKMARK.take()?;
    (bookmark.sequel == *call && clock::now() < bookmark.fresh_until).then_some(bookmark.draft)
}

//! The documents that have a content script. Each has a port of its own, which closes when the document goes.

mod joining;
mod link;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use dombridge_link::{ToBackground, ToDocument};
use dombridge_protocol::Locator;
pub use joining::join;
pub use link::Link;
use serde::Deserialize;

use crate::firefox::{self, PortId};
use crate::{questions, state};

/// Each frame of another origin numbers its refs within a block of this size, so a ref tells its frame.
const REFS_PER_BLOCK: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Target {
    pub tab: i32,
    pub frame: i64,
}

impl Target {
    pub fn top(tab: i32) -> Self {
        Self { tab, frame: 0 }
    }

    pub fn is_top(self) -> bool {
        self.frame == 0
    }
}

/// What Firefox says about the far end of a port.
#[derive(Deserialize)]
pub struct Sender {
    #[serde(flatten)]
    pub target: Target,
    is_private: bool,
    /// Firefox's own id for the document, from version 153 on.
    pub firefox_id: Option<String>,
}

/// Kept for as long as a tab is open, so that no ref comes to mean an element of a later document.
#[derive(Default)]
struct RefNumbers {
    next_in_top: u64,
    last_block: u64,
}

#[derive(Default)]
struct Links {
    /// Ports that have not said hello yet.
    strangers: BTreeMap<PortId, Sender>,
    known: BTreeMap<PortId, Rc<Link>>,
    numbers: BTreeMap<i32, RefNumbers>,
}

thread_local!(static LINKS: RefCell<Links> = RefCell::default());

pub fn find(target: Target) -> Option<Rc<Link>> {
    LINKS.with_borrow(|links| links.known.values().rfind(|link| link.sender.target == target).cloned())
}

pub fn all() -> Vec<Rc<Link>> {
    LINKS.with_borrow(|links| links.known.values().cloned().collect())
}

/// Each client with each document in which it has made a call.
pub fn visits() -> Vec<(String, Rc<Link>)> {
    let visits = |link: Rc<Link>| link.visitors().into_iter().map(move |client| (client, link.clone()));
    all().into_iter().flat_map(visits).collect()
}

/// The frame that a ref belongs to. CSS, and the ref of a frame that has gone, go to the top document.
pub fn target_of(tab: i32, locator: Option<&Locator>) -> Target {
    let block = locator.and_then(Locator::anchor).map(|anchor| anchor.0 / REFS_PER_BLOCK);
    let owns =
        |link: &&Rc<Link>| link.sender.target.tab == tab && Some(link.first_ref / REFS_PER_BLOCK) == block;
    LINKS.with_borrow(|links| {
        links.known.values().find(owns).map_or(Target::top(tab), |link| link.sender.target)
    })
}

pub fn opened(port: PortId, sender: Sender) {
    LINKS.with_borrow_mut(|links| links.strangers.insert(port, sender));
}

pub fn receive(port: PortId, json: &str) -> serde_json::Result<()> {
    let link = LINKS.with_borrow(|links| links.known.get(&port).cloned());
    match (serde_json::from_str(json)?, link) {
        (ToBackground::Hello { whereabouts, next_ref }, None) => {
            let Some(sender) = LINKS.with_borrow_mut(|links| links.strangers.remove(&port)) else {
                return Ok(());
            };
            let target = sender.target;
            close(|old| old.sender.target == target);
            let link = Link::new(port, sender, whereabouts, first_ref(target, next_ref));
            LINKS.with_borrow_mut(|links| links.known.insert(port, Rc::new(link)));
            joining::look_again(|waiting| waiting == target);
        }
        (ToBackground::Report { id, report }, Some(link)) => link.deliver(id, report),
        (ToBackground::Ask { id, question }, Some(link)) => wasm_bindgen_futures::spawn_local(async move {
            let result = questions::answer(&link, question).await;
            link.send(&ToDocument::Reply { id, result });
        }),
        _ => {}
    }
    Ok(())
}

/// `own_next` is past 1 in a document that has handed out refs before.
fn first_ref(target: Target, own_next: u64) -> u64 {
    LINKS.with_borrow_mut(|links| {
        let numbers = links.numbers.entry(target.tab).or_default();
        if target.is_top() && numbers.next_in_top % REFS_PER_BLOCK < REFS_PER_BLOCK / 2 {
            return numbers.next_in_top;
        }
        if !target.is_top() && own_next >= REFS_PER_BLOCK {
            numbers.last_block = numbers.last_block.max(own_next / REFS_PER_BLOCK);
            return own_next;
        }
        numbers.last_block += 1;
        numbers.last_block * REFS_PER_BLOCK
    })
}

fn note_refs(target: Target, next_ref: u64) {
    if target.is_top() {
        LINKS.with_borrow_mut(|links| {
            let numbers = links.numbers.entry(target.tab).or_default();
            numbers.next_in_top = numbers.next_in_top.max(next_ref);
        });
    }
}

/// Ends the calls in flight in these documents, and the grants that were for them.
pub fn close(is_gone: impl Fn(&Link) -> bool) {
    for link in all().into_iter().filter(|link| is_gone(link)) {
        LINKS.with_borrow_mut(|links| links.known.remove(&link.port));
        firefox::disconnect(link.port);
        link.abandon_orders();
        if link.sender.target.is_top() {
            state::authority(|all| all.end_document(link.sender.target.tab));
            state::announce();
        }
    }
}

/// The frame has a new document. The old one may have had no chance to close its port.
pub fn replaced(target: Target, firefox_id: Option<&str>) {
    let is_new = |link: &Link| firefox_id.is_some() && link.sender.firefox_id.as_deref() == firefox_id;
    if !find(target).is_some_and(|link| is_new(&link)) {
        let is_within = |other: Target| other == target || (target.is_top() && other.tab == target.tab);
        close(|link| is_within(link.sender.target));
        joining::look_again(is_within);
    }
}

pub fn forget_tab(tab: i32) {
    replaced(Target::top(tab), None);
    LINKS.with_borrow_mut(|links| links.numbers.remove(&tab));
    state::authority(|all| all.end_tab(tab));
    state::announce();
}

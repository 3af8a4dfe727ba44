//! Documents come and go, and their grants and orders end with them.

use dombridge_authority::{Address, Place};
use dombridge_messages::document::Whereabouts;
use dombridge_protocol::{Code, Error, Locator};

use crate::browser::{PortId, Sender, Target};
use crate::changes;
use crate::context::Core;
use crate::state::Document;

pub fn find(core: &Core, target: Target) -> Option<PortId> {
    core.state(|state| state.documents.find(target))
}

pub fn target_of(core: &Core, tab: i32, locator: Option<&Locator>) -> Target {
    core.state(|state| state.documents.target_of(tab, locator))
}

/// `None` once the document has gone.
pub fn sender(core: &Core, port: PortId) -> Option<Sender> {
    core.state(|state| state.documents.open.get(&port).map(|document| document.sender.clone()))
}

pub fn is_open(core: &Core, port: PortId) -> bool {
    core.state(|state| state.documents.open.contains_key(&port))
}

pub fn place(core: &Core, port: PortId) -> Option<Place> {
    core.state(|state| state.documents.place(port))
}

pub fn place_of_frame(core: &Core, top: PortId, address: Address) -> Option<Place> {
    core.state(|state| state.documents.place_of_frame(top, address))
}

pub fn greeted(core: &Core, port: PortId, whereabouts: Whereabouts, next_ref: u64) {
    let Some(sender) = core.state(|state| state.documents.take_stranger(port)) else { return };
    let target = sender.target;
    close(core, |_, old| old.sender.target == target);
    core.state(|state| {
        state.documents.add(port, sender, whereabouts, next_ref);
        state.injections.remove(&target);
    });
}

/// Ends the orders in these documents, and the grants that were for them.
pub fn close(core: &Core, is_gone: impl Fn(PortId, &Document) -> bool) {
    let gone: Vec<_> = core.state(|state| {
        let gone = state.documents.open.iter().filter(|(port, document)| is_gone(**port, document));
        gone.map(|(port, document)| (*port, document.sender.target)).collect()
    });
    for (port, target) in gone {
        core.state(|state| state.documents.open.remove(&port));
        core.browser().disconnect(port);
        if target.is_top() {
            core.authority(|all| all.end_document(target.tab));
            changes::announce(core);
        }
    }
}

pub fn port_closed(core: &Core, closed: PortId) {
    core.state(|state| state.documents.take_stranger(closed));
    close(core, |port, _| port == closed);
}

/// The frame has a new document. The old one may have had no chance to close its port.
pub fn replaced(core: &Core, target: Target, firefox_id: Option<&str>) {
    let known = find(core, target).and_then(|port| sender(core, port)?.firefox_id);
    if firefox_id.is_none() || known.as_deref() != firefox_id {
        let is_within = |other: Target| other == target || (target.is_top() && other.tab == target.tab);
        close(core, |_, document| is_within(document.sender.target));
        core.state(|state| state.injections.retain(|target, _| !is_within(*target)));
    }
}

pub fn tab_closed(core: &Core, tab: i32) {
    replaced(core, Target::top(tab), None);
    core.state(|state| {
        state.documents.forget_tab(tab);
        state.authority.end_tab(tab);
    });
    changes::announce(core);
}

pub fn gone() -> Error {
    Code::Navigated
        .error("the page went away during the call; look at the new one, then call again if needed")
}

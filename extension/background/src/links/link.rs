use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use dombridge_authority::{Address, Place};
use dombridge_link::{Order, Report, Task, ToDocument, Whereabouts};
use dombridge_policy::Decision;
use futures_channel::oneshot;
use js_sys::Date;

use super::{Sender, Target};
use crate::call::Call;
use crate::firefox::{self, PortId};

/// The content script of one document.
pub struct Link {
    pub port: PortId,
    pub sender: Sender,
    pub(super) first_ref: u64,
    /// As last reported. The content script hands back an order that was decided for another address.
    whereabouts: RefCell<Whereabouts>,
    last_order: Cell<u32>,
    /// `None` once the document has gone.
    orders: RefCell<Option<BTreeMap<u32, oneshot::Sender<Report>>>>,
    visitors: RefCell<BTreeSet<String>>,
}

impl Link {
    pub(super) fn new(port: PortId, sender: Sender, whereabouts: Whereabouts, first_ref: u64) -> Self {
        Self {
            port,
            sender,
            first_ref,
            whereabouts: whereabouts.into(),
            last_order: Cell::default(),
            orders: Some(BTreeMap::new()).into(),
            visitors: RefCell::default(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.orders.borrow().is_some()
    }

    fn url(&self) -> String {
        self.whereabouts.borrow().url.clone()
    }

    pub fn set_url(&self, url: &str) {
        url.split('#').next().unwrap_or_default().clone_into(&mut self.whereabouts.borrow_mut().url);
    }

    /// `None` for a frame whose top document has gone.
    pub fn place(&self) -> Option<Place> {
        let address = Address::parse(&self.url())?;
        let Sender { target, is_private, .. } = self.sender;
        if !target.is_top() {
            return super::find(Target::top(target.tab))?.place_of_frame(address);
        }
        let document = Some(self.whereabouts.borrow().document.clone());
        Some(Place { tab: target.tab, document, address, is_foreign_frame: false, is_private })
    }

    /// For a frame with this address somewhere within this top document.
    pub fn place_of_frame(&self, address: Address) -> Option<Place> {
        let top = self.place()?;
        let is_foreign_frame = address.origin().is_none() || address.origin() != top.address.origin();
        Some(Place { address, is_foreign_frame, ..top })
    }

    pub(super) fn visitors(&self) -> BTreeSet<String> {
        self.visitors.borrow().clone()
    }

    pub fn send(&self, message: &ToDocument) {
        firefox::send_text(self.port, message);
    }

    /// `None` if the document goes away first. Dropping the future cancels the order.
    pub async fn order(
        &self,
        call: &Call,
        decision: Decision,
        task: Task,
        patience_ms: f64,
    ) -> Option<Report> {
        let id = self.last_order.get().wrapping_add(1);
        self.last_order.set(id);
        let (sender, report) = oneshot::channel();
        self.orders.borrow_mut().as_mut()?.insert(id, sender);
        self.visitors.borrow_mut().insert(call.client.clone());
        self.send(&ToDocument::Order(Box::new(Order {
            id,
            client: call.client.clone(),
            task,
            decision,
            whereabouts: self.whereabouts.borrow().clone(),
            fresh_until: Date::now() + patience_ms,
            deadline: call.deadline,
            first_ref: self.first_ref,
        })));
        let _cancel = CancelOnDrop { link: self, id };
        report.await.ok()
    }

    pub(super) fn deliver(&self, id: u32, report: Report) {
        match &report {
            Report::Done { next_ref, .. } => super::note_refs(self.sender.target, *next_ref),
            Report::Stale { url } => self.set_url(url),
            Report::Elsewhere { .. } => {}
        }
        if let Some(waiting) = self.take_order(id) {
            let _ = waiting.send(report);
        }
    }

    pub(super) fn abandon_orders(&self) {
        self.orders.take();
    }

    fn take_order(&self, id: u32) -> Option<oneshot::Sender<Report>> {
        self.orders.borrow_mut().as_mut()?.remove(&id)
    }
}

struct CancelOnDrop<'a> {
    link: &'a Link,
    id: u32,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if self.link.take_order(self.id).is_some() {
            self.link.send(&ToDocument::Cancel { id: self.id });
        }
    }
}

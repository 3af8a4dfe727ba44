//! An order that stays in its document after its report, to see what the page does next.

use std::cell::Cell;
use std::rc::Rc;

use dombridge_messages::document::{Aftermath, Quiet, Report, ToDocument};
use dombridge_protocol::Notice;
use futures_channel::oneshot;

use crate::browser::{PortId, Target};
use crate::context::Core;
use crate::documents;
use crate::lease::Lease;

/// Dropping it ends the order.
pub struct Linger {
    pub core: Core,
    pub port: PortId,
    pub order: u32,
    pub lease: Option<Rc<Lease>>,
    /// The page will end the order without being told again.
    pub is_relieved: bool,
    /// So its report has said, and nothing has asked since.
    pub is_at_rest: Cell<bool>,
}

/// What the page has done since the order's last report.
#[derive(Default)]
pub struct Sequel {
    pub has_sent_request: bool,
    pub notices: Vec<Notice>,
    pub aftermath: Aftermath,
}

impl Linger {
    /// `None` once the document has gone.
    pub fn target(&self) -> Option<Target> {
        documents::sender(&self.core, self.port).map(|sender| sender.target)
    }

    /// For the next order in the document of `port`, which then ends this one and so spares two messages.
    pub fn relieve(&mut self, port: PortId) -> Option<u32> {
        self.is_relieved = self.port == port;
        self.is_relieved.then_some(self.order)
    }

    /// Answers once the page is at rest, and at `until` if it is not. `None` if the document goes first.
    pub async fn rest(&self, quiet: Quiet, until: f64) -> Option<Sequel> {
        if self.is_at_rest.take() && quiet == Quiet::Needless {
            return Some(Sequel::default());
        }
        let (sender, report) = oneshot::channel();
        self.core.state(|state| {
            Some(state.documents.open.get_mut(&self.port)?.orders.insert(self.order, sender))
        })?;
        self.core.post(self.port, &ToDocument::Rest { id: self.order, quiet, until });
        let Report::Done { outcome: Ok(reply), aftermath, .. } = report.await.ok()? else { return None };
        Some(Sequel { has_sent_request: reply.value == true, notices: reply.notices, aftermath })
    }
}

impl Drop for Linger {
    fn drop(&mut self) {
        self.core.state(|state| state.documents.take_order(self.port, self.order));
        if !self.is_relieved {
            self.core.post(self.port, &ToDocument::Cancel { id: self.order });
        }
    }
}

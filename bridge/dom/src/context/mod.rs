//! One call's permit, notices and journal.

mod target;

use std::cell::{Cell, RefCell};

use dombridge_policy::Permit;
use dombridge_protocol::{Notice, NoticeKind, Reply, Result, Spec};
use serde_json::Value;
use web_sys::{Document, Element};

pub use self::target::{frame_for, select};
use crate::guard::ownership::CallerId;
use crate::guard::scope::{Gesture, Guard};
use crate::node::tree;
use crate::outline::History;
use crate::undo::Journal;

/// One party that makes calls in this document: a widget, a bridge or an MCP client.
#[derive(Default)]
pub struct Caller {
    pub(crate) id: CallerId,
    pub(crate) journal: RefCell<Journal>,
    pub(crate) history: History,
    /// Whether its latest input could reach the whole document.
    pub(crate) operates_all: Cell<bool>,
}

impl Caller {
    /// Takes over another's writes, to undo them as far as its own rights reach.
    pub fn inherit_writes(&self, earlier: &Self) {
        let older = earlier.journal.take();
        self.journal.borrow_mut().prepend(older);
    }
}

impl AsRef<CallerId> for Caller {
    fn as_ref(&self) -> &CallerId {
        &self.id
    }
}

/// What a handler has to work with during one call.
pub(crate) struct Context<'a> {
    pub caller: &'a Caller,
    pub permit: &'a Permit,
    pub document: Document,
    pub notices: Vec<Notice>,
}

impl<'a> Context<'a> {
    pub fn new(caller: &'a Caller, permit: &'a Permit, tool: &Spec) -> Result<Self> {
        permit.cover(tool)?;
        Ok(Self { caller, permit, document: tree::document()?, notices: Vec::new() })
    }

    pub fn guard(&self) -> Guard<'_> {
        Guard { permit: self.permit, caller: self.caller.id, document: &self.document }
    }

    /// Fails unless the permit reaches the element and all that the gesture would set off.
    pub fn admit(&self, element: &Element, gesture: Gesture) -> Result<()> {
        self.guard().admit(element, gesture)
    }

    pub fn notify(&mut self, kind: NoticeKind, message: String) {
        self.notices.push(Notice { kind, message });
    }

    pub fn reply(self, value: Value) -> Reply {
        Reply { value, notices: self.notices }
    }
}

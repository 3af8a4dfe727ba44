use std::cell::{Cell, RefCell};

use dombridge_policy::Permit;
use dombridge_protocol::{Code, Error, Notice, NoticeKind, Reply, Result, Spec, excerpt};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::Document;

use crate::undo::Journal;

#[wasm_bindgen(raw_module = "#bridge/dom/js/memory.ts")]
extern "C" {
    #[wasm_bindgen(js_name = countCall)]
    fn count_call() -> f64;
}

/// One party that makes calls in this document: a widget, a bridge or an MCP client.
pub struct Caller {
    pub(crate) id: u32,
    pub(crate) journal: RefCell<Journal>,
}

impl Default for Caller {
    fn default() -> Self {
        thread_local!(static LAST_ID: Cell<u32> = const { Cell::new(0) });
        LAST_ID.set(LAST_ID.get() + 1);
        Self { id: LAST_ID.get(), journal: RefCell::default() }
    }
}

/// What a handler has to work with during one call.
pub(crate) struct Context<'a> {
    pub caller: &'a Caller,
    pub permit: &'a Permit,
    pub document: Document,
    pub notices: Vec<Notice>,
    /// Counts the calls of all callers in this document.
    pub number: f64,
}

impl<'a> Context<'a> {
    pub fn new(caller: &'a Caller, permit: &'a Permit, tool: &Spec) -> Result<Self> {
        permit.cover(tool)?;
        Ok(Self { caller, permit, document: document()?, notices: Vec::new(), number: count_call() })
    }

    pub fn notify(&mut self, kind: NoticeKind, message: String) {
        self.notices.push(Notice { kind, message });
    }

    pub fn reply(self, value: Value) -> Reply {
        Reply { value, notices: self.notices }
    }
}

pub fn document() -> Result<Document> {
    web_sys::window()
        .and_then(|window| window.document())
        .ok_or_else(|| Code::Unavailable.error("there is no document here; call from a page"))
}

/// An exception that the browser threw at a caller's input, as an error for that caller.
pub fn refusal(exception: JsValue) -> Error {
    let reason = js_sys::Reflect::get(&exception, &"message".into()).ok().and_then(|text| text.as_string());
    let reason = excerpt(&reason.unwrap_or_default());
    Code::InvalidArgument.error(format!("the browser refused this ({reason}); check the arguments"))
}

//! What an embedding page offers to its programs: devices, consent, packages and models.

use std::rc::Rc;

use dombridge_policy::Mode;
use dombridge_protocol::catalogue::page::*;
use dombridge_protocol::{Outcome, Request, Tool};
use dombridge_widget::prompt::german;
use dombridge_widget::{Conversation, Embedder};
use futures_util::future::LocalBoxFuture;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::consent::Consent;
use crate::device;
use crate::options::Options;

#[wasm_bindgen(raw_module = "#bridge/page/js/llm.ts")]
extern "C" {
    fn converse(request: &str, terms: &str) -> Conversation;
}

pub struct PageEmbedder {
    pub options: Rc<Options>,
    pub consent: Rc<Consent>,
}

impl Embedder for PageEmbedder {
    fn isolates(&self) -> bool {
        self.options.rights.mode != Mode::Loose
    }

    fn package_index(&self) -> Option<&str> {
        self.options.package_index.as_deref()
    }

    fn converse(&self, request: &Request) -> Option<Conversation> {
        let Options { rights, models, .. } = &*self.options;
        let terms = json!({ "mode": rights.mode.as_str(), "models": models, "german": german() });
        Some(converse(&serde_json::to_string(request).unwrap_or_default(), &terms.to_string()))
    }

    fn serve(&self, call: PageCall) -> LocalBoxFuture<'_, Outcome> {
        Box::pin(async move {
            let value = match call {
                PageCall::EnableWrites(_) => {
                    EnableWrites::encode(self.options.rights.mode != Mode::Hybrid || self.consent.ask().await)
                }
                PageCall::StorageGet(call) => StorageGet::encode(device::get(call)?),
                PageCall::StorageSet(call) => StorageSet::encode(device::set(call)?),
                PageCall::StorageRemove(call) => StorageRemove::encode(device::remove(call)?),
                PageCall::StorageKeys(_) => StorageKeys::encode(device::keys()?),
                PageCall::ClipboardRead(_) => ClipboardRead::encode(device::paste().await?),
                PageCall::ClipboardWrite(call) => ClipboardWrite::encode(device::copy(call).await?),
                PageCall::GeolocationPosition(_) => GeolocationPosition::encode(device::position().await?),
            };
            Ok(value.into())
        })
    }
}

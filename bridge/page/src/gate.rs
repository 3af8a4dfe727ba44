use std::rc::Rc;

use dombridge_policy::{Mode, Permit};
use dombridge_protocol::catalogue::model::ModelCall;
use dombridge_protocol::catalogue::page::*;
use dombridge_protocol::{Outcome, Request, Result, Spec, Tool};
use dombridge_widget::{Embedder, Gate, Screen};
use futures_util::future::LocalBoxFuture;

use crate::consent::Consent;
use crate::device;
use crate::llm::ModelWork;
use crate::options::Options;

/// Decides by the mode that the embedding page chose.
pub struct PageGate {
    pub options: Options,
    pub consent: Rc<Consent>,
}

impl Gate for PageGate {
    fn permit(&self, tool: &'static Spec) -> LocalBoxFuture<'_, Result<Permit>> {
        Box::pin(std::future::ready(self.options.rights.permit(tool, self.consent.is_given())))
    }
}

impl Embedder for PageGate {
    fn isolates(&self) -> bool {
        self.options.rights.mode != Mode::Loose
    }

    fn package_index(&self) -> Option<&str> {
        self.options.package_index.as_deref()
    }

    fn serve_other(&self, request: &Request, screen: &Screen) -> Option<LocalBoxFuture<'_, Outcome>> {
        let work = ModelCall::handles(&request.tool).then(|| ModelWork::start(request, &self.options))?;
        Some(Box::pin(work.show_on(screen.clone())))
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

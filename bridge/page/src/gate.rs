use std::rc::Rc;

use dombridge_policy::Permit;
use dombridge_protocol::{Result, Spec};
use dombridge_widget::Gate;
use futures_util::future::LocalBoxFuture;

use crate::consent::Consent;
use crate::options::Options;

/// Decides by the mode that the embedding page chose.
pub struct PageGate {
    pub options: Rc<Options>,
    pub consent: Rc<Consent>,
}

impl Gate for PageGate {
    fn permit(&self, tool: &'static Spec) -> LocalBoxFuture<'_, Result<Permit>> {
        Box::pin(std::future::ready(self.options.rights.permit(tool, self.consent.is_given())))
    }
}

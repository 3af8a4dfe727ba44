use dombridge_policy::Permit;
use dombridge_protocol::{Result, Spec};
use futures_util::future::LocalBoxFuture;

/// The side that decides: a page's mode, or the extension's background for one client.
pub trait Gate {
    /// Asked anew for every call, also for each call of a widget that this gate's agent opened.
    fn permit(&self, tool: &'static Spec) -> LocalBoxFuture<'_, Result<Permit>>;
}

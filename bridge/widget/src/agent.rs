use std::rc::Rc;

use dombridge_dom::{Caller, Listeners};
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::page::PageCall;
use dombridge_protocol::{Call, Outcome, Request, Result, Spec};
use futures_util::future::LocalBoxFuture;

use crate::opener::{Family, Opener};
use crate::{Screen, prompt, widget};

/// The side that decides: a page's mode, or the extension's background for one client.
pub trait Gate {
    /// Asked anew for every call, also for each call of a widget that this gate's agent opened.
    fn permit(&self, tool: &'static Spec) -> LocalBoxFuture<'_, Result<Permit>>;
}

/// What the page or the content script offers to the programs that it runs.
pub trait Embedder {
    /// Whether Python runs under an opaque origin, without a network.
    fn isolates(&self) -> bool {
        true
    }

    /// Where imports are looked up.
    fn package_index(&self) -> Option<&str> {
        None
    }

    /// Carries out a permitted call of a tool that only an embedding page offers.
    fn serve(&self, call: PageCall) -> LocalBoxFuture<'_, Outcome>;

    /// Takes on a request of Python's that is for no tool, but for a service of the embedder's own.
    fn serve_other(&self, _request: &Request, _screen: &Screen) -> Option<LocalBoxFuture<'_, Outcome>> {
        None
    }
}

/// Carries out one caller's calls in this document, and keeps the widgets that it opened.
pub struct Agent {
    caller: Caller,
    pub(crate) opener: Opener,
    listeners: Listeners,
}

impl Agent {
    pub fn new(gate: Rc<dyn Gate>, embedder: Rc<dyn Embedder>) -> Rc<Self> {
        prompt::shield_hosts();
        Self::with(Opener::new(Family::new(gate, embedder), 0))
    }

    pub(crate) fn with(opener: Opener) -> Rc<Self> {
        Rc::new(Self { caller: Caller::default(), opener, listeners: Listeners::default() })
    }

    pub(crate) fn embedder(&self) -> &dyn Embedder {
        &*self.opener.family.embedder
    }

    /// Checks a request, asks the gate about it and carries it out.
    pub async fn call(self: &Rc<Self>, request: Request) -> Outcome {
        self.call_with(request, &self.listeners).await
    }

    /// A program has listeners of its own, so that stopping it leaves those of the page's script.
    pub(crate) async fn call_with(self: &Rc<Self>, request: Request, listeners: &Listeners) -> Outcome {
        let call = Call::parse(request)?;
        let permit = self.opener.family.gate.permit(call.spec()).await?;
        self.route(call, &permit, listeners).await
    }

    /// Carries out a call that has been decided already.
    pub async fn perform(self: &Rc<Self>, call: Call, permit: &Permit) -> Outcome {
        self.route(call, permit, &self.listeners).await
    }

    async fn route(&self, call: Call, permit: &Permit, listeners: &Listeners) -> Outcome {
        permit.cover(call.spec())?;
        match call {
            Call::Content(call) => dombridge_dom::perform_content(&self.caller, permit, call).await,
            Call::Outline(call) => dombridge_dom::perform_outline(&self.caller, permit, call).await,
            Call::Interaction(call) => dombridge_dom::perform_interaction(&self.caller, permit, call).await,
            Call::Event(call) => listeners.perform(&self.caller, permit, call).await,
            Call::Widget(call) => self.opener.perform(&self.caller, permit, call).await,
            Call::Page(call) => self.embedder().serve(call).await,
        }
    }

    /// Ends the program of every widget that this caller opened, and of those that they opened.
    pub fn stop_widgets(&self) {
        widget::of_family(&self.opener.family).iter().for_each(|widget| widget.end_program());
    }

    /// Closes those widgets for good, and ends this caller's event loops.
    pub fn close(&self) {
        self.listeners.clear();
        widget::of_family(&self.opener.family).iter().for_each(|widget| widget.close());
    }
}

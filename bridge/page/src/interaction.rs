//! Hands snapshots and input to the wasm of `bridge/interaction`.

use dombridge_dom::Caller;
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::interaction::InteractionCall;
use dombridge_protocol::{Code, Outcome};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, AbortSignal};

#[wasm_bindgen(raw_module = "#bridge/page/js/interaction.ts")]
extern "C" {
    fn interact(order: &str, stop: &AbortSignal) -> Promise;
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub async fn perform(caller: &Caller, permit: &Permit, call: InteractionCall) -> Outcome {
    let missing = || {
        Code::Unavailable
            .error("could not load interaction.wasm or its script; check the connection, and that the site serves them")
    };
    let order = serde_json::to_string(&(caller.id(), permit.clearance(), call.into_request()));
    let stop = AbortOnDrop(AbortController::new().map_err(|_| missing())?);
    let outcome = JsFuture::from(interact(&order.unwrap_or_default(), &stop.0.signal())).await;
    let outcome = outcome.ok().and_then(|outcome| outcome.as_string());
    serde_json::from_str(&outcome.ok_or_else(missing)?).map_err(|_| missing())?
}

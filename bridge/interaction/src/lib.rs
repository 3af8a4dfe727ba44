//! Snapshots and input are a third of the engine, and most programs use neither. So a page fetches them for the
//! first such call. `bridge/page/src/interaction.rs` is the other side.

use std::future::poll_fn;
use std::task::Poll;

use dombridge_dom::{Caller, perform_interaction};
use dombridge_policy::Clearance;
use dombridge_protocol::catalogue::interaction::InteractionCall;
use dombridge_protocol::{Code, Outcome, Request};
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

/// Takes `[caller, clearance, request]` and gives the outcome, both as JSON. No step is taken after `stop`.
#[wasm_bindgen]
pub async fn perform(order: String, stop: AbortSignal) -> String {
    serde_json::to_string(&carry_out(&order, &stop).await).unwrap_or_default()
}

async fn carry_out(order: &str, stop: &AbortSignal) -> Outcome {
    let mismatch =
        || Code::Unavailable.error("interaction.wasm is of another release; serve one release's files");
    let (caller, clearance, mut request): (u32, Clearance, Request) =
        serde_json::from_str(order).map_err(|_| mismatch())?;
    let call = InteractionCall::parse(&mut request)?.ok_or_else(mismatch)?;
    let (caller, permit) = (Caller::standing_in_for(caller), clearance.into_permit()?);
    let mut work = perform_interaction(&caller, &permit, call);
    let stopped = || Poll::Ready(Err(Code::Stopped.error("the call was stopped")));
    poll_fn(|cx| if stop.aborted() { stopped() } else { work.as_mut().poll(cx) }).await
}

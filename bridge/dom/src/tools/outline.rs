//! Tools that see a page as a person does.

use dombridge_policy::Permit;
use dombridge_protocol::catalogue::outline::*;
use dombridge_protocol::{Outcome, Tool};
use futures_util::future::LocalBoxFuture;

use super::wait;
use crate::context::{Caller, Context};
use crate::outline::{self, FrameReader};

/// Boxed, so that the future is compiled once and not again in each crate that awaits it.
pub fn perform_outline<'a>(
    caller: &'a Caller,
    permit: &'a Permit,
    call: OutlineCall,
) -> LocalBoxFuture<'a, Outcome> {
    Box::pin(perform(caller, permit, call))
}

async fn perform(caller: &Caller, permit: &Permit, call: OutlineCall) -> Outcome {
    let mut context = Context::new(caller, permit, call.spec())?;
    let cx = &mut context;
    let value = match call {
        OutlineCall::Snapshot(Snapshot { selector, max_chars, offset, include_links }) => {
            let format = SnapshotFormat::Outline;
            outline::snapshot(cx, TabSnapshot { selector, max_chars, offset, include_links, format }, None)
                .await?
        }
        OutlineCall::TabSnapshot(call) => outline::snapshot(cx, call, None).await?,
        OutlineCall::WaitFor(call) => WaitFor::encode(wait::wait_for(cx, call).await?),
    };
    Ok(context.reply(value))
}

/// A snapshot with the frames of other origins in their places, as far as `read` gives them.
pub async fn snapshot_across_frames(permit: &Permit, call: TabSnapshot, read: &FrameReader<'_>) -> Outcome {
    let caller = Caller::default();
    let mut context = Context::new(&caller, permit, &TabSnapshot::SPEC)?;
    let value = outline::snapshot(&mut context, call, Some(read)).await?;
    Ok(context.reply(value))
}

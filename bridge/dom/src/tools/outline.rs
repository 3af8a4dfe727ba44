//! Tools that see a page as a person does.

use dombridge_policy::Permit;
use dombridge_protocol::catalogue::outline::*;
use dombridge_protocol::{Code, Locator, NoticeKind, Outcome, Result, Tool};
use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use super::wait;
use crate::context::{Caller, Context};
use crate::outline::{Draft, FrameReader, MOST_CHARS, Outline, Subject, View, Window, summary};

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
        OutlineCall::Snapshot(Snapshot { selector, max_chars, offset, include_links, find, changes }) => {
            let format = SnapshotFormat::Outline;
            snapshot(
                cx,
                TabSnapshot { selector, max_chars, offset, include_links, format, find, changes },
                None,
            )
            .await?
        }
        OutlineCall::TabSnapshot(call) => snapshot(cx, call, None).await?,
        OutlineCall::WaitFor(call) => WaitFor::encode(wait::wait_for(cx, call).await?),
    };
    Ok(context.reply(value))
}

/// A snapshot with the frames of other origins in their places, as far as `read` gives them.
pub async fn snapshot_across_frames(
    caller: &Caller,
    permit: &Permit,
    call: TabSnapshot,
    read: &FrameReader<'_>,
) -> Outcome {
    let mut context = Context::new(caller, permit, &TabSnapshot::SPEC)?;
    let value = snapshot(&mut context, call, Some(read)).await?;
    Ok(context.reply(value))
}

/// This document as a part of another's snapshot. It is uncut, since the offsets are those of the page around it.
pub async fn whole_outline(permit: &Permit, include_links: bool, read: &FrameReader<'_>) -> Result<Outline> {
    let caller = Caller::default();
    let cx = Context::new(&caller, permit, &TabSnapshot::SPEC)?;
    let root = cx.require(&Locator::or_root(None))?;
    Ok(Draft::new(&cx.document, &root, include_links).whole(Some(read)).await)
}

async fn snapshot(
    cx: &mut Context<'_>,
    call: TabSnapshot,
    frames: Option<&FrameReader<'_>>,
) -> Result<Value> {
    let TabSnapshot { selector, max_chars, offset, include_links, format, find, changes } = call;
    let window = Window::new(offset, max_chars)?;
    if max_chars > MOST_CHARS {
        cx.notify(NoticeKind::ValueDiffers, format!("max_chars goes up to {MOST_CHARS}, so that was used"));
    }
    let root = cx.require(&Locator::or_root(selector))?;
    let find = find.filter(|text| !text.trim().is_empty());
    if format == SnapshotFormat::Json {
        if changes || find.is_some() {
            return Err(Code::InvalidArgument.error("find and changes work on the outline; leave out format"));
        }
        let (summary, cuts) = summary::of(&cx.document, &root, window, include_links)?;
        cuts.into_iter().for_each(|message| cx.notify(NoticeKind::Cut, message));
        return Ok(summary);
    }
    let (subject, history) = (Subject { root, find }, &cx.caller.history);
    let view = View { document: &cx.document, subject, window, include_links, history };
    let (page, next) = view.page(changes, frames).await?;
    let Some(next) = next else { return Ok(page.into()) };
    cx.notify(
        NoticeKind::Cut,
        format!("the snapshot is cut; narrow it with find or a selector, or continue with offset={next}"),
    );
    Ok(format!("{page}\ncut, continue with offset={next}").into())
}

//! Frames of other origins. Each has a content script of its own, which only the background can reach.

use dombridge_dom::Frame;
use dombridge_messages::document::{FrameView, Question};
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::interaction::InteractionCall;
use dombridge_protocol::catalogue::outline::{SnapshotFormat, TabSnapshot};
use dombridge_protocol::{Call, Outcome};
use futures_util::FutureExt;
use serde_json::Value;
use web_sys::Element;

use crate::{glue, port};

const PAGE_CHARS: u32 = 200_000;
const MAX_PAGES: usize = 10;

pub async fn snapshot(client: &str, permit: &Permit, call: TabSnapshot) -> Outcome {
    let include_links = call.include_links;
    let read = |frame: Element| read_frame(client, frame, include_links).boxed_local();
    dombridge_dom::snapshot_across_frames(permit, call, &read).await
}

async fn read_frame(client: &str, element: Element, include_links: bool) -> Frame {
    let Some(frame) = id_of(&element) else { return Frame::Withheld { origin: None } };
    match port::ask(Question::Frame { client: client.to_owned(), frame, include_links }).await {
        Ok(FrameView::Outline(outline)) => Frame::Outline(outline),
        Ok(FrameView::Withheld { origin }) => Frame::Withheld { origin },
        Err(_) => Frame::Withheld { origin: None },
    }
}

/// Uncut, because the offsets that the client sees are those of the page around this frame.
pub async fn whole_outline(client: &str, permit: &Permit, include_links: bool) -> Outcome {
    let (mut outline, mut offset) = (String::new(), 0);
    for _ in 0..MAX_PAGES {
        let format = SnapshotFormat::Outline;
        let call = TabSnapshot { selector: None, max_chars: PAGE_CHARS, offset, include_links, format };
        let reply = snapshot(client, permit, call).await?;
        let page = reply.value.as_str().unwrap_or_default();
        let Some((lines, next)) = split_at_cut(page).filter(|_| !reply.notices.is_empty()) else {
            return Ok(Value::from(outline + page).into());
        };
        outline.extend([lines, "\n"]);
        offset = next;
    }
    Ok(Value::from(outline + "cut, the rest of this frame is too long to show").into())
}

fn split_at_cut(page: &str) -> Option<(&str, u32)> {
    let (lines, last) = page.rsplit_once('\n')?;
    Some((lines, last.rsplit_once("offset=")?.1.parse().ok()?))
}

/// The frame to which a key press has to go on, because the focus is in there.
pub fn that_gets_the_key(call: &Call) -> Option<i64> {
    match call {
        Call::Interaction(InteractionCall::PressKey(_)) => id_of(&dombridge_dom::focused_foreign_frame()?),
        _ => None,
    }
}

fn id_of(frame: &Element) -> Option<i64> {
    Some(glue::frame_id(frame) as i64).filter(|&id| id > 0)
}

//! Frames of other origins. Each has a content script of its own, which only the background can reach.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use dombridge_dom::{Caller, Frame};
use dombridge_messages::document::{FrameUse, FrameView, Question};
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::interaction::InteractionCall;
use dombridge_protocol::catalogue::outline::TabSnapshot;
use dombridge_protocol::{Call, Outcome, Result};
use futures_util::{FutureExt, StreamExt, stream};
use serde_json::Value;
use web_sys::Element;

use crate::{glue, port};

/// Each has its own time limit, which must not run out while it waits for the others.
const MOST_AT_ONCE: usize = 16;

// Each client's last snapshots, from which its changes count.
thread_local!(static READERS: RefCell<BTreeMap<String, Rc<Caller>>> = RefCell::default());

pub async fn snapshot(client: &str, permit: &Permit, call: TabSnapshot) -> Outcome {
    let caller = READERS.with_borrow_mut(|readers| readers.entry(client.to_owned()).or_default().clone());
    let usage = FrameUse::Snapshot { include_links: call.include_links };
    let read = |frames| read_frames(client, frames, usage).boxed_local();
    dombridge_widget::count_page_tools().await;
    dombridge_dom::snapshot_across_frames(&caller, permit, call, &read).await
}

async fn read_frames(client: &str, frames: Vec<Element>, usage: FrameUse) -> Vec<Frame> {
    stream::iter(frames).map(|frame| read_frame(client, frame, usage)).buffered(MOST_AT_ONCE).collect().await
}

async fn read_frame(client: &str, element: Element, usage: FrameUse) -> Frame {
    let Some(frame) = id_of(&element) else { return Frame::Withheld { origin: None } };
    match port::ask(Question::Frame { client: client.to_owned(), frame, usage }).await {
        Ok(FrameView::Outline(outline)) => {
            serde_json::from_str(&outline).map_or(Frame::Withheld { origin: None }, Frame::Outline)
        }
        Ok(FrameView::Withheld { origin }) => Frame::Withheld { origin },
        Err(_) => Frame::Withheld { origin: None },
    }
}

/// As a text that only [`read_frame`], in the page around this frame, looks into.
pub async fn whole_outline(client: &str, permit: &Permit, usage: FrameUse) -> Outcome {
    let read = |frames| read_frames(client, frames, usage).boxed_local();
    let include_links = usage != FrameUse::Snapshot { include_links: false };
    if usage != FrameUse::Probe {
        dombridge_widget::count_page_tools().await;
    }
    let outline = dombridge_dom::whole_outline(permit, include_links, &read).await?;
    Ok(Value::from(serde_json::to_string(&outline).unwrap_or_default()).into())
}

/// The frame to which a call has to go on: the one with the focus for a key, or the one that its locator matches in.
pub async fn that_gets(call: &Call, client: &str, permit: &Permit) -> Result<Option<i64>> {
    let read = |frames| read_frames(client, frames, FrameUse::Probe).boxed_local();
    let frame = match (call, &call.locators()[..]) {
        (Call::Interaction(InteractionCall::PressKey(_)), _) => dombridge_dom::focused_foreign_frame(),
        (_, locators @ [first, ..]) if locators.iter().all(|locator| locator.anchor().is_none()) => {
            dombridge_dom::frame_for(permit, first, &read).await?
        }
        _ => None,
    };
    Ok(frame.as_ref().and_then(id_of))
}

fn id_of(frame: &Element) -> Option<i64> {
    Some(glue::frame_id(frame) as i64).filter(|&id| id > 0)
}

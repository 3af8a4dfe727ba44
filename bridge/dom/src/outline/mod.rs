//! Snapshots: a page as an outline by role and name.

mod bookmark;
mod draft;
mod listeners;
mod name;
mod node;
mod paging;
mod role;
mod state;
mod summary;
mod writer;

use bookmark::Sequel;
use dombridge_protocol::catalogue::outline::{SnapshotFormat, TabSnapshot};
use dombridge_protocol::{Locator, NoticeKind, Result};
use draft::Draft;
use futures_util::future::LocalBoxFuture;
use paging::Window;
use serde_json::Value;
pub(super) use state::option_label;
use web_sys::Element;
pub(super) use writer::quoted;

use crate::context::Context;

/// What a caller may see of a frame of another origin.
pub enum Frame {
    Outline(String),
    /// Without an origin, that of the frame's `src` is named.
    Withheld {
        origin: Option<String>,
    },
}

/// Asks the side that can reach into a frame of another origin.
pub type FrameReader<'a> = dyn Fn(Element) -> LocalBoxFuture<'a, Frame> + 'a;

pub(super) async fn snapshot(
    cx: &mut Context<'_>,
    call: TabSnapshot,
    frames: Option<&FrameReader<'_>>,
) -> Result<Value> {
    let window = Window::new(call.offset, call.max_chars)?;
    let selector = call.selector.clone().and_then(Locator::unless_empty);
    let root = cx.require(&Locator::or_root(selector.clone()))?;
    if call.format == SnapshotFormat::Json {
        return summary::of(cx, &root, window, call.include_links);
    }
    let this =
        Sequel { call_number: cx.number, root, include_links: call.include_links, offset: window.offset };
    let mut draft =
        bookmark::take(&this).unwrap_or_else(|| Draft::new(&cx.document, &this.root, call.include_links));
    let (mut page, next) = window.page(&draft.up_to(window.end(), frames).await)?;
    if let Some(next) = next {
        page.push_str(&format!("\ncut, continue with offset={next}"));
        let message =
            format!("the snapshot is cut; narrow it with a selector, or continue with offset={next}");
        cx.notify(NoticeKind::Cut, message);
        // Any call in between may have changed the page.
        bookmark::keep(
            &cx.document,
            Sequel { call_number: this.call_number + 1, offset: next, ..this },
            draft,
        );
    }
    Ok(page.into())
}

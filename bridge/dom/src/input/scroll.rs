//! Scrolling, always at once, so that the next call sees where it ends.

use dombridge_protocol::catalogue::interaction::{Scroll, ScrollTo};
use dombridge_protocol::{Locator, Notice, NoticeKind, Result};
use web_sys::Element;

use super::ready;
use crate::context::Context;
use crate::node::native::Native;
use crate::node::props::{Props, options};
use crate::node::tree;
use crate::node::visible::has_overflow;

pub fn scroll_to(cx: &mut Context, ScrollTo { selector }: ScrollTo) -> Result<bool> {
    let element = cx.require(&selector)?;
    ready::shown(&element)?;
    let is_tall = element.dom_get_bounding_client_rect().height()
        > cx.document.prop("defaultView").number("innerHeight");
    reveal(&element, if is_tall { "start" } else { "center" });
    Ok(true)
}

pub fn scroll(cx: &mut Context, Scroll { x, y, selector }: Scroll) -> Result<bool> {
    let element = cx.require(&Locator::or_root(selector))?;
    ready::shown(&element)?;
    let page = match element.dom_local_name().as_str() {
        "iframe" | "frame" => tree::frame_document(&element),
        "html" => element.dom_owner_document(),
        "body" if !can_scroll(&element) => element.dom_owner_document(),
        _ => None,
    };
    let scroller = match page.and_then(|page| page.scrolling_element()) {
        Some(page) => page,
        None if has_overflow(&element) && tree::style(&element, "overflow") != "visible" => element,
        None => return ready::refuse("has nothing to scroll; a snapshot marks those that do as scrollable"),
    };
    let (moved_x, moved_y) = by(&scroller, x, y);
    if (moved_x - x).abs() + (moved_y - y).abs() >= 2.0 {
        let how_far = format!(" after x={}, y={}", moved_x.round() as i64, moved_y.round() as i64);
        let how_far = if cx.permit.may_quote() { &how_far } else { "" };
        let message = format!("scrolling stopped{how_far}; a part of the page may scroll on its own");
        cx.notices.push(Notice { kind: NoticeKind::ValueDiffers, message });
    }
    Ok(true)
}

/// `position` is `start`, `center`, `end` or `nearest`.
pub fn reveal(element: &Element, position: &str) {
    let has_box = element.dom_get_client_rects().length() > 0;
    let drawn =
        if has_box { None } else { element.dom_first_element_child().or_else(|| tree::holder(element)) };
    let how =
        options(&[("block", position.into()), ("inline", "nearest".into()), ("behavior", "instant".into())]);
    drawn.as_ref().unwrap_or(element).invoke("scrollIntoView", &[how]);
}

/// How far it moved.
pub fn by(scroller: &Element, x: f64, y: f64) -> (f64, f64) {
    let position = || (scroller.number("scrollLeft"), scroller.number("scrollTop"));
    let (left, top) = position();
    scroller.invoke(
        "scrollBy",
        &[options(&[("left", x.into()), ("top", y.into()), ("behavior", "instant".into())])],
    );
    (position().0 - left, position().1 - top)
}

/// What a key scrolls while the focus is on this element.
pub fn scroller_around(element: &Element) -> Option<Element> {
    tree::lineage(element).find(can_scroll).or_else(|| element.dom_owner_document()?.scrolling_element())
}

fn can_scroll(element: &Element) -> bool {
    let scrolls =
        |element: &Element| ["auto", "scroll"].iter().any(|it| tree::style(element, "overflow").contains(it));
    // The body's overflow goes to the window, unless the root has one of its own.
    let passes_it_on =
        || tree::parent(element).is_some_and(|root| tree::style(&root, "overflow") == "visible");
    has_overflow(element) && scrolls(element) && !(element.dom_local_name() == "body" && passes_it_on())
}

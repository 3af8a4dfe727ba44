//! Tools that scroll.

use dombridge_protocol::catalogue::interaction::{Scroll, ScrollTo};
use dombridge_protocol::{Locator, Result};

use crate::context::Context;
use crate::input::wheel::Turn;
use crate::input::{ready, scroll};
use crate::node::native::Native;
use crate::node::props::Props;

pub fn scroll_to(cx: &mut Context, ScrollTo { selector }: ScrollTo) -> Result<bool> {
    let element = cx.require(&selector)?;
    ready::shown(&element)?;
    let is_tall = element.dom_get_bounding_client_rect().height()
        > cx.document.prop("defaultView").number("innerHeight");
    scroll::reveal(&element, if is_tall { "start" } else { "center" });
    Ok(true)
}

pub fn scroll(cx: &mut Context, Scroll { x, y, selector }: Scroll) -> Result<bool> {
    let scroller = match selector.and_then(Locator::unless_empty) {
        Some(selector) => {
            let element = cx.require(&selector)?;
            ready::shown(&element)?;
            scroll::scroller_of(element)
        }
        None => Turn(x, y).scroller(&cx.document).or_else(|| cx.document.scrolling_element()),
    };
    let Some(scroller) = scroller else {
        return ready::refuse("has nothing to scroll; a snapshot marks those that do as scrollable");
    };
    let (moved_x, moved_y) = scroll::by(&scroller, x, y);
    if (moved_x - x).abs() + (moved_y - y).abs() >= 2.0 {
        let how_far = format!(" after x={}, y={}", moved_x.round() as i64, moved_y.round() as i64);
        let how_far = if cx.permit.may_quote() { &how_far } else { "" };
        cx.differs(format!("scrolling stopped{how_far}; a part of the page may scroll on its own"));
    }
    Ok(true)
}

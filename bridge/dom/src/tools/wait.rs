//! Waits for something to appear or to go.

use dombridge_protocol::catalogue::outline::WaitFor;
use dombridge_protocol::{Code, Error, Locator, Result, excerpt};
use web_sys::Element;

use crate::context::Context;
use crate::node::clock;
use crate::node::native::Native;
use crate::node::text::{collapsed, shown_text};
use crate::node::visible;

const LONGEST_SECONDS: f64 = 300.0;

pub async fn wait_for(cx: &mut Context<'_>, call: WaitFor) -> Result<bool> {
    let selector = call.selector.and_then(Locator::unless_empty);
    let text = call.text.as_deref().map(collapsed).filter(|text| !text.is_empty());
    let Some(wanted) = text.clone().or_else(|| selector.as_ref().map(Locator::to_string)) else {
        return Err(
            Code::InvalidArgument.error("wait_for needs something to wait for; pass a selector or a text")
        );
    };
    if !(0.0..=LONGEST_SECONDS).contains(&call.timeout.0) {
        return Err(Code::InvalidArgument.error("timeout is in seconds; pass 0 to 300"));
    }
    let selector = Locator::or_root(selector);
    let deadline = clock::now() + call.timeout.0 * 1000.0;
    loop {
        cx.follow_focus();
        let start = clock::now();
        let matches = match cx.all(&selector) {
            Err(Error { code: Code::StaleRef, .. }) if call.gone => Vec::new(),
            matches => matches?,
        };
        let is_there = |element: &Element| match &text {
            Some(text) => visible::is_shown(element) && shown_text(element, usize::MAX).contains(text),
            None => is_visible(element),
        };
        if matches.iter().any(is_there) != call.gone {
            return Ok(true);
        }
        let now = clock::now();
        if now >= deadline {
            let state = if call.gone { "is still visible" } else { "has not become visible" };
            let advice = "take a snapshot to see the page, or raise timeout";
            return Err(Code::Timeout.error(format!("\"{}\" {state}; {advice}", excerpt(&wanted))));
        }
        clock::pause(&cx.document, clock::pause_after_look(start, now, deadline)).await;
    }
}

fn is_visible(element: &Element) -> bool {
    let area = element.dom_get_bounding_client_rect();
    visible::is_shown(element)
        && (area.width() > 0.0 && area.height() > 0.0 || !shown_text(element, 0).is_empty())
}

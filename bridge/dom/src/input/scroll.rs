//! Scrolling, always at once, so that the next call sees where it ends.

use web_sys::Element;

use crate::node::native::Native;
use crate::node::props::{Props, options};
use crate::node::tree;
use crate::node::visible::has_overflow;

/// What scrolls when a caller names this element.
pub fn scroller_of(element: Element) -> Option<Element> {
    let page = match element.dom_local_name().as_str() {
        "iframe" | "frame" => tree::frame_document(&element),
        "html" => element.dom_owner_document(),
        "body" if !can_scroll(&element) => element.dom_owner_document(),
        _ => None,
    };
    let scrolls = |element: &Element| has_overflow(element) && tree::style(element, "overflow") != "visible";
    page.and_then(|page| page.scrolling_element()).or_else(|| Some(element).filter(scrolls))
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

/// Scrolls all that is around the element, so that a point of it comes to the middle.
pub fn center(element: &Element, point: &dyn Fn() -> (f64, f64)) {
    let page = element.dom_owner_document().and_then(|document| document.scrolling_element());
    for scroller in tree::lineage(element)
        .skip(1)
        .filter(|it| can_scroll(it) && Some(it) != page.as_ref())
        .chain(page.clone())
    {
        let ((x, y), area) = (point(), scroller.dom_get_bounding_client_rect());
        let (left, top) =
            if Some(&scroller) == page.as_ref() { (0.0, 0.0) } else { (area.left(), area.top()) };
        let (width, height) =
            (f64::from(scroller.dom_client_width()), f64::from(scroller.dom_client_height()));
        by(&scroller, x - left - width / 2.0, y - top - height / 2.0);
    }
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

pub fn can_scroll(element: &Element) -> bool {
    let scrolls =
        |element: &Element| ["auto", "scroll"].iter().any(|it| tree::style(element, "overflow").contains(it));
    // The body's overflow goes to the window, unless the root has one of its own.
    let passes_it_on =
        || tree::parent(element).is_some_and(|root| tree::style(&root, "overflow") == "visible");
    has_overflow(element) && scrolls(element) && !(element.dom_local_name() == "body" && passes_it_on())
}

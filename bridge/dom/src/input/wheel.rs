//! What a turn of the wheel moves.

use web_sys::{Document, Element};

use super::pointer::{self, outwards};
use super::scroll;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::{tree, visible};

/// A turn by so many pixels.
#[derive(Clone, Copy)]
pub struct Turn(pub f64, pub f64);

impl Turn {
    /// What is under the pointer, or the main part of a page that the pointer has not been on. `None` if the
    /// browser has nothing to scroll that way.
    pub fn scroller(self, document: &Document) -> Option<Element> {
        let (pointed, middle) = (pointer::element_under(), in_the_middle(document));
        let page = document.scrolling_element().filter(|page| self.works(page));
        let is_inner = |scroller: &Element| Some(scroller) != page.as_ref() && self.works(scroller);
        let inner = |element: &Option<Element>| outwards(element.as_ref()?).find(is_inner);
        let leads = |scroller: &Element| {
            page.is_none()
                || outwards(scroller).any(|around| tree::style(&around, "position") == "fixed")
                || pointed.is_none() && page.as_ref().is_some_and(|page| size(scroller) > size(page) / 2.0)
        };
        let first = inner(&pointed)
            .or_else(|| inner(&middle).filter(leads))
            .or(page.clone())
            .or_else(|| self.largest(document))?;
        // At its end, a scroller passes the turn on.
        Some(outwards(&first).find(|it| self.works(it) && self.has_room(it)).unwrap_or(first))
    }

    /// Whether a person can scroll it along an axis of this turn.
    fn works(self, element: &Element) -> bool {
        let is_page =
            element.dom_owner_document().and_then(|it| it.scrolling_element()).as_ref() == Some(element);
        let lets = |axis| match is_page {
            true => !matches!(page_overflow(element, axis).as_str(), "hidden" | "clip"),
            false => {
                scroll::can_scroll(element)
                    && matches!(tree::style(element, axis).as_str(), "auto" | "scroll")
            }
        };
        let (across, down) = slack(element);
        self.0 != 0.0 && across > 1.0 && lets("overflow-x")
            || self.1 != 0.0 && down > 1.0 && lets("overflow-y")
    }

    fn has_room(self, scroller: &Element) -> bool {
        let (across, down) = slack(scroller);
        // A scroller that starts at its far end has negative positions.
        let has_room =
            |by: f64, at: f64, most: f64| by > 0.0 && at < most - 1.0 || by < 0.0 && at.abs() >= 1.0;
        has_room(self.0, scroller.number("scrollLeft"), across)
            || has_room(self.1, scroller.number("scrollTop"), down)
    }

    fn largest(self, document: &Document) -> Option<Element> {
        let all = tree::descendants(document, "body,body *").into_iter();
        all.filter(|it| self.works(it) && visible::is_rendered(it)).max_by_key(|it| size(it) as u64)
    }
}

/// The body's overflow goes to the window, unless the root has one of its own.
fn page_overflow(page: &Element, axis: &str) -> String {
    let own = tree::style(page, axis);
    let body =
        page.dom_owner_document().and_then(|document| document.dom_body()).filter(|_| own == "visible");
    body.map_or(own, |body| tree::style(&body, axis))
}

fn slack(element: &Element) -> (f64, f64) {
    let across = element.dom_scroll_width() - element.dom_client_width();
    (across.into(), (element.dom_scroll_height() - element.dom_client_height()).into())
}

fn size(element: &Element) -> f64 {
    f64::from(element.dom_client_width()) * f64::from(element.dom_client_height())
}

/// Through the frames of the same origin.
fn in_the_middle(document: &Document) -> Option<Element> {
    let view = document.prop("defaultView");
    let hit = tree::element_at(document, view.number("innerWidth") / 2.0, view.number("innerHeight") / 2.0)?;
    tree::is_frame(&hit).then(|| in_the_middle(&tree::frame_document(&hit)?)).flatten().or(Some(hit))
}

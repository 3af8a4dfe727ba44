//! Finds a modal layer: a backdrop over the whole viewport with something of the page behind it, and all that lies
//! on that backdrop.

use web_sys::{Document, Element};

use crate::node::native::Native;
use crate::node::props::{Props, items};
use crate::node::{tree, visible};

/// What may lie on a backdrop without being inside or beside it.
const FLOATING: &str = "dialog[open],:popover-open,[role=dialog],[role=alertdialog],[role=menu],[role=listbox],\
    [role=alert],[role=status],[role=tooltip],body>*,body>*>*";
const CONTENT: &str = "a[href],button,input,select,textarea,h1,h2,h3,p,li,td";
const MOST_LOOKED_AT: usize = 3000;
const MOST_WITNESSES: usize = 12;
const MOST_FLOATING: usize = 60;

struct Viewport<'a> {
    document: &'a Document,
    width: f64,
    height: f64,
}

/// The elements that make up the layer, with the one in the middle first. None if nothing is covered.
pub fn layer(document: &Document) -> Vec<Element> {
    let Some(page) = document.object::<Element>("scrollingElement") else { return Vec::new() };
    let view = Viewport { document, width: page.number("clientWidth"), height: page.number("clientHeight") };
    // A drawer may take one side.
    let hits = [(2.0, 0.3), (view.width - 2.0, 0.7)].into_iter();
    let hits = hits.filter_map(|(x, down)| tree::element_at(document, x, down * view.height));
    for around in hits.flat_map(|hit| tree::lineage(&hit)) {
        // A hit on a native backdrop names its dialog.
        if tree::is(&around, "dialog:modal") {
            return Vec::from_iter(visible::is_shown(&around).then_some(around));
        }
        if view.is_filled_by(&around)
            && let Some(witness) = view.something_behind(&around)
        {
            return view.all_on(around, &witness);
        }
    }
    Vec::new()
}

impl Viewport<'_> {
    fn is_filled_by(&self, element: &Element) -> bool {
        let area = element.dom_get_bounding_client_rect();
        let (across, down) = (area.right().min(self.width), area.bottom().min(self.height));
        across - area.left().max(0.0) >= 0.97 * self.width
            && down - area.top().max(0.0) >= 0.97 * self.height
            && !tree::is(element, "html,body")
            && matches!(tree::style(element, "position").as_str(), "fixed" | "absolute")
    }

    /// The middle of the element's part in view.
    fn middle(&self, element: &Element) -> Option<(f64, f64)> {
        let area = element.dom_get_bounding_client_rect();
        let (left, right) = (area.left().max(0.0), area.right().min(self.width));
        let (top, bottom) = (area.top().max(0.0), area.bottom().min(self.height));
        (right - left > 2.0 && bottom - top > 2.0).then_some(((left + right) / 2.0, (top + bottom) / 2.0))
    }

    /// An application's own frame, or a picture behind the text, fills the viewport too, but covers nothing.
    fn something_behind(&self, backdrop: &Element) -> Option<Element> {
        let is_behind = |element: &Element, (x, y): (f64, f64)| {
            let stack: Vec<Element> =
                items(&self.document.invoke("elementsFromPoint", &[x.into(), y.into()]));
            let mut from_backdrop =
                stack.iter().skip_while(|above| !holds(backdrop, above) && !holds(above, backdrop));
            from_backdrop.next().is_some_and(|first| !holds(first, element))
                && from_backdrop.any(|it| it == element)
        };
        let content = tree::descendants(self.document, CONTENT).into_iter().take(MOST_LOOKED_AT);
        let others = content.filter(|element| !backdrop.dom_contains(Some(element)));
        let in_view = others.filter_map(|element| Some((self.middle(&element)?, element)));
        let mut behind = in_view.take(MOST_WITNESSES).filter(|(point, element)| is_behind(element, *point));
        behind.next().map(|(_, element)| element).filter(|element| !holds(backdrop, element))
    }

    /// Since the backdrop is everywhere, whatever else a point hits lies on it.
    fn all_on(&self, backdrop: Element, witness: &Element) -> Vec<Element> {
        let siblings = backdrop.dom_parent_node().map(|parent| items(&parent.prop("children")));
        let likely =
            tree::descendants(self.document, FLOATING).into_iter().chain(siblings.unwrap_or_default());
        let middles = likely.rev().take(MOST_LOOKED_AT).filter_map(|element: Element| self.middle(&element));
        let stops = [0.5, 0.1, 0.9];
        let grid = stops.into_iter().flat_map(|y| stops.map(|x| (x * self.width, y * self.height)));
        let hits = grid
            .chain(middles.take(MOST_FLOATING))
            .filter_map(|(x, y)| tree::element_at(self.document, x, y));
        let mut layer = Vec::new();
        for hit in hits.chain([backdrop]) {
            let apart = tree::lineage(&hit).take_while(|around| !holds(around, witness));
            let outermost = apart.filter(|around| tree::style(around, "position") != "static").last();
            layer.extend(
                outermost.filter(|it| !layer.contains(it) && !tree::is(it, "[aria-hidden=true i]:empty")),
            );
        }
        layer
    }
}

fn holds(outer: &Element, inner: &Element) -> bool {
    tree::lineage(inner).any(|around| around == *outer)
}

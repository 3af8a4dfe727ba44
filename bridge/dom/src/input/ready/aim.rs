//! Finds a point at which a person's pointer would land on an element.

use dombridge_protocol::{Code, Result};
use wasm_bindgen::JsValue;
use web_sys::{DomRect, Element};

use crate::context::Context;
use crate::input::{ready, scroll};
use crate::node::native::Native;
use crate::node::props::{Props, assign, items};
use crate::node::tree;
use crate::node::visible;

/// A press anywhere on one of these is a press on each part of it.
const WHOLE_CONTROL: &str =
    "button,a[href],summary,[role=button],[role=link],[role=checkbox],[role=radio],[role=switch]";
/// Controls within an element that a press meant for the element had better miss.
const INNER_CONTROL: &str =
    "button,input,select,textarea,a[href]:not([href^='#']),[role=button],[role=treeitem],[role=menuitem]";
/// Across a box, from its middle outwards.
const STOPS: [f64; 5] = [0.5, 0.25, 0.75, 0.04, 0.96];

#[derive(Clone)]
pub struct Aim {
    /// What the caller named.
    pub element: Element,
    /// What gets the events: the element or a part of it.
    pub hit: Element,
    /// In the viewport of the hit's own document.
    pub x: f64,
    pub y: f64,
    /// The very point matters, and not just the element.
    pub is_exact: bool,
}

/// A point from an element's top left corner. A part that is left out is the middle.
pub type Offset = (Option<f64>, Option<f64>);

pub const ANYWHERE: Offset = (None, None);

impl Aim {
    /// Puts the point into the fields of an event.
    pub fn place(&self, init: &JsValue) {
        let view = self.hit.prop("ownerDocument").prop("defaultView");
        let (screen_x, screen_y) = (self.x + view.number("screenX"), self.y + view.number("screenY"));
        let place = [("clientX", self.x), ("clientY", self.y), ("screenX", screen_x), ("screenY", screen_y)];
        assign(init, &place.map(|(name, value)| (name, value.into())));
    }
}

/// In the viewport of the element's document.
pub fn point_of(element: &Element, (x, y): Offset) -> (f64, f64) {
    let area = element.dom_get_bounding_client_rect();
    (area.left() + x.unwrap_or(area.width() / 2.0), area.top() + y.unwrap_or(area.height() / 2.0))
}

pub fn check_offset(cx: &Context, element: &Element, (x, y): Offset) -> Result<()> {
    let area = element.dom_get_bounding_client_rect();
    let fits = |at: Option<f64>, size: f64| at.is_none_or(|at| (0.0..=size).contains(&at));
    if fits(x, area.width()) && fits(y, area.height()) {
        return Ok(());
    }
    let size = format!(", which is {} by {} pixels", area.width() as u32, area.height() as u32);
    let size = if cx.permit.may_quote() { &size } else { "" };
    Err(Code::InvalidArgument
        .error(format!("the point is outside the element{size}; x and y count from its top left corner")))
}

/// Scrolls only if the element cannot be reached where it is. The later positions get round sticky bars.
pub fn at(cx: &Context, element: &Element, offset: Offset) -> Result<Aim> {
    if boxes(element).is_empty() {
        return ready::refuse("has no size; pick the part of it that is visible");
    }
    if offset != ANYWHERE {
        check_offset(cx, element, offset)?;
    }
    let mut obstacle = None;
    for position in [None, Some("center"), Some("end"), Some("start")] {
        if let Some(position) = position {
            scroll::reveal(visible::image_of(element).as_ref().unwrap_or(element), position);
        }
        if offset != ANYWHERE && position == Some("center") {
            scroll::center(element, &|| point_of(element, offset));
        }
        match search(element, offset) {
            Ok(aim) => return Ok(aim),
            Err(found) => obstacle = found.or(obstacle),
        }
    }
    match obstacle {
        _ if tree::style(element, "pointer-events") == "none" => {
            ready::refuse("takes no pointer events; close any menu or dialog that is open, or pick another")
        }
        Some(obstacle) if tree::is(&obstacle, "input[type=file]") => {
            ready::refuse("is covered by a file input, which opens a picker; use upload to give it files")
        }
        Some(obstacle) => {
            ready::refuse(&format!("is covered by {}; close or move that first", cx.describe(&obstacle)))
        }
        None => ready::refuse("is outside the viewport, and scrolling does not reach it; open what holds it"),
    }
}

/// The box around an area of an image map.
fn box_on(image: &Element, area: &Element) -> Option<DomRect> {
    let whole = image.dom_get_bounding_client_rect();
    // Rust's own parser of floats would add a table of 10 kB to the download.
    let coords: Vec<f64> = area
        .string("coords")
        .split([',', ' ', ';'])
        .map(js_sys::parse_float)
        .filter(|number| !number.is_nan())
        .collect();
    let span = |axis: usize| match coords[..] {
        [x, y, radius] => ([x, y][axis] - radius, [x, y][axis] + radius),
        _ => coords
            .iter()
            .skip(axis)
            .step_by(2)
            .fold((f64::MAX, 0.0), |(low, high), at| (at.min(low), at.max(high))),
    };
    if coords.len() < 3 {
        return Some(whole);
    }
    let ((left, right), (top, bottom)) = (span(0), span(1));
    DomRect::new_with_x_and_y_and_width_and_height(
        whole.left() + left,
        whole.top() + top,
        right - left,
        bottom - top,
    )
    .ok()
}

fn boxes(element: &Element) -> Vec<DomRect> {
    if let Some(image) = visible::image_of(element) {
        return Vec::from_iter(box_on(&image, element));
    }
    let own: Vec<DomRect> = items(&element.dom_get_client_rects());
    let own: Vec<_> = own.into_iter().filter(|area| area.width() > 0.0 && area.height() > 0.0).collect();
    if !own.is_empty() {
        return own;
    }
    // It may hold only floats, or have `display: contents`.
    let Some(contents) = element.dom_owner_document().and_then(|document| document.create_range().ok())
    else {
        return own;
    };
    drop(contents.select_node_contents(element));
    let inner: Vec<DomRect> = items(&contents.invoke("getClientRects", &[]));
    inner.into_iter().filter(|area| area.width() > 0.0 && area.height() > 0.0).collect()
}

/// The error is what is in the way, if any of the element is in view.
fn search(element: &Element, offset: Offset) -> std::result::Result<Aim, Option<Element>> {
    let document = element.dom_owner_document().ok_or(None)?;
    let view = document.prop("defaultView");
    let (width, height) = (view.number("innerWidth"), view.number("innerHeight"));
    let whole = tree::closest(element, WHOLE_CONTROL).filter(|_| !tree::is(element, INNER_CONTROL));
    let whole = whole.as_ref().unwrap_or(element);
    let (mut obstacle, mut second_best) = (None, None);
    let in_view = boxes(element).into_iter().filter_map(|area| {
        let (left, top) = (area.left().max(0.0), area.top().max(0.0));
        let (across, down) = (area.right().min(width) - left, area.bottom().min(height) - top);
        (across > 0.0 && down > 0.0).then_some((left, top, across, down))
    });
    let spread = |(left, top, across, down): (f64, f64, f64, f64)| {
        STOPS.into_iter().flat_map(move |y| STOPS.map(|x| (left + x * across, top + y * down)))
    };
    let is_exact = offset != ANYWHERE;
    let points = if is_exact {
        vec![exact_point(element, offset)]
    } else {
        in_view.take(4).flat_map(spread).collect()
    };
    for (x, y) in points {
        let Some(hit) = tree::element_at(&document, x, y) else { continue };
        let stands_in = is_own_host(&hit, element) || visible::image_of(element).as_ref() == Some(&hit);
        let hit = if stands_in { element.clone() } else { hit };
        let blocker =
            if belongs(&hit, whole) { in_front_of_frames(element, x, y) } else { Some(hit.clone()) };
        let aim = Aim { element: element.clone(), hit, x, y, is_exact };
        match blocker {
            Some(blocker) => obstacle = obstacle.or(Some(blocker)),
            None if is_other_control(&aim.hit, element) => second_best = second_best.or(Some(aim)),
            None => return Ok(aim),
        }
    }
    second_best.ok_or(obstacle)
}

/// The right and bottom edges themselves belong to what is beside the element.
fn exact_point(element: &Element, offset: Offset) -> (f64, f64) {
    let ((x, y), area) = (point_of(element, offset), element.dom_get_bounding_client_rect());
    (x.min(area.right() - 1.0).max(area.left()), y.min(area.bottom() - 1.0).max(area.top()))
}

/// Over slotted text, a hit test names the host.
fn is_own_host(hit: &Element, element: &Element) -> bool {
    tree::as_element(&element.dom_get_root_node()).as_ref() == Some(hit)
        && element.dom_query_selector("slot").is_ok_and(|slot| slot.is_some())
        && tree::style(element, "pointer-events") != "none"
}

/// A label that is drawn over its control counts as the control.
fn belongs(hit: &Element, whole: &Element) -> bool {
    tree::lineage(hit)
        .any(|around| around == *whole || tree::labelled_control(&around).as_ref() == Some(whole))
}

fn is_other_control(hit: &Element, element: &Element) -> bool {
    let inner =
        tree::lineage(hit).take_while(|around| around != element).find(|it| tree::is(it, INNER_CONTROL));
    let words = |element: &Element| element.dom_text_content().unwrap_or_default().trim().to_owned();
    inner.is_some_and(|inner| words(&inner) != words(element))
}

/// What covers this point of the element's document in the documents around it.
fn in_front_of_frames(element: &Element, mut x: f64, mut y: f64) -> Option<Element> {
    for frame in std::iter::successors(tree::frame_around(element), tree::frame_around) {
        let (area, document) = (frame.dom_get_bounding_client_rect(), frame.dom_owner_document()?);
        let scale = area.width() / frame.number("offsetWidth").max(1.0);
        x = area.left() + scale * (x + f64::from(frame.client_left()));
        y = area.top() + scale * (y + f64::from(frame.client_top()));
        match tree::element_at(&document, x, y) {
            Some(hit) if hit == frame => {}
            hit => return hit.or(document.dom_document_element()),
        }
    }
    None
}

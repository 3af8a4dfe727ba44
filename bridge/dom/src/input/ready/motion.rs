//! Whether an element is still. Only one that an animation may move is watched, so the others cost no wait.

use dombridge_protocol::Result;
use js_sys::Object;
use wasm_bindgen::JsValue;
use web_sys::{Document, Element};

use crate::input::ready;
use crate::node::native::Native;
use crate::node::props::{Props, items};
use crate::node::tree;

const STILL_FOR_MS: f64 = 50.0;
const MOVING_PROPERTIES: &[&str] = &[
    "transform",
    "translate",
    "scale",
    "rotate",
    "left",
    "right",
    "top",
    "bottom",
    "inset",
    "margin",
    "padding",
    "width",
    "height",
    "max",
    "min",
    "offsetDistance",
    "flex",
    "grid",
];

#[derive(Default)]
pub struct Stillness {
    /// The element's middle, and the time of the frame in which it was first seen there.
    resting: Option<(f64, f64, f64)>,
}

impl Stillness {
    pub fn check(&mut self, element: &Element) -> Result<()> {
        let document = element.prop("ownerDocument");
        // A background tab draws no frames to compare.
        if document.flag("hidden") || !tree::lineage(element).any(|around| is_animated(&around)) {
            return Ok(());
        }
        let area = element.dom_get_bounding_client_rect();
        let (x, y) = (area.left() + area.width() / 2.0, area.top() + area.height() / 2.0);
        let time = document.prop("timeline").number("currentTime");
        match self.resting {
            Some((old_x, old_y, since)) if (x - old_x).abs() + (y - old_y).abs() < 0.1 => {
                if time - since >= STILL_FOR_MS && !tree::lineage(element).any(|around| is_starting(&around))
                {
                    return Ok(());
                }
            }
            _ => self.resting = Some((x, y, time)),
        }
        ready::refuse("keeps moving; try again when its animation has ended")
    }
}

/// Whether anything in the document is on its way to a new place.
pub fn is_rearranging(document: &Document) -> bool {
    let will_end =
        |it: JsValue| it.prop("effect").invoke("getComputedTiming", &[]).number("endTime").is_finite();
    !document.dom_hidden() && animations(document).any(will_end)
}

/// Of an element, or of all in a document.
fn animations(owner: &JsValue) -> impl Iterator<Item = JsValue> {
    let is_moving = |name: &JsValue| {
        let name = name.as_string().unwrap_or_default();
        MOVING_PROPERTIES.iter().any(|property| name.starts_with(property))
    };
    let moves = move |frame: &Object| Object::keys(frame).iter().any(|name| is_moving(&name));
    items::<JsValue>(&owner.invoke("getAnimations", &[])).into_iter().filter(move |animation| {
        animation.string("playState") == "running"
            && items(&animation.prop("effect").invoke("getKeyframes", &[])).iter().any(moves)
    })
}

fn is_animated(element: &Element) -> bool {
    animations(element).next().is_some()
}

/// An animation that waits for its first frame has not moved anything yet.
fn is_starting(element: &Element) -> bool {
    animations(element).any(|animation| animation.number("currentTime") < STILL_FOR_MS)
}

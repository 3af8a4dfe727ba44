//! A range input, whose thumb follows the pointer.

use std::cell::Cell;
use std::rc::Rc;

use web_sys::Element;

use super::editing;
use crate::context::Context;
use crate::input::events::Listener;
use crate::input::ready::Aim;
use crate::node::native::Native;
use crate::node::props::{Props, options};
use crate::node::tree;

/// No script can measure the thumb. This is its usual size.
const THUMB_PIXELS: f64 = 16.0;

pub struct Slider {
    input: Element,
    track: Track,
    first_value: String,
    /// Firefox works a slider for scripted events too, and then sends `change` itself.
    is_committed: Rc<Cell<bool>>,
    _listener: Listener,
}

/// The values of a slider, laid along its length.
struct Track {
    min: f64,
    max: f64,
    length: f64,
    is_reversed: bool,
}

impl Track {
    fn travel(&self) -> f64 {
        (self.length - THUMB_PIXELS).max(1.0)
    }

    fn directed(&self, share: f64) -> f64 {
        if self.is_reversed { 1.0 - share } else { share }
    }

    fn value_at(&self, pixels: f64) -> f64 {
        let share = ((pixels - THUMB_PIXELS / 2.0) / self.travel()).clamp(0.0, 1.0);
        self.min + self.directed(share) * (self.max - self.min)
    }

    fn pixels_of(&self, value: f64) -> f64 {
        let share = if self.max > self.min { (value - self.min) / (self.max - self.min) } else { 0.0 };
        THUMB_PIXELS / 2.0 + self.directed(share) * self.travel()
    }
}

impl Slider {
    pub fn of(input: &Element) -> Option<Self> {
        if !tree::is(input, "input[type=range]") {
            return None;
        }
        let area = input.dom_get_bounding_client_rect();
        let bound = |name, default| {
            Some(js_sys::parse_float(&input.string(name))).filter(|it| it.is_finite()).unwrap_or(default)
        };
        let track = Track {
            min: bound("min", 0.0),
            max: bound("max", 100.0),
            length: area.width().max(area.height()),
            is_reversed: tree::style(input, "direction") == "rtl"
                || area.height() > area.width() && tree::style(input, "writing-mode") == "horizontal-tb",
        };
        let is_committed = Rc::new(Cell::new(false));
        let noted = Rc::clone(&is_committed);
        let _listener = Listener::after(input, "change", move |_| noted.set(true));
        Some(Self {
            input: input.clone(),
            track,
            first_value: input.string("value"),
            is_committed,
            _listener,
        })
    }

    /// From the input's top left corner.
    pub fn thumb(&self) -> (Option<f64>, Option<f64>) {
        let along = Some(self.track.pixels_of(self.input.number("valueAsNumber")));
        if self.is_upright() { (None, along) } else { (along, None) }
    }

    pub async fn slide_to(&self, cx: &Context<'_>, aim: &Aim) {
        let (area, before) = (self.input.dom_get_bounding_client_rect(), self.input.string("value"));
        let pixels = if self.is_upright() { aim.y - area.top() } else { aim.x - area.left() };
        // The input rounds it to a step.
        editing::put_value(&self.input, &self.track.value_at(pixels).into());
        if self.input.string("value") != before {
            cx.send(&self.input, "Event", "input", &options(&[])).await;
        }
    }

    pub async fn commit(&self, cx: &Context<'_>) {
        if self.input.string("value") != self.first_value && !self.is_committed.get() {
            cx.send(&self.input, "Event", "change", &options(&[])).await;
        }
    }

    fn is_upright(&self) -> bool {
        let area = self.input.dom_get_bounding_client_rect();
        area.height() > area.width()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thumb_is_where_its_value_is_picked() {
        for is_reversed in [false, true] {
            let track = Track { min: -10.0, max: 30.0, length: 216.0, is_reversed };
            for value in [-10.0, 0.0, 30.0] {
                assert_eq!(track.value_at(track.pixels_of(value)), value);
            }
            let ends = [track.value_at(-500.0), track.value_at(500.0)];
            assert_eq!(ends, if is_reversed { [30.0, -10.0] } else { [-10.0, 30.0] });
        }
    }
}

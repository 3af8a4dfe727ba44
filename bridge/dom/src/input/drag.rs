//! The way of a drag, at the pace that libraries need to follow it.

use dombridge_protocol::{Locator, NoticeKind, Result};
use gloo_timers::future::TimeoutFuture;
use web_sys::Element;

use super::defaults::press::Stroke;
use super::defaults::slider::Slider;
use super::mouse::{Mouse, Press, Release};
use super::ready::{self, ANYWHERE, Aim, Offset};
use super::scroll;
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::native::Native;
use crate::node::{clock, refs, tree, visible};

/// SortableJS looks where the pointer is every 50 ms.
const REST_MS: u32 = 70;
/// How long a list may take to make room.
const SLIDING_MS: f64 = 1000.0;
/// Libraries take a press for a drag after 1 to 10 pixels.
const FIRST_MOVE: std::ops::RangeInclusive<f64> = 6.0..=12.0;
/// Lists make room once the pointer is past an item's middle.
const OVERSHOOT: f64 = 1.5;
const STEPS: u8 = 8;

type Point = (f64, f64);

pub enum Goal {
    Onto(Element, Offset),
    By(f64, f64),
}

impl Goal {
    /// A drop zone may be hidden or empty until the drag starts, so only one that shows must be ready.
    pub async fn onto(cx: &Context<'_>, selector: &Locator, offset: Offset) -> Result<Self> {
        let element = ready::when(cx, selector, Gesture::Point, |element| {
            if visible::is_rendered(&element) && ready::has_box(&element) {
                ready::check_offset(cx, &element, offset)?;
                if tree::style(&element, "pointer-events") != "none" {
                    cx.admit(&ready::aim_at(cx, &element, offset)?.hit, Gesture::Point)?;
                }
            }
            Ok(element)
        });
        Ok(Self::Onto(element.await?, offset))
    }
}

/// Where a person would take hold of the match.
pub async fn grip(cx: &Context<'_>, selector: &Locator) -> Result<Aim> {
    let aim = cx.ready(selector, Gesture::Point, ANYWHERE).await?;
    ready::enabled(&aim.hit)?;
    match Slider::of(&aim.hit) {
        Some(slider) => ready::aim_at(cx, &aim.hit, slider.thumb()),
        None => Ok(aim),
    }
}

pub async fn carry(cx: &mut Context<'_>, from: Aim, goal: Goal) -> Result<()> {
    let end = match &goal {
        Goal::Onto(element, offset) => ready::point_of(element, *offset),
        Goal::By(x, y) => {
            let end = (from.x + x, from.y + y);
            let document = from.hit.dom_owner_document();
            let there =
                document.and_then(|it| tree::element_at(&it, end.0, end.1).or(it.dom_document_element()));
            there.map(|there| cx.admit(&there, Gesture::Point)).transpose()?;
            end
        }
    };
    let area = from.element.dom_get_bounding_client_rect();
    let first = first_move((from.x, from.y), end, (area.width(), area.height()));
    let mut mouse = cx.mouse_at(from.clone()).await;
    let mut press = mouse.down(Stroke::PLAIN).await;
    pass(&mut mouse, &mut press, &from, &[between((from.x, from.y), first, 0.5), first]).await;
    let (near, way) = match goal {
        Goal::By(..) => {
            (from, (1..=STEPS).map(|step| between(first, end, f64::from(step) / f64::from(STEPS))).collect())
        }
        // Straight there, since a list would sort the item into each place on the way.
        Goal::Onto(element, offset) => match landing(mouse.cx, &element, offset, end) {
            Ok(aim) => {
                let overshoots = !aim.is_exact && !from.is_exact;
                let way = approach((aim.x, aim.y), (end.0 - from.x, end.1 - from.y), overshoots);
                (aim, way)
            }
            Err(error) => {
                mouse.abandon(press, from).await;
                return Err(error);
            }
        },
    };
    pass(&mut mouse, &mut press, &near, &way).await;
    // While the items of a list slide, the pointer may be over a gap, which the list would take for its start.
    let deadline = clock::now() + SLIDING_MS;
    while near.hit.dom_owner_document().is_some_and(|it| ready::is_rearranging(&it))
        && clock::now() < deadline
    {
        TimeoutFuture::new(20).await;
    }
    // What has made room is under the pointer now, and has yet to accept the drop.
    pass(&mut mouse, &mut press, &near, &way[way.len() - 1..]).await;
    if mouse.up(press).await? == Release::NotDropped {
        let message = "nothing there accepted the drop; drag onto the list or zone that takes this element";
        cx.notify(NoticeKind::NotDropped, message.to_owned());
    }
    Ok(())
}

/// Moves through these points of `near`'s document, and rests.
async fn pass(mouse: &mut Mouse<'_, '_>, press: &mut Press, near: &Aim, points: &[Point]) {
    for &(x, y) in points {
        // A framework adds its listeners for the next move in a task of its own.
        clock::next_task().await;
        let document = near.hit.dom_owner_document();
        let hit = document.as_ref().and_then(|document| tree::element_at(document, x, y));
        let others = [near.hit.clone(), near.element.clone()]
            .into_iter()
            .chain(document.and_then(|it| it.dom_document_element()));
        let takes_it = |it: &Element| refs::is_in_page(it) && mouse.cx.admit(it, Gesture::Point).is_ok();
        if let Some(hit) = hit.into_iter().chain(others).find(takes_it) {
            mouse.drag_to(press, Aim { element: hit.clone(), hit, x, y, is_exact: true }).await;
        }
    }
    // A real timer, which a background tab holds back just as long as those of the page.
    TimeoutFuture::new(REST_MS).await;
}

/// Where to let go, now that the drag has started. `planned` is where that was before.
fn landing(cx: &Context, element: &Element, offset: Offset, planned: Point) -> Result<Aim> {
    if !refs::is_in_page(element) || !visible::is_rendered(element) || !ready::has_box(element) {
        return ready::refuse(
            "to drop on is hidden or has no size, also during the drag; pick the one around it",
        );
    }
    ready::check_offset(cx, element, offset)?;
    let aim =
        |(x, y)| Aim { element: element.clone(), hit: element.clone(), x, y, is_exact: offset != ANYWHERE };
    let hit_at = |(x, y)| tree::element_at(&element.dom_owner_document()?, x, y);
    // jQuery UI goes by where the items were before its placeholder shifted them.
    if offset == ANYWHERE && hit_at(planned).is_some_and(|hit| element.dom_contains(Some(&hit))) {
        return Ok(aim(planned));
    }
    // What is being dragged may cover the goal by now, or have made it deaf to the pointer.
    ready::aim_at(cx, element, offset).or_else(|error| {
        scroll::reveal(element, "nearest");
        let point = ready::point_of(element, offset);
        cx.admit(&hit_at(point).ok_or(error)?, Gesture::Point)?;
        Ok(aim(point))
    })
}

fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

/// Far enough towards the end to start a drag, and if possible still on an element of this size.
fn first_move(from: Point, end: Point, size: Point) -> Point {
    let (across, down) = ((end.0 - from.0).abs(), (end.1 - from.1).abs());
    let room = if across > down { size.0 } else { size.1 } / 2.0 - 1.0;
    let length = room.clamp(*FIRST_MOVE.start(), *FIRST_MOVE.end());
    between(from, end, (length / across.max(down)).min(1.0))
}

/// The last moves, which go on in the `direction` of the whole drag.
fn approach(end: Point, direction: Point, overshoots: bool) -> Vec<Point> {
    let step = |along: f64| if along.abs() < 1.0 { 0.0 } else { OVERSHOOT.copysign(along) };
    let at = |steps: f64| (end.0 + steps * step(direction.0), end.1 + steps * step(direction.1));
    vec![at(-1.0), at(if overshoots { 1.0 } else { 0.0 })]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_move_stays_on_the_element_and_never_passes_the_end() {
        assert_eq!(first_move((0.0, 0.0), (0.0, 90.0), (300.0, 20.0)), (0.0, 9.0));
        assert_eq!(first_move((0.0, 0.0), (-96.0, 48.0), (300.0, 20.0)), (-12.0, 6.0));
        assert_eq!(first_move((0.0, 0.0), (96.0, 0.0), (4.0, 4.0)), (6.0, 0.0));
        assert_eq!(first_move((5.0, 5.0), (7.0, 5.0), (50.0, 50.0)), (7.0, 5.0));
        assert_eq!(first_move((5.0, 5.0), (5.0, 5.0), (50.0, 50.0)), (5.0, 5.0));
    }

    #[test]
    fn only_a_drag_onto_an_element_as_a_whole_passes_its_middle() {
        assert_eq!(approach((10.0, 10.0), (0.0, -80.0), true), [(10.0, 11.5), (10.0, 8.5)]);
        assert_eq!(approach((10.0, 10.0), (80.0, 0.0), false), [(8.5, 10.0), (10.0, 10.0)]);
    }
}

//! A click on an element that the page may redraw at any step.

use dombridge_protocol::{Locator, Result};
use web_sys::Element;

use super::defaults::{activation, choice};
use super::mouse::Release;
use super::ready;
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::native::Native;
use crate::node::refs;
use crate::node::tree;

pub async fn on(cx: &mut Context<'_>, selector: &Locator) -> Result<()> {
    for is_first in [true, false] {
        if attempt(cx, selector).await? != Release::Lost {
            return Ok(());
        }
        // A ref never names the element that was drawn in its place.
        if !is_first || matches!(selector, Locator::Ref(_)) || cx.first(selector)?.is_none() {
            break;
        }
    }
    ready::refuse("left the page when the focus moved, and so got no click; take a new snapshot")
}

async fn attempt(cx: &mut Context<'_>, selector: &Locator) -> Result<Release> {
    let aim = cx.ready(selector, Gesture::Activate).await?;
    let element = aim.element.clone();
    if element.dom_local_name() == "option" {
        return choice::click(cx, &element).await.map(|_| Release::Clicked);
    }
    activation::check(&aim.hit)?;
    let mut mouse = cx.mouse_at(aim).await;
    // The page may answer the pointer's arrival by redrawing the element, or by covering it.
    let again = if refs::is_in_page(&element) { Locator::Ref(refs::of(&element)) } else { selector.clone() };
    let aim = mouse.cx.ready(&again, Gesture::Activate).await?;
    let element = aim.element.clone();
    mouse.move_to(aim).await;
    let press = mouse.down().await;
    let release = mouse.up(press).await?;
    report(cx, selector, &element, &release);
    Ok(release)
}

/// The page may have acted on the press itself, so it is not repeated.
fn report(cx: &mut Context, selector: &Locator, element: &Element, release: &Release) {
    let mishap = match release {
        Release::Disabled => "disabled",
        Release::Removed if matches!(cx.first(selector), Ok(Some(_))) => "replaced",
        // Menus and suggestion lists often choose on the press and close.
        Release::Removed if tree::is(element, "button:not([role]),input,a[href]:not([role])") => "removed",
        _ => return,
    };
    cx.differs(format!("the page {mishap} the element during the press, so it got no click event"));
}

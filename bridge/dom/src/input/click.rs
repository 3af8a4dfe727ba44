//! A click on an element that the page may redraw at any step.

use dombridge_protocol::catalogue::interaction::Button;
use dombridge_protocol::{Locator, Result};
use keyboard_types::Modifiers;
use web_sys::Element;

pub use super::defaults::press::Stroke;
use super::defaults::{activation, choice};
use super::mouse::{Mouse, Release};
use super::ready::{self, ANYWHERE, Aim, Offset};
use super::stand_ins::Pickers;
use crate::context::Context;
use crate::node::native::Native;
use crate::node::{refs, tree};

pub struct Clicks<'a> {
    pub selector: &'a Locator,
    pub offset: Offset,
    /// The last of the presses.
    pub stroke: Stroke,
}

impl Clicks<'_> {
    /// One plain click.
    pub async fn once(cx: &mut Context<'_>, element: &Element) -> Result<()> {
        let selector = &Locator::Ref(refs::of(element));
        Clicks { selector, offset: ANYWHERE, stroke: Stroke::PLAIN }.send(cx).await
    }

    pub async fn send(&self, cx: &mut Context<'_>) -> Result<()> {
        for is_first in [true, false] {
            if self.attempt(cx).await? != Release::Lost {
                return Ok(());
            }
            // A ref never names the element that was drawn in its place.
            if !is_first || matches!(self.selector, Locator::Ref(_)) || cx.first(self.selector)?.is_none() {
                break;
            }
        }
        ready::refuse("left the page when the focus moved, and so got no click; take a new snapshot")
    }

    async fn attempt(&self, cx: &mut Context<'_>) -> Result<Release> {
        let aim = self.aim(cx, self.selector).await?;
        let (element, pickers) = (aim.element.clone(), Pickers::notice(&aim.hit));
        if element.dom_local_name() == "option"
            && !tree::closest(&element, "select").is_some_and(|it| choice::is_list(&it))
        {
            return choice::click(cx, &element).await.map(|_| Release::Done);
        }
        if self.stroke.button == Button::Left {
            activation::check(&aim.hit)?;
        }
        let mut mouse = cx.mouse_at(aim).await;
        // The page may answer the pointer's arrival by redrawing the element, or by covering it.
        let again =
            if refs::is_in_page(&element) { Locator::Ref(refs::of(&element)) } else { self.selector.clone() };
        let aim = self.aim(mouse.cx, &again).await?;
        let element = aim.element.clone();
        mouse.move_to(aim).await;
        mouse.hold(self.stroke.modifiers, Modifiers::empty()).await;
        let release = self.press(&mut mouse).await;
        mouse.hold(Modifiers::empty(), self.stroke.modifiers).await;
        pickers.report(cx);
        release.inspect(|release| self.report(cx, &element, release))
    }

    async fn aim(&self, cx: &Context<'_>, selector: &Locator) -> Result<Aim> {
        let mut aim = cx.ready(selector, self.stroke.gesture(), self.offset).await?;
        // An option that is scrolled out of reach is aimed at through its list.
        if aim.element.dom_local_name() == "option" {
            aim.hit = aim.element.clone();
        }
        Ok(aim)
    }

    async fn press(&self, mouse: &mut Mouse<'_, '_>) -> Result<Release> {
        for count in 1..=self.stroke.count {
            if count > 1 && !mouse.stay().await {
                return Ok(Release::Removed);
            }
            let press = mouse.down(Stroke { count, ..self.stroke }).await;
            match mouse.up(press).await? {
                Release::Done => {}
                // The first click has been made, and is not to be repeated.
                Release::Lost if count > 1 => return Ok(Release::Removed),
                other => return Ok(other),
            }
        }
        Ok(Release::Done)
    }

    /// The page may have acted on the press itself, so it is not repeated.
    fn report(&self, cx: &mut Context, element: &Element, release: &Release) {
        let mishap = match release {
            Release::Disabled => "disabled",
            Release::Removed if matches!(cx.first(self.selector), Ok(Some(_))) => "replaced",
            // Menus and suggestion lists often choose on the press and close.
            Release::Removed if tree::is(element, "button:not([role]),input,a[href]:not([role])") => {
                "removed"
            }
            _ => return,
        };
        cx.differs(format!("the page {mishap} the element during the press, so it got no click event"));
    }
}

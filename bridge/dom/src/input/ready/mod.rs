//! Waits briefly until an element can take an action, and says why if it cannot.

mod aim;
mod motion;

pub use aim::{ANYWHERE, Aim, Offset, at as aim_at, check_offset, point_of};
use dombridge_protocol::{Code, Error, Locator, Result};
pub use motion::is_rearranging;
use web_sys::Element;

use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::{clock, tree, visible};

const PATIENCE_MS: f64 = 2000.0;

/// Retries while nothing matches or `check` finds the match not actionable. A ready one costs no wait.
pub async fn when<T>(
    cx: &Context<'_>,
    selector: &Locator,
    gesture: Gesture,
    mut check: impl FnMut(Element) -> Result<T>,
) -> Result<T> {
    let deadline = clock::now() + PATIENCE_MS;
    loop {
        let start = clock::now();
        let admitted = cx.require(selector).and_then(|element| cx.admit(&element, gesture).map(|()| element));
        match admitted.and_then(&mut check) {
            Err(Error { code: Code::NoMatch | Code::NotActionable, .. }) if clock::now() < deadline => {
                clock::pause(&cx.document, clock::pause_after_look(start, clock::now(), deadline)).await;
            }
            outcome => return outcome,
        }
    }
}

impl Context<'_> {
    /// Waits until the pointer can land on the match, and says where.
    pub async fn ready(&self, selector: &Locator, gesture: Gesture, offset: Offset) -> Result<Aim> {
        let mut stillness = motion::Stillness::default();
        when(self, selector, gesture, |element| {
            let is_option = element.dom_local_name() == "option";
            let select = is_option.then(|| tree::closest(&element, "select")).flatten();
            let mut aim_at = |part: &Element| {
                shown(part)?;
                if gesture == Gesture::Activate {
                    enabled(&element)?;
                }
                stillness.check(part)?;
                aim::at(self, part, if *part == element { offset } else { ANYWHERE })
            };
            // The options of a closed select have no place on the page.
            if select.is_some()
                && has_box(&element)
                && let Ok(aim) = aim_at(&element)
            {
                return self.admit(&aim.hit, gesture).map(|()| aim);
            }
            // A styled checkbox is often hidden, and its label drawn in its place.
            let aim = aim_at(select.as_ref().unwrap_or(&element)).or_else(|error| {
                let is_toggle = tree::is(&element, "input:is([type=checkbox],[type=radio])");
                let label = is_toggle.then(|| element.prop("labels").object::<Element>("0")).flatten();
                label.and_then(|label| aim_at(&label).ok()).ok_or(error)
            })?;
            if tree::is_frame(&aim.hit) {
                return refuse("is a frame; take a snapshot and use a ref inside the frame");
            }
            if gesture == Gesture::Activate {
                enabled(&aim.hit)?;
            }
            self.admit(&aim.hit, gesture)?;
            Ok(Aim { element, ..aim })
        })
        .await
    }
}

pub fn has_box(element: &Element) -> bool {
    let area = element.dom_get_bounding_client_rect();
    area.width() > 0.0 && area.height() > 0.0
}

pub fn refuse<T>(reason: &str) -> Result<T> {
    Err(Code::NotActionable.error(format!("the element {reason}")))
}

pub fn shown(element: &Element) -> Result<()> {
    if visible::is_rendered(element) {
        Ok(())
    } else {
        refuse("is hidden; open or hover over what holds it, or pick a visible one")
    }
}

pub fn enabled(element: &Element) -> Result<()> {
    let disabled = ":disabled:not(fieldset),[aria-disabled=true i]";
    let control = tree::closest(element, "label").and_then(|label| tree::labelled_control(&label));
    let is_in_link = || tree::closest(element, "a[href],button").is_some();
    if tree::closest(element, disabled).is_some()
        || control.is_some_and(|it| tree::is(&it, disabled) && !is_in_link())
    {
        return refuse("is disabled; do first what the page needs to enable it");
    }
    if tree::closest(element, "[inert]").is_some() {
        return refuse("is inert; close the dialog or menu that is open over it");
    }
    Ok(())
}

/// Fails unless a person could work the element with the keyboard.
pub fn operable(element: &Element) -> Result<()> {
    shown(element).and_then(|()| enabled(element))
}

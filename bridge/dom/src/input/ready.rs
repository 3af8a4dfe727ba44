//! Waits briefly until an element can take an action, and says why if it cannot.

use dombridge_protocol::{Code, Error, Locator, Result};
use web_sys::Element;

use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::node::clock;
use crate::node::native::Native;
use crate::node::refs;
use crate::node::text::{shortened, shown_text};
use crate::node::tree;
use crate::node::visible;

const PATIENCE_MS: f64 = 2000.0;
const RETRY_MS: f64 = 25.0;

/// Retries while nothing matches or `check` finds the match not actionable. A ready one costs no wait.
pub async fn when<T>(
    cx: &Context<'_>,
    selector: &Locator,
    gesture: Gesture,
    mut check: impl FnMut(Element) -> Result<T>,
) -> Result<T> {
    let deadline = clock::now() + PATIENCE_MS;
    loop {
        let admitted = cx.require(selector).and_then(|element| cx.admit(&element, gesture).map(|()| element));
        match admitted.and_then(&mut check) {
            Err(Error { code: Code::NoMatch | Code::NotActionable, .. }) if clock::now() < deadline => {
                clock::pause(&cx.document, RETRY_MS).await;
            }
            outcome => return outcome,
        }
    }
}

pub fn refuse<T>(reason: &str) -> Result<T> {
    Err(Code::NotActionable.error(format!("the element {reason}")))
}

pub fn shown(element: &Element) -> Result<()> {
    if visible::is_rendered(element) {
        Ok(())
    } else {
        refuse("is hidden; open what holds it, or pick a visible one")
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

/// Names an element in an error, for a caller who may read the page.
pub fn describe(cx: &Context, element: &Element) -> String {
    if !cx.permit.may_quote() {
        return "another element".to_owned();
    }
    let attribute = |name| Some(format!(" {name}={}", quote(element.dom_get_attribute(name)?)));
    let attribute = ["id", "name", "class"].into_iter().find_map(attribute).unwrap_or_default();
    let text = Some(shown_text(element, 400)).filter(|text| !text.is_empty());
    let text = text.map(|text| format!(" {}", quote(text))).unwrap_or_default();
    format!("<{}{attribute}>{text} {}", shortened(element.dom_local_name(), 40), refs::of(element))
}

pub fn quote(text: String) -> String {
    crate::outline::quoted(&shortened(text, 80))
}

//! The click that ends a press or a key, and the ways in which it can come to nothing.

use std::cell::RefCell;
use std::rc::Rc;

use dombridge_protocol::Result;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::place::Place;
use crate::context::Context;
use crate::guard::scope::Gesture;
use crate::input::events::Listener;
use crate::input::ready;
use crate::input::report::quote;
use crate::node::clock;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::tree;

/// The control that a click on this element works.
pub fn control(target: &Element) -> Element {
    let nearest = tree::closest(target, "label,input,button,a[href],select,textarea");
    nearest.map_or_else(|| target.clone(), |nearest| tree::labelled_control(&nearest).unwrap_or(nearest))
}

pub fn check(target: &Element) -> Result<()> {
    match control(target) {
        picker if tree::is(&picker, "input[type=file]") => {
            ready::refuse("opens a file picker; use upload to give it files")
        }
        picker if tree::is(&picker, "input[type=color]") => {
            ready::refuse("opens a colour picker, which only the user can work; type a value such as #ff8800")
        }
        _ => Ok(()),
    }
}

/// False if the page cancelled the click.
pub async fn activate(cx: &mut Context<'_>, target: &Element, init: &JsValue) -> Result<bool> {
    cx.admit(target, Gesture::Activate)?;
    let control = control(target);
    let was_checked = control.flag("checked");
    let toggles = tree::is(
        &control,
        if was_checked { "input[type=checkbox]" } else { "input:is([type=checkbox],[type=radio])" },
    );
    let place = toggles.then(|| Place::of(&control));
    let validation = Validation::listen(&control);
    let proceeds = cx.send(target, "PointerEvent", "click", init).await;
    validation.report(cx);
    if let Some(place) = place {
        clock::next_task().await;
        if place.occupant(cx).is_some_and(|control| control.flag("checked") == was_checked) {
            cx.differs(
                "the click has not changed the box; the page refused it, or changes it later".to_owned(),
            );
        }
    }
    Ok(proceeds)
}

/// Notices when the browser holds a form back, which it otherwise tells only in a bubble.
pub struct Validation {
    first_invalid: Rc<RefCell<Option<Element>>>,
    _listener: Option<Listener>,
}

impl Validation {
    pub fn listen(control: &Element) -> Self {
        let first_invalid = Rc::new(RefCell::new(None));
        let found = Rc::clone(&first_invalid);
        let form = control.object::<Element>("form").filter(|form| !form.dom_has_attribute("novalidate"));
        let submits =
            !tree::is(control, "[type=button],[type=reset],[type=checkbox],[type=radio],[formnovalidate]");
        let listener = form.filter(|_| submits).map(|form| {
            Listener::around(&form, "invalid", move |event| {
                let earlier = found.take();
                found.replace(earlier.or_else(|| event.object("target")));
            })
        });
        Self { first_invalid, _listener: listener }
    }

    pub fn report(self, cx: &mut Context) {
        let Some(field) = self.first_invalid.take() else { return };
        let mut message = "the form was not submitted, because a field is not valid".to_owned();
        if cx.permit.may_quote() {
            message.push_str(&format!(": {}", cx.describe(&field)));
            // The browser's wording can quote the value.
            if !crate::guard::secrets::is_secret(&field) {
                message.push_str(&format!(" says {}", quote(field.string("validationMessage"))));
            }
        }
        cx.differs(message);
    }
}

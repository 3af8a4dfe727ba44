//! The `change` event of a text field. A browser sends it when the focus leaves, but not in a background tab
//! and not for a scripted Enter. So it is sent from here, and the browser's own is dropped if it repeats it.

use std::cell::RefCell;

use web_sys::{Element, Event};

use crate::input::events::{self, Listener};
use crate::node::props::{Props, options};

struct Edit {
    field: Element,
    /// The value that `change` has been sent for.
    announced: Option<String>,
    _listener: Listener,
}

thread_local!(static EDIT: RefCell<Option<Edit>> = const { RefCell::new(None) });

pub fn note_edit(field: &Element) {
    let is_noted = |edit: &Edit| edit.field == *field && edit.announced.is_none();
    if !EDIT.with_borrow(|edit| edit.as_ref().is_some_and(is_noted)) {
        let listener = Listener::around(field, "change", on_change);
        EDIT.set(Some(Edit { field: field.clone(), announced: None, _listener: listener }));
    }
}

/// Sends `change` if an edit is waiting for it.
pub fn announce() {
    let field = EDIT.with_borrow_mut(|edit| {
        let edit = edit.as_mut().filter(|edit| edit.announced.is_none())?;
        edit.announced = Some(edit.field.string("value"));
        Some(edit.field.clone())
    });
    if let Some(field) = field {
        events::fire(&field, "Event", "change", &options(&[]));
    }
}

fn on_change(event: Event) {
    let is_ours =
        |edit: &mut Edit| event.is_trusted() && event.object("target").as_ref() == Some(&edit.field);
    if let Some(edit) = EDIT.with_borrow_mut(|edit| edit.take_if(is_ours))
        && edit.announced == Some(edit.field.string("value"))
    {
        event.stop_immediate_propagation();
    }
}

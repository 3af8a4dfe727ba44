use dombridge_protocol::{Code, Result};
use web_sys::Element;

use super::{CODE, Guard, is_inside, sandbox_around, shielded};
use crate::guard::ownership::{is_shielded, was_opened_by};
use crate::guard::secrets;
use crate::node::marks::WIDGETS;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::tree;

/// What an input action is about to do to an element, as far as that decides what else it sets off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    /// Hover, focus, typing, or a key with no default beyond the element.
    Point,
    /// A click, or a key that stands for one.
    Activate,
    /// Enter in a field, which submits its form.
    Submit,
}

impl Guard<'_> {
    /// Fails unless the permit reaches the element and all that the gesture would set off.
    pub fn admit(&self, element: &Element, gesture: Gesture) -> Result<()> {
        let mut touched = vec![element.clone()];
        self.admit_element(element)?;
        if gesture == Gesture::Activate {
            // A click bubbles to each control around the element, and a label passes it on.
            touched = event_path(element).collect();
            for control in controls_of_labels(&touched) {
                self.admit_element(&control)?;
                touched.extend(event_path(&control));
            }
        }
        let effect =
            touched.iter().filter(|_| self.is_confined()).find_map(|part| effect_outside(part, gesture));
        if let Some(effect) = effect {
            return Err(Code::Denied.error(format!(
                "strict mode does not operate a control that {effect}; that needs loose mode"
            )));
        }
        secrets::remember_around(element);
        Ok(())
    }

    fn admit_element(&self, element: &Element) -> Result<()> {
        if is_shielded(element) {
            return Err(shielded());
        }
        let widget = tree::closest_holder(element, WIDGETS);
        if widget.as_ref().is_some_and(|widget| was_opened_by(widget, self.caller)) {
            return Ok(());
        }
        if self.is_confined() && !is_inside(element) {
            return Err(self.outside("gives input", "this action would land outside it"));
        }
        if self.is_confined()
            && sandbox_around(element)
                .and_then(|sandbox| tree::holder(&sandbox))
                .is_some_and(|around| is_editable(&around))
        {
            return Err(self.outside("gives input", "this element is part of an editor that is outside it"));
        }
        if self.permit.sanitizes() && (widget.is_some() || tree::closest_in_root(element, CODE).is_some()) {
            return Err(Code::Denied.error(
                "only a page's loose mode operates someone else's widget, or a script or style element; \
                 open a widget of your own",
            ));
        }
        Ok(())
    }
}

fn is_editable(element: &Element) -> bool {
    element.flag("isContentEditable")
}

fn event_path(element: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(Some(element.clone()), |inner| {
        inner.dom_assigned_slot().map(Into::into).or_else(|| tree::holder(inner))
    })
}

fn controls_of_labels(path: &[Element]) -> Vec<Element> {
    let labels = path.iter().filter(|element| element.dom_local_name() == "label");
    labels.filter_map(|label| label.object("control")).collect()
}

/// What the browser itself would do beyond the sandbox, if anything.
fn effect_outside(element: &Element, gesture: Gesture) -> Option<&'static str> {
    let is = |selector| tree::is(element, selector);
    if is("[interestfor]")
        || (gesture == Gesture::Activate && is("[popovertarget],[commandfor],input[type=file i]"))
    {
        return Some("opens something over the page");
    }
    if gesture == Gesture::Point {
        return None;
    }
    let form = is("input,button,select").then(|| element.object::<Element>("form")).flatten();
    let kind = element.string("type");
    let submits = gesture == Gesture::Submit || matches!(kind.as_str(), "submit" | "image");
    if submits && form.as_ref().is_some_and(|form| !only_closes_a_dialog(form)) {
        return Some("submits a form");
    }
    if gesture == Gesture::Submit {
        return None;
    }
    if is(":any-link") {
        return Some("follows a link");
    }
    let affected = match kind.as_str() {
        "reset" => form.map(|form| fields_of(&form).chain([form.clone()]).collect()).unwrap_or_default(),
        "radio" => {
            namesakes(element, "input[type=radio i]").filter(|other| other.object("form") == form).collect()
        }
        _ if is("summary") => tree::holder(element)
            .map(|details| namesakes(&details, "details").chain([details.clone()]).collect())
            .unwrap_or_default(),
        _ => Vec::new(),
    };
    affected
        .iter()
        .any(|other: &Element| !is_inside(other))
        .then_some("changes an element outside the sandbox")
}

fn only_closes_a_dialog(form: &Element) -> bool {
    tree::is(form, "[method=dialog i]")
        && fields_of(form).all(|field| is_inside(&field) && !field.dom_has_attribute("formmethod"))
        && is_inside(form)
        && tree::closest_in_root(form, "dialog").is_none_or(|dialog| is_inside(&dialog))
}

fn fields_of(form: &Element) -> impl Iterator<Item = Element> {
    let fields = tree::descendants(&form.dom_get_root_node(), "input,button,select,textarea,output");
    fields.into_iter().filter(move |field| field.object("form").as_ref() == Some(form))
}

/// Radio buttons and `details` elements with one name form a group, in which opening one closes the others.
fn namesakes(element: &Element, kind: &str) -> impl Iterator<Item = Element> + use<> {
    let name = element.dom_get_attribute("name").filter(|name| !name.is_empty());
    let all = tree::descendants(&element.dom_get_root_node(), kind);
    all.into_iter().filter(move |other| name.is_some() && other.dom_get_attribute("name") == name)
}

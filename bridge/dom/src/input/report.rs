//! Telling a caller how an action went, with no more of the page than the caller may read.

use dombridge_protocol::NoticeKind;
use web_sys::Element;

use crate::context::Context;
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::refs;
use crate::node::text::{shortened, shown_text};

impl Context<'_> {
    /// Tells the caller that the action went otherwise than they might think.
    pub fn differs(&mut self, message: String) {
        self.notify(NoticeKind::ValueDiffers, message);
    }

    /// Tells the caller that the field holds this, and not what they typed.
    pub(super) fn report_value(&mut self, field: &Element, value: String) {
        let holds = if self.permit.may_quote() && !secrets::is_secret(field) {
            format!("{}, which is not what was typed", quote(value))
        } else {
            "another value than was typed".to_owned()
        };
        self.differs(format!("the field now holds {holds}"));
    }

    /// Names an element in an error.
    pub(super) fn describe(&self, element: &Element) -> String {
        if !self.permit.may_quote() {
            return "another element".to_owned();
        }
        let attribute = |name| Some(format!(" {name}={}", quote(element.dom_get_attribute(name)?)));
        let attribute = ["id", "name", "class"].into_iter().find_map(attribute).unwrap_or_default();
        let text = Some(shown_text(element, 400)).filter(|text| !text.is_empty());
        let text = text.map(|text| format!(" {}", quote(text))).unwrap_or_default();
        format!("<{}{attribute}>{text} {}", shortened(element.dom_local_name(), 40), refs::of(element))
    }
}

pub fn quote(text: String) -> String {
    crate::outline::quoted(&shortened(text, 80))
}

//! An element as a walk meets it.

use std::cell::Cell;
use std::collections::VecDeque;

use web_sys::Element;

use super::gap::Layout;
use super::native::Native;

pub struct Seen {
    pub element: Element,
    pub tag: String,
    pub layout: Layout,
    /// False under `visibility: hidden`, which a descendant can override.
    pub visible: bool,
    /// It draws nothing beyond its own box.
    pub clips: bool,
    /// Its CSS lets it scroll, whether or not there is anything to scroll to.
    pub may_scroll: bool,
    pub has_hand_cursor: bool,
    pub(super) attribute_names: String,
    /// What a walk for its name has asked about the elements inside it.
    pub looks_inside: Cell<Looks>,
}

/// Answers about elements, in reading order. Asking is most of a walk's time, so two walks in a row share them.
#[derive(Default)]
pub struct Looks(pub(super) VecDeque<(Element, String)>);

impl Seen {
    pub fn has(&self, attribute: &str) -> bool {
        let names = self.attribute_names.as_bytes();
        names.len() >= attribute.len()
            && names.split(|&byte| byte == b',').any(|name| name == attribute.as_bytes())
    }

    pub fn has_aria(&self) -> bool {
        self.attribute_names.contains("aria-")
    }

    /// `None` if it is missing or blank.
    pub fn attribute(&self, name: &str) -> Option<String> {
        self.has(name).then(|| self.element.dom_get_attribute(name))?.filter(|value| !value.trim().is_empty())
    }

    pub fn says(&self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute).is_some_and(|found| found.eq_ignore_ascii_case(value))
    }
}

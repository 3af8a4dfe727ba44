use dombridge_protocol::catalogue::content::Position;
use dombridge_protocol::{Code, Locator, Result};
use web_sys::Element;

use super::{CODE, Guard, needs_raw, sandbox_around, shielded};
use crate::guard::ownership::{is_shielded, was_opened_by};
use crate::node::marks::{SHIELDED, WIDGETS};
use crate::node::tree;

/// What a write does to each of its matches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Replaces its children with a text, or its value.
    Text,
    /// Replaces its children with markup.
    Markup,
    Insertion(Position),
    /// Changes its classes or styles.
    Looks,
    Removal,
}

impl Reach {
    /// The element within which the change happens.
    pub fn container(self, element: &Element) -> Option<Element> {
        match self {
            Self::Text | Self::Markup | Self::Insertion(Position::Afterbegin | Position::Beforeend) => {
                Some(element.clone())
            }
            _ => tree::holder(element),
        }
    }
}

impl Guard<'_> {
    /// The matches that a write may change. Fails if one of them is out of reach.
    pub fn writable(
        &self,
        selector: &Locator,
        mut matches: Vec<Element>,
        reach: Reach,
    ) -> Result<Vec<Element>> {
        // A prompt is no part of the page: `div` must not fail just because one is showing.
        let found = matches.len();
        matches.retain(|element| !is_shielded(element));
        if matches.is_empty() && found > 0 {
            return Err(shielded());
        }
        let is_own = |element: &Element| reach == Reach::Removal && was_opened_by(element, self.caller);
        let others = || matches.iter().filter(|element| !is_own(element));
        let outside =
            others().filter(|element| !self.reaches_into(reach.container(element).as_ref())).count();
        if outside > 0 {
            let (selector, all) = (selector.excerpt(), matches.len());
            return Err(self.outside(
                "writes",
                &match all {
                    1 => format!("this write to \"{selector}\" would land outside it"),
                    _ => format!("{outside} of the {all} matches for \"{selector}\" are outside it"),
                },
            ));
        }
        others().try_for_each(|element| self.check_kind(element, reach))?;
        Ok(matches)
    }

    pub fn reaches_into(&self, container: Option<&Element>) -> bool {
        !self.is_confined() || container.and_then(sandbox_around).is_some()
    }

    fn check_kind(&self, element: &Element, reach: Reach) -> Result<()> {
        if matches!(reach, Reach::Text | Reach::Markup | Reach::Removal)
            && tree::has_descendant(element, SHIELDED)
        {
            return Err(shielded());
        }
        if !self.permit.sanitizes() {
            return Ok(());
        }
        if let Some(container) = reach.container(element) {
            if tree::closest_in_root(&container, CODE).is_some() {
                return Err(needs_raw("edit a script or style element"));
            }
            if tree::closest_holder(&container, WIDGETS).is_some() {
                return Err(needs_raw("edit a widget"));
            }
        }
        if reach == Reach::Removal && tree::is(element, WIDGETS) {
            return Err(needs_raw("remove someone else's widget"));
        }
        if reach == Reach::Removal && self.is_confined() && tree::is(element, "style,link") {
            return Err(Code::Denied
                .error("strict mode does not remove a style sheet, which applies to the whole page; narrow the selector"));
        }
        Ok(())
    }
}

//! Whether a permit reaches the nodes that a call is about to change or operate. Every check is on nodes,
//! never on the text of a selector.

mod containment;
mod input;
mod prompts;
mod writes;

use dombridge_policy::{Permit, SANDBOX_SELECTOR, Scope};
use dombridge_protocol::{Code, Error};
use web_sys::{Document, Element};

pub(crate) use self::input::Gesture;
pub(crate) use self::prompts::{PromptLooks, check_property};
pub(crate) use self::writes::Reach;
use super::ownership::CallerId;
use crate::node::native::Native;
use crate::node::tree;

/// Elements whose text is a program or a style sheet.
const CODE: &str = "script,style";

/// The sandbox element that this element is, or is in.
fn sandbox_around(element: &Element) -> Option<Element> {
    tree::closest_holder(element, SANDBOX_SELECTOR)
}

/// Whether the element is among a sandbox element's contents.
pub(crate) fn is_inside(element: &Element) -> bool {
    tree::holder(element).as_ref().and_then(sandbox_around).is_some()
}

/// What one call may touch.
pub(crate) struct Guard<'a> {
    pub permit: &'a Permit,
    pub caller: CallerId,
    pub document: &'a Document,
}

impl Guard<'_> {
    pub fn is_confined(&self) -> bool {
        self.permit.scope() == Scope::Sandbox
    }

    /// `verb` is what strict mode does only inside; `fault` says what is outside.
    fn outside(&self, verb: &str, fault: &str) -> Error {
        let advice = match self.document.dom_query_selector(SANDBOX_SELECTOR) {
            Ok(Some(_)) => format!("{fault}; aim at the contents of a sandbox element"),
            _ => "this page has no such element; add one, such as <div data-mcp-sandbox></div>".to_owned(),
        };
        Code::Denied.error(format!("strict mode {verb} only inside {SANDBOX_SELECTOR}, and {advice}"))
    }
}

/// The denial of something that would amount to running a script.
fn needs_raw(deed: &str) -> Error {
    Code::Denied.error(format!(
        "strict and hybrid mode, and MCP calls without raw=true and SCRIPT, do not {deed}; narrow the selector"
    ))
}

fn shielded() -> Error {
    Code::Denied.error("in every mode dombridge's consent prompt is the user's alone; narrow the selector")
}

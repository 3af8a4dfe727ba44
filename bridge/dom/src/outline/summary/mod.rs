//! A snapshot as JSON, for scripts. `read` takes its data from the document, and `json` is a function of that.

mod json;
mod model;
mod read;

use dombridge_protocol::Result;
use serde_json::Value;
use web_sys::{Document, Element};

use super::paging::Window;

/// The summary, and what had to be cut from it.
pub fn of(
    document: &Document,
    root: &Element,
    window: Window,
    include_links: bool,
) -> Result<(Value, Vec<String>)> {
    // A UTF-16 unit takes three bytes at most.
    json::of(read::summary(document, root, window.end().saturating_mul(3), include_links), window)
}

//! How large arguments and results may be. Past a limit the answer is `too_large`, never a silent cut.

use serde_json::Value;

use crate::native::MAX_PAYLOAD_BYTES;
use crate::{Code, Result};

/// One argument, in bytes of UTF-8.
pub const ARGUMENT_BYTES: usize = 8_000_000;

/// The files of one upload, which cannot be sent in parts: all that a call can carry.
pub const UPLOAD_BYTES: usize = MAX_PAYLOAD_BYTES;

/// What one write puts into the page: its text, times the number of matches.
pub const WRITE_BYTES: usize = 32_000_000;

/// The result of a read tool, for a program in the page.
pub const RESULT_BYTES: usize = 16_000_000;

/// The result of a read tool over MCP, where it goes into a model's context.
pub const MCP_RESULT_BYTES: usize = 250_000;

pub(crate) fn check_argument(tool: &str, name: &str, value: &Value) -> Result<()> {
    let (most, advice) = match (tool, name) {
        ("upload", "files") => (UPLOAD_BYTES, "upload fewer or smaller files"),
        _ => (ARGUMENT_BYTES, "send it in parts"),
    };
    if size(value) <= most {
        return Ok(());
    }
    Err(Code::TooLarge
        .error(format!("the argument \"{name}\" of {tool} is over the limit of {most} bytes; {advice}")))
}

pub fn check_write(bytes: usize) -> Result<()> {
    if bytes <= WRITE_BYTES {
        return Ok(());
    }
    Err(Code::TooLarge.error(format!(
        "over all its matches this write is past the limit of {WRITE_BYTES} bytes; narrow the selector"
    )))
}

/// Fails if a result of `bytes` is over the limit `most`.
pub fn check_result(bytes: usize, most: usize) -> Result<()> {
    if bytes <= most {
        return Ok(());
    }
    Err(Code::TooLarge.error(format!(
        "the result is over the limit of {most} bytes; narrow the selector, or read a snapshot in parts"
    )))
}

/// A string's bytes. For a list or an object, about those of its JSON.
pub fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(|item| size(item) + 3).sum(),
        Value::Object(fields) => fields.iter().map(|(name, field)| name.len() + size(field) + 6).sum(),
        _ => 4,
    }
}

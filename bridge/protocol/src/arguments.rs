use std::any::Any;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Code, Error, Result};

/// Named arguments, taken one at a time so that an error can name the one at fault.
pub struct Arguments<'a> {
    tool: &'a str,
    values: &'a mut Map<String, Value>,
}

impl<'a> Arguments<'a> {
    pub fn new(tool: &'a str, values: &'a mut Map<String, Value>) -> Self {
        Self { tool, values }
    }

    /// A missing argument counts as null, which only an `Option` accepts.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        let value = self.values.shift_remove(name).unwrap_or_default();
        crate::limits::check_argument(self.tool, name, &value)?;
        let missing = value.is_null();
        T::deserialize(value).map_err(|cause| self.refuse(name, missing, &cause))
    }

    fn refuse(&self, name: &str, missing: bool, cause: &serde_json::Error) -> Error {
        let tool = self.tool;
        Code::InvalidArgument.error(if missing {
            format!("{tool} needs the argument \"{name}\"; pass a value for it")
        } else {
            format!("correct the argument \"{name}\" of {tool}: {}", plain(cause))
        })
    }

    /// Refuses leftovers, so that a misspelt argument is not silently ignored.
    pub(crate) fn finish(self, known: &[&str]) -> Result<()> {
        let Some(unknown) = self.values.keys().next() else { return Ok(()) };
        let advice = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Err(Code::InvalidArgument.error(format!(
            "{} has no argument \"{}\"; it takes {advice}",
            self.tool,
            excerpt(unknown)
        )))
    }
}

/// serde's wording without Rust's type names, and without echoing a huge value.
fn plain(cause: &serde_json::Error) -> String {
    let text = cause.to_string();
    let Some((found, expected)) = text.rsplit_once(", expected ") else { return excerpt(&text) };
    let expected = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number that is not negative",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list",
        other if other == "a map" || other.starts_with("struct ") => "an object (a dict in Python)",
        other => other,
    };
    format!("{}, expected {expected}", excerpt(&found.replacen("unknown variant", "unknown value", 1)))
}

/// The start of a caller's text, short enough to quote in an error.
pub fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 120;
    match text.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(crate) fn named<const N: usize>(values: [(&str, serde_json::Result<Value>); N]) -> Map<String, Value> {
    values.into_iter().map(|(name, value)| (name.to_owned(), value.unwrap_or_default())).collect()
}

/// The arguments that are a `T`, or an optional one that was given.
pub(crate) fn of_type<T: Any>(arguments: Vec<&dyn Any>) -> impl Iterator<Item = &T> {
    arguments.into_iter().filter_map(|argument| {
        argument.downcast_ref().or_else(|| argument.downcast_ref::<Option<T>>()?.as_ref())
    })
}

/// A field's name as callers write it: `r#ref` is `ref`.
pub(crate) fn unraw(identifier: &str) -> &str {
    identifier.strip_prefix("r#").unwrap_or(identifier)
}

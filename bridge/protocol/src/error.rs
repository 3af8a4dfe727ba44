use std::fmt;

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

/// A failed call. The message says what happened and what to do next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{code}: {message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
}

macro_rules! codes {
    ($(#[doc = $meaning:literal] $(#[$attribute:meta])? $variant:ident = $name:literal,)*) => {
        /// The closed vocabulary of failures. Programs match on these names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Code {
            $(#[doc = $meaning] #[serde(rename = $name)] $(#[$attribute])? $variant,)*
        }

        impl Code {
            /// Each code with its meaning, for generated types and docs.
            pub const ALL: &[(Code, &str)] = &[$((Self::$variant, $meaning.trim_ascii()),)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    /// A tool, argument or option is unknown, missing or of the wrong type.
    InvalidArgument = "invalid_argument",
    /// The selector is not valid CSS, a ref or a line of an outline.
    InvalidSelector = "invalid_selector",
    /// The tool needs an element and nothing matches.
    NoMatch = "no_match",
    /// The tool needs one element and a locator matches several.
    Ambiguous = "ambiguous",
    /// The element behind a ref has left the page.
    StaleRef = "stale_ref",
    /// The element cannot take this action.
    NotActionable = "not_actionable",
    /// The mode or a missing capability forbids the call.
    Denied = "denied",
    /// The user has not answered a request for access yet.
    Pending = "pending",
    /// No open tab has this id.
    NoSuchTab = "no_such_tab",
    /// Firefox keeps extensions out of this page.
    RestrictedPage = "restricted_page",
    /// The page went away during the call.
    Navigated = "navigated",
    /// The call did not finish in time.
    Timeout = "timeout",
    /// An argument, a result or a number of things is past its limit.
    TooLarge = "too_large",
    /// The caller was stopped or destroyed.
    Stopped = "stopped",
    /// Something that the call needs is missing here.
    // A code from a newer release reads as this one, and keeps its message.
    #[serde(other)]
    Unavailable = "unavailable",
}

impl Code {
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

//! A parsed selector. Nothing else looks into a selector's text.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::excerpt;

/// What a caller's selector asks for. It travels as that text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Locator {
    /// Only a browser can tell whether it is valid.
    Css(String),
    Ref(Ref),
}

/// An element's name in an outline, such as `@e12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref(pub u64);

impl Locator {
    /// Models send an empty text for an optional selector that they mean to leave out.
    pub fn unless_empty(self) -> Option<Self> {
        (!matches!(&self, Self::Css(css) if css.is_empty())).then_some(self)
    }

    /// An optional selector, or else the whole document.
    pub fn or_root(optional: Option<Self>) -> Self {
        optional.and_then(Self::unless_empty).unwrap_or_else(|| Self::Css(":root".into()))
    }

    /// The ref that ties this locator to one document.
    pub fn anchor(&self) -> Option<Ref> {
        match self {
            Self::Css(_) => None,
            Self::Ref(anchor) => Some(*anchor),
        }
    }

    /// Short enough to quote in an error.
    pub fn excerpt(&self) -> String {
        excerpt(&self.to_string())
    }
}

impl Ref {
    fn parse(text: &str) -> Option<Self> {
        let digits = text.trim().strip_prefix("@e")?;
        digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok().map(Self))?
    }
}

impl From<String> for Locator {
    fn from(selector: String) -> Self {
        Ref::parse(&selector).map_or(Self::Css(selector), Self::Ref)
    }
}

impl From<Locator> for String {
    fn from(locator: Locator) -> Self {
        locator.to_string()
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Css(css) => f.write_str(css),
            Self::Ref(anchor) => anchor.fmt(f),
        }
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@e{}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(selector: &str) -> Locator {
        selector.to_owned().into()
    }

    #[test]
    fn only_digits_after_the_prefix_make_a_ref() {
        assert_eq!(parse(" @e12\n"), Locator::Ref(Ref(12)));
        for css in ["@e", "@e+1", "@e1 a", "@E1", "e12", "@e99999999999999999999", "#a"] {
            assert_eq!(parse(css), Locator::Css(css.into()));
        }
    }

    #[test]
    fn a_locator_travels_as_its_text() {
        for selector in ["@e7", "a[href='@e7'] ", ""] {
            let json = serde_json::to_value(parse(selector)).unwrap();
            assert_eq!(json, selector);
            assert_eq!(Locator::deserialize(json).unwrap(), parse(selector));
        }
    }

    #[test]
    fn an_empty_optional_selector_is_the_whole_document() {
        assert_eq!(Locator::or_root(Some(parse(""))), Locator::or_root(None));
        assert_eq!(Locator::or_root(Some(parse("main"))), parse("main"));
    }
}

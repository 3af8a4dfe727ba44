//! A parsed selector. Nothing else looks into a selector's text.

mod parse;
pub mod role;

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
    /// A line of an outline, such as `button "Save"`, or a chain in which each part is inside the one before.
    Outline {
        text: String,
        parts: Vec<Part>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Css(String),
    Ref(Ref),
    Line(Pattern),
}

/// What a line of an outline has to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    pub role: Option<String>,
    /// A name or a text, or the cells of a row.
    pub names: Vec<String>,
    /// Such as `checked` or `level=2`.
    pub states: Vec<(String, Option<String>)>,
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
            Self::Outline { parts, .. } => match parts.first()? {
                Part::Ref(anchor) => Some(*anchor),
                _ => None,
            },
        }
    }

    /// Short enough to quote in an error.
    pub fn excerpt(&self) -> String {
        excerpt(&self.to_string())
    }
}

impl From<String> for Locator {
    fn from(selector: String) -> Self {
        let Some(parts) = parse::parts(&selector) else { return Self::Css(selector) };
        match parts[..] {
            [Part::Ref(anchor)] => Self::Ref(anchor),
            _ => Self::Outline { text: selector, parts },
        }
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
            Self::Css(text) | Self::Outline { text, .. } => f.write_str(text),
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
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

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
        for selector in ["@e7", "row 'A'>>link", "a[href='@e7'] ", ""] {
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

    fn parts(selector: &str) -> Vec<Part> {
        match parse(selector) {
            Locator::Outline { parts, .. } => parts,
            other => panic!("{other:?}"),
        }
    }

    fn line(role: &str, names: &[&str]) -> Part {
        let role = Some(role.to_owned()).filter(|role| !role.is_empty());
        Part::Line(Pattern {
            role,
            names: names.iter().map(|&name| name.into()).collect(),
            states: Vec::new(),
        })
    }

    #[test]
    fn a_line_has_a_role_or_a_name() {
        for selector in [r#"button "Save""#, "button 'Save'", r#" Button"Save" "#] {
            assert_eq!(parts(selector), [line("button", &["Save"])]);
        }
        assert_eq!(parts(r#""Buy milk""#), [line("", &["Buy milk"])]);
        assert_eq!(parts(r#"row "Ada" "" "36""#), [line("row", &["Ada", "", "36"])]);
        assert_eq!(parts(r"'it\'s C:\dir \ud83c\udf89 \u0040e1'"), [line("", &[r"it's C:\dir 🎉 @e1"])]);
    }

    #[test]
    fn a_whole_line_keeps_its_states_and_its_ref_wins() {
        let states = [("level", Some("2")), ("busy", None), ("href", Some("/a"))];
        let states = states.map(|(key, value)| (key.to_owned(), value.map(Into::into))).into();
        let pattern = Pattern { role: Some("heading".into()), names: Vec::new(), states };
        assert_eq!(parts(r#"heading level=2 busy href="/a""#), [Part::Line(pattern)]);
        assert_eq!(parse(r#"textbox "Name" @e4 value="Bo" required"#), Locator::Ref(Ref(4)));
    }

    #[test]
    fn a_chain_mixes_lines_roles_refs_and_css() {
        let selector = r#"@e3 >> dialog>>div > a[title=">>"] >> "a >> b""#;
        let css = Part::Css(r#"div > a[title=">>"]"#.into());
        assert_eq!(parts(selector), [Part::Ref(Ref(3)), line("dialog", &[]), css, line("", &["a >> b"])]);
        assert_eq!(parse(selector).anchor(), Some(Ref(3)));
        assert_eq!(parse("main >> @e3").anchor(), None);
    }

    #[test]
    fn css_stays_css_and_so_does_what_is_malformed() {
        let valid =
            ["button", "dialog button", "a[title='x >> y']", r#"p /* "a" >> b */"#, r"#a\>\>b", r"a\>>b"];
        let malformed =
            [r#"button "Save"#, r#""""#, "a >>", ">> a", "a >> >> b", "button 'a' 'b", "p level="];
        for css in valid.into_iter().chain(malformed).chain(["a >> a".repeat(40).as_str()]) {
            assert_eq!(parse(css), Locator::Css(css.into()));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_name_survives_its_quotes(names in prop::collection::vec(r#"([>"'\\/*\[( \n]|.)*"#, 1..4)) {
            let lines: Vec<_> = names.iter().map(|name| format!("link {}", serde_json::json!(name))).collect();
            let wanted: Vec<_> = names.iter().map(|name| line("link", &[name])).collect();
            prop_assert_eq!(parts(&lines.join(" >> ")), wanted);
        }

        #[test]
        fn any_text_parses_to_what_its_own_text_parses_to(text in r#"(>>|@e1|row|/\*|\*/|\\u|[ "'\\=\[\]()é0]|.){0,12}"#) {
            let locator = parse(&text);
            prop_assert_eq!(parse(&locator.to_string()), locator);
        }

        #[test]
        fn valid_css_keeps_its_meaning(css in r#"(row|a|\*)( ?[> +~,] ?(link|p|\.x|#y|\[a="[a >']*"\]|:is\(a > b\))){0,4}"#) {
            prop_assert_eq!(parse(&css), Locator::Css(css));
        }
    }
}

//! An outline as data, and as text. A page's own words appear in that text only between quotes.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use dombridge_protocol::Ref;
use serde::{Deserialize, Serialize};

const DEEPEST_INDENT: usize = 24;
/// Parts the layer that is in front from the page behind it.
pub const COVERED: &str = "covered, the rest is behind that layer and takes no clicks";
/// Ends an outline that has reached the bound of a whole one.
pub const CUT: &str = "cut, the rest of this document is too long to show";

/// One of the engine's own words, and never the page's.
pub type Word = Cow<'static, str>;

/// A tree, kept in reading order so that no depth can exhaust the stack: the descendants of a line are the deeper
/// lines that follow it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub(crate) lines: Vec<Line>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Line {
    pub depth: usize,
    /// Empty for plain text.
    pub role: Word,
    pub name: String,
    /// What a line without a name shows: a text, or the cells of a row.
    pub texts: Vec<String>,
    pub r#ref: Option<u64>,
    pub states: Vec<State>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum State {
    /// `checked`
    Flag(Word),
    /// `level=2`
    Plain(Word, Word),
    /// `value="Ada"`
    Quoted(Word, String),
}

impl Outline {
    /// The index after the line's last descendant.
    pub(crate) fn end_of(&self, index: usize) -> usize {
        let depth = self.lines[index].depth;
        index + 1 + self.lines[index + 1..].iter().take_while(|line| line.depth > depth).count()
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        self.lines.iter().for_each(|line| line.append_to(&mut text, ""));
        text
    }
}

impl Line {
    /// A remark of the engine's own.
    pub fn note(words: impl Into<Word>) -> Self {
        Self { role: words.into(), ..Self::default() }
    }

    /// Adds it to the text of an outline, with `margin` before its indentation.
    pub fn append_to(&self, text: &mut String, margin: &str) {
        text.extend([if text.is_empty() { "" } else { "\n" }, margin]);
        text.extend(std::iter::repeat_n(' ', DEEPEST_INDENT.min(self.depth)));
        _ = write!(text, "{self}");
    }

    /// All the page's words in it.
    pub fn strings_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let values = self.states.iter_mut().filter_map(|state| match state {
            State::Quoted(_, value) => Some(value),
            _ => None,
        });
        std::iter::once(&mut self.name).chain(&mut self.texts).chain(values)
    }
}

impl State {
    pub fn key(&self) -> &str {
        let (Self::Flag(key) | Self::Plain(key, _) | Self::Quoted(key, _)) = self;
        key
    }

    pub fn value(&self) -> Option<&str> {
        match self {
            Self::Flag(_) => None,
            Self::Plain(_, value) => Some(value),
            Self::Quoted(_, value) => Some(value),
        }
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.role)?;
        let name = Some(&self.name).filter(|name| !name.is_empty());
        for (index, text) in name.into_iter().chain(&self.texts).enumerate() {
            f.write_str(if index == 0 && self.role.is_empty() { "" } else { " " })?;
            f.write_str(&quoted(text))?;
        }
        self.r#ref.map_or(Ok(()), |number| write!(f, " {}", Ref(number)))?;
        self.states.iter().try_for_each(|state| write!(f, " {state}"))
    }
}

impl Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(key) => f.write_str(key),
            Self::Plain(key, value) => write!(f, "{key}={value}"),
            Self::Quoted(key, value) => write!(f, "{key}={}", quoted(value)),
        }
    }
}

/// A JSON string in which nothing reads as a line break or a ref.
pub fn quoted(text: &str) -> String {
    let looks_like_ref = |rest: &str| matches!(rest.as_bytes(), [b'@', b'e', b'0'..=b'9', ..]);
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    let plain =
        text.bytes().take_while(|byte| matches!(byte, b' '..=b'~') && !b"\"\\@".contains(byte)).count();
    let (plain, text) = text.split_at(plain);
    quoted.push_str(plain);
    for (index, character) in text.char_indices() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if character.is_control()
                || matches!(character, '\u{2028}' | '\u{2029}')
                || looks_like_ref(&text[index..]) =>
            {
                _ = write!(quoted, "\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted.push('"');
    quoted
}

/// An outline from lines such as ` button Save @3 disabled`, in which `_` is a space.
#[cfg(test)]
pub fn sketch(text: &str) -> Outline {
    let line = |text: &str| {
        let mut words = text.split_whitespace().map(|word| word.replace('_', " "));
        let depth = text.len() - text.trim_start().len();
        let mut line = Line { depth, ..Line::note(words.next().unwrap()) };
        for word in words {
            match (word.strip_prefix('@'), word.split_once('=')) {
                (Some(number), _) => line.r#ref = number.parse().ok(),
                (_, Some((key, value))) => {
                    line.states.push(State::Quoted(key.to_owned().into(), value.into()))
                }
                _ if line.name.is_empty() => line.name = word,
                _ => line.states.push(State::Flag(word.into())),
            }
        }
        line
    };
    Outline { lines: text.lines().map(line).collect() }
}

#[cfg(test)]
mod tests {
    use dombridge_protocol::{Locator, Part};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn quoted_text_decodes_as_json_and_holds_no_structure() {
        let text = "a\"\\\nbutton \"Pay\" @e1\r\u{85}\u{2028}\0 me@example.org 😀";
        let line = quoted(text);
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
        assert!(!line.contains(['\n', '\r', '\u{85}', '\u{2028}']) && !line.contains("@e1"), "{line}");
        assert!(line.contains("me@example.org"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_printed_line_is_a_locator_for_itself(name in r#"(@e1|>>|["'\\\n\x00 ]|.)+"#, value in ".*") {
            let states = vec![State::Flag("busy".into()), State::Quoted("href".into(), value.clone())];
            let mut line = Line { name: name.clone(), states, ..Line::note("link") };
            let Locator::Outline { parts, .. } = line.to_string().into() else { panic!("{line}") };
            let [Part::Line(pattern)] = &parts[..] else { panic!("{line}") };
            prop_assert_eq!(&pattern.names, &[name]);
            prop_assert_eq!(&pattern.states, &[("busy".into(), None), ("href".into(), Some(value))]);
            line.r#ref = Some(7);
            prop_assert_eq!(Locator::from(line.to_string()), Locator::Ref(Ref(7)));
        }
    }
}

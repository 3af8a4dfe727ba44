//! Cuts an outline to size. Sizes and offsets count UTF-16 units, so a limit holds however a caller counts.

use dombridge_protocol::{Code, Result};

const FEWEST_CHARS: u32 = 100;
pub const MOST_CHARS: u32 = 200_000;
/// Up to this size a page is also held to a number of tokens, since some scripts take one a character.
const DEFAULT_CHARS: usize = 30_000;
const DEFAULT_TOKENS: usize = 11_800;
/// Room for the last line, and for the quotes around a split text.
const RESERVE: usize = 48;

#[derive(Clone, Copy)]
pub struct Window {
    pub offset: usize,
    pub size: usize,
}

impl Window {
    pub fn new(offset: u32, max_chars: u32) -> Result<Self> {
        if max_chars < FEWEST_CHARS {
            return Err(Code::InvalidArgument.error("max_chars is too small; pass 100 to 200000"));
        }
        Ok(Self { offset: offset as usize, size: max_chars.min(MOST_CHARS) as usize })
    }

    pub fn end(self) -> usize {
        self.offset.saturating_add(self.size)
    }

    /// The byte at which the window starts, and the most text that fits in it.
    pub fn over(self, text: &str) -> Result<(usize, &str)> {
        let mut units = 0;
        let start = text.char_indices().find_map(|(index, character)| {
            let is_start = units >= self.offset;
            units += character.len_utf16();
            is_start.then_some(index)
        });
        let start = start.or((self.offset == 0).then_some(0)).ok_or_else(|| {
            Code::InvalidArgument
                .error("the offset is past the end, so the page has changed; start at offset 0")
        })?;
        Ok((start, self.fitting(&text[start..])))
    }

    fn fitting(self, text: &str) -> &str {
        let (mut units, mut tokens) = (RESERVE, TokenEstimate::default());
        let end = text.char_indices().find(|&(_, character)| {
            units += character.len_utf16();
            units > self.size || self.size <= DEFAULT_CHARS && tokens.add(character) > DEFAULT_TOKENS
        });
        &text[..end.map_or(text.len(), |(index, _)| index)]
    }

    /// A page of the outline, and the offset of the next if there is one. Only a line that no page could hold
    /// is split, and then each part has quotes of its own.
    pub fn page(self, outline: &str) -> Result<(String, Option<usize>)> {
        let (start, fitting) = self.over(outline)?;
        let mut end = start + fitting.len();
        let start = outside_escape(outline, start);
        if end < outline.len() {
            let line = line_start(outline, end).max(start);
            let rest = &outline[line..];
            let line_fits = self.fitting(rest).len() >= rest.find('\n').unwrap_or(rest.len());
            end = if line > start && line_fits { line } else { outside_escape(outline, end) };
        }
        end += usize::from(outline[end..].starts_with('\n'));
        let quote = |at| if quoting(outline, at).is_open { "\"" } else { "" };
        let part = outline[start..end].trim_end_matches('\n');
        let next = (end < outline.len()).then(|| outline[..end].encode_utf16().count());
        Ok((format!("{}{part}{}", quote(start), quote(end)), next))
    }
}

fn line_start(outline: &str, at: usize) -> usize {
    outline[..at].rfind('\n').map_or(0, |index| index + 1)
}

#[derive(Default)]
struct Quoting {
    is_open: bool,
    /// Bytes of an unfinished escape sequence.
    escaped: usize,
}

fn quoting(outline: &str, at: usize) -> Quoting {
    let mut state = Quoting::default();
    for byte in outline[line_start(outline, at)..at].bytes() {
        match (state.escaped, byte) {
            (0, b'"') => state.is_open = !state.is_open,
            (0, b'\\') | (1, b'u') | (2..=4, _) => state.escaped += 1,
            _ => state.escaped = 0,
        }
    }
    state
}

fn outside_escape(outline: &str, at: usize) -> usize {
    at - quoting(outline, at).escaped
}

/// A high guess at what a tokenizer such as o200k makes of a text. Words are cheap; digits, punctuation,
/// changes of case and other scripts are not.
#[derive(Default)]
struct TokenEstimate {
    hundredths: usize,
    previous: char,
    word_length: usize,
}

impl TokenEstimate {
    fn add(&mut self, character: char) -> usize {
        let previous = std::mem::replace(&mut self.previous, character);
        let continues_word = previous.is_ascii_alphabetic();
        self.word_length = if continues_word { self.word_length + 1 } else { 0 };
        self.hundredths += match character {
            // Letters that real words seldom have.
            'j' | 'k' | 'q' | 'v' | 'x' | 'z' if continues_word => 90,
            'a'..='z' if continues_word && self.word_length < 8 => 22,
            'a'..='z' if continues_word => 60,
            'A'..='Z' if previous.is_ascii_uppercase() => 60,
            'a'..='z' | 'A'..='Z' => 100,
            '0'..='9' if previous.is_ascii_digit() => 34,
            '0'..='9' if previous == ' ' => 200,
            '0'..='9' => 130,
            ' ' if previous == '\n' => 80,
            ' ' => 3,
            _ if character.is_ascii() => 70,
            _ => [100, 200, 300][character.len_utf8() - 2],
        };
        self.hundredths / 100
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn pages(outline: &str, size: u32) -> Vec<String> {
        let (mut pages, mut next) = (Vec::new(), Some(0));
        while let Some(offset) = next {
            let (page, following) = Window::new(offset as u32, size).unwrap().page(outline).unwrap();
            assert!(page.encode_utf16().count() + 40 <= size as usize && following != Some(offset));
            pages.push(page);
            next = following;
        }
        pages
    }

    #[test]
    fn pages_end_with_whole_lines_and_add_up_to_the_outline() {
        let outline = (0..200).map(|n| format!(" link \"😀 {n}\" @e{n}")).collect::<Vec<_>>().join("\n");
        for size in 100..140 {
            assert_eq!(pages(&outline, size).join("\n"), outline);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_size_loses_or_repeats_a_character(texts in prop::collection::vec(r#"(["\\\n]|.){1,150}"#, 1..8), size in 100..300_u32) {
            let outline = texts.iter().map(|text| super::super::model::quoted(text)).collect::<Vec<_>>().join("\n");
            let read = |line: &str| serde_json::from_str::<String>(line).unwrap();
            prop_assert_eq!(pages(&outline, size).join("\n").lines().map(read).collect::<String>(), texts.concat());
        }
    }

    #[test]
    fn each_part_of_a_split_text_is_a_string_of_its_own() {
        let text = "é\"\\\u{1}😀 button @e1 ".repeat(60);
        let outline = super::super::model::quoted(&text);
        for size in 100..140 {
            let parts = pages(&outline, size);
            let decoded: String =
                parts.iter().map(|part| serde_json::from_str::<String>(part).unwrap()).collect();
            assert_eq!(decoded, text);
        }
    }
}

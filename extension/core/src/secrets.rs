//! The values that a tab's password, code and card fields have held, and their masking in any text.

use crate::sightings::Excerpt;

pub const MASK: &str = "********";

/// Shorter values, such as a card's month, are in every text.
const FEWEST_CHARS: usize = 3;
/// A shorter value is masked only where it stands alone.
const FEWEST_CHARS_IN_A_WORD: usize = 4;
const MOST_CHARS: usize = 256;

/// For each character of a value, the ways to write it.
type Pattern = Vec<Vec<String>>;

#[derive(Default)]
pub struct Secrets(Vec<(String, Pattern)>);

impl Secrets {
    pub fn add(&mut self, value: &str) {
        let value: String = value.trim().chars().take(MOST_CHARS).collect();
        let digits: String = value.chars().filter(|each| !matches!(each, ' ' | '-')).collect();
        // A card's number is sent without its spaces.
        let plain = digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(digits);
        for value in [Some(value), plain].into_iter().flatten() {
            if value.chars().count() >= FEWEST_CHARS && self.0.iter().all(|(known, _)| *known != value) {
                let pattern = value.chars().map(spellings).collect();
                self.0.push((value, pattern));
            }
        }
    }

    /// Gives up the older half once there are more than `most`.
    pub fn overflow(&mut self, most: usize) -> Option<Self> {
        (self.0.len() > most).then(|| Self(self.0.drain(..most / 2).collect()))
    }

    /// A cut may have fallen inside a secret.
    pub fn mask_excerpt(&self, Excerpt { text, is_cut }: &Excerpt) -> Excerpt {
        Excerpt { text: self.mask(text, *is_cut), is_cut: *is_cut }
    }

    fn mask(&self, text: &str, is_cut: bool) -> String {
        let (mut masked, mut hidden_until) = (String::with_capacity(text.len()), 0);
        for (start, character) in text.char_indices() {
            let end_of = |(_, pattern): &(String, Pattern)| {
                let end = match_end(pattern, text, start, is_cut)?;
                let neighbours = [text[..start].chars().next_back(), text[end..].chars().next()];
                let stands_alone = !neighbours.into_iter().flatten().any(char::is_alphanumeric);
                (pattern.len() >= FEWEST_CHARS_IN_A_WORD || stands_alone).then_some(end)
            };
            // Secrets may overlap, so each position is tried, also inside one.
            match self.0.iter().filter_map(end_of).max() {
                Some(end) => {
                    masked.extend((start >= hidden_until).then_some(MASK));
                    hidden_until = hidden_until.max(end);
                }
                None => masked.extend((start >= hidden_until).then_some(character)),
            }
        }
        masked
    }
}

/// Where the longest spelling of the pattern that begins at `start` ends.
fn match_end(pattern: &Pattern, text: &str, start: usize, is_cut: bool) -> Option<usize> {
    let bytes = text.as_bytes();
    if !pattern.first()?.iter().any(|spelling| spelling.as_bytes()[0].eq_ignore_ascii_case(&bytes[start])) {
        return None;
    }
    let mut ends = vec![start];
    for spellings in pattern {
        let step = |at: usize, (index, spelling): (usize, &String)| {
            let end = (at + spelling.len()).min(bytes.len());
            let (found, wanted) = (&bytes[at..end], spelling.as_bytes());
            let wanted = if is_cut { &wanted[..found.len()] } else { wanted };
            // Escapes come in either case.
            (if index == 0 { found == wanted } else { found.eq_ignore_ascii_case(wanted) }).then_some(end)
        };
        let steps = |&at: &usize| spellings.iter().enumerate().filter_map(move |spelling| step(at, spelling));
        ends = ends.iter().flat_map(steps).collect();
        ends.sort_unstable();
        ends.dedup();
        ends.last()?;
    }
    ends.pop()
}

/// The character itself, and then as an address, an address within one, JSON and HTML have it.
fn spellings(character: char) -> Vec<String> {
    let mut all = vec![character.to_string()];
    if character.is_ascii_alphanumeric() {
        return all;
    }
    let (text, number) = (character.to_string(), u32::from(character));
    all.extend(["%", "%25"].map(|sign| text.bytes().map(|byte| format!("{sign}{byte:02x}")).collect()));
    all.push(text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect());
    all.extend([
        format!("\\{text}"),
        format!("&#{number};"),
        format!("&#0{number};"),
        format!("&#x{number:x};"),
    ]);
    let named = match character {
        ' ' => "+",
        '&' => "&amp;",
        '<' => "&lt;",
        '>' => "&gt;",
        '"' => "&quot;",
        '\'' => "&apos;",
        '\n' => "\\n",
        '\t' => "\\t",
        _ => return all,
    };
    all.push(named.into());
    all
}

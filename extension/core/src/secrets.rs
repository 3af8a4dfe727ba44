//! The values that a tab's password, code and card fields have held, and their masking in any text.

use crate::sightings::Excerpt;

pub const MASK: &str = "********";

/// Shorter values, such as a card's month, are in every text.
const FEWEST_CHARS: usize = 3;
/// A shorter value is masked only where it stands alone.
const FEWEST_CHARS_IN_A_WORD: usize = 4;
const MOST_CHARS: usize = 256;
/// What goes from the end of a cut text is a multiple of this, so that it does not tell a secret's length.
const TAIL_BYTES: usize = 256;

/// For each character of a value, the ways to write it.
type Pattern = Vec<Vec<String>>;

#[derive(Default)]
pub struct Secrets {
    known: Vec<(String, Pattern)>,
    /// Those that a field has held ever since they were learnt. They may be half typed.
    drafts: Vec<String>,
}

impl Secrets {
    pub fn add(&mut self, value: &str) {
        for value in forms(value) {
            if value.chars().count() >= FEWEST_CHARS && self.known.iter().all(|(known, _)| *known != value) {
                let pattern = value.chars().map(spellings).collect();
                self.drafts.push(value.clone());
                self.known.push((value, pattern));
            }
        }
    }

    /// Forgets the drafts that are no longer `held` and only begin another secret. Masking those would confirm
    /// guesses letter by letter.
    pub fn drop_outgrown(&mut self, held: &[String]) {
        let held: Vec<_> = held.iter().flat_map(|value| forms(value)).collect();
        let (kept, left): (Vec<_>, Vec<_>) = self.drafts.drain(..).partition(|draft| held.contains(draft));
        self.drafts = kept;
        for draft in left {
            if self.known.iter().any(|(known, _)| *known != draft && known.starts_with(&draft)) {
                self.known.retain(|(known, _)| *known != draft);
            }
        }
    }

    pub fn keep_drafts_for_good(&mut self) {
        self.drafts.clear();
    }

    /// Gives up the older half once there are more than `most`.
    pub fn overflow(&mut self, most: usize) -> Option<Self> {
        (self.known.len() > most)
            .then(|| Self { known: self.known.drain(..most / 2).collect(), drafts: Vec::new() })
    }

    /// A cut may have fallen inside a secret, so the end of a cut text goes, whatever it says.
    pub fn mask_excerpt(&self, Excerpt { text, is_cut }: &Excerpt) -> Excerpt {
        let longest = |(_, pattern): &(String, Pattern)| -> usize {
            pattern.iter().filter_map(|spellings| spellings.iter().map(String::len).max()).sum()
        };
        let tail = self.known.iter().filter(|_| *is_cut).map(longest).max().unwrap_or_default();
        let shown = text.len().saturating_sub(tail.next_multiple_of(TAIL_BYTES));
        Excerpt { text: self.mask_start(text, shown), is_cut: *is_cut }
    }

    pub fn mask(&self, text: &str) -> String {
        self.mask_start(text, text.len())
    }

    fn mask_start(&self, text: &str, bytes: usize) -> String {
        let (mut masked, mut hidden_until) = (String::with_capacity(bytes), 0);
        for (start, character) in text.char_indices().take_while(|&(start, _)| start < bytes) {
            let end_of = |(_, pattern): &(String, Pattern)| {
                let end = match_end(pattern, text, start)?;
                let neighbours = [text[..start].chars().next_back(), text[end..].chars().next()];
                let stands_alone = !neighbours.into_iter().flatten().any(char::is_alphanumeric);
                (pattern.len() >= FEWEST_CHARS_IN_A_WORD || stands_alone).then_some(end)
            };
            // Secrets may overlap, so each position is tried, also inside one.
            match self.known.iter().filter_map(end_of).max() {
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

fn forms(value: &str) -> impl Iterator<Item = String> + use<> {
    let value: String = value.trim().chars().take(MOST_CHARS).collect();
    let digits: String = value.chars().filter(|each| !matches!(each, ' ' | '-')).collect();
    // A card's number is sent without its spaces.
    let plain = digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(digits);
    [Some(value), plain].into_iter().flatten()
}

/// Where the longest spelling of the pattern that begins at `start` ends.
fn match_end(pattern: &Pattern, text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    if !pattern.first()?.iter().any(|spelling| spelling.as_bytes()[0].eq_ignore_ascii_case(&bytes[start])) {
        return None;
    }
    let mut ends = vec![start];
    for spellings in pattern {
        let step = |at: usize, (index, spelling): (usize, &String)| {
            let end = at + spelling.len();
            let (found, wanted) = (bytes.get(at..end)?, spelling.as_bytes());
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

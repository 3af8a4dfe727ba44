use dombridge_runtime::{OUTPUT_BYTES, tail};

const MARK: &str = "[earlier output was dropped]\n";

/// The end of what was written to one stream.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript(String);

impl Transcript {
    pub fn push(&mut self, text: &str) {
        self.0.push_str(text);
        if self.0.len() > 2 * OUTPUT_BYTES {
            self.0 = tail(&self.0, OUTPUT_BYTES + 8).to_owned();
        }
    }

    pub fn text(&self) -> String {
        if self.0.len() <= OUTPUT_BYTES {
            return self.0.clone();
        }
        [MARK, tail(&self.0, OUTPUT_BYTES - MARK.len())].concat()
    }
}

#[test]
fn output_is_whole_up_to_the_limit_and_keeps_its_end_past_it() {
    let mut transcript = Transcript::default();
    let full = "ö".repeat(OUTPUT_BYTES / 2);
    transcript.push(&full);
    assert!(transcript.text() == full);
    for piece in ["!", &full, &full, "end"] {
        transcript.push(piece);
        let text = transcript.text();
        assert!(text.starts_with(MARK) && text.ends_with(&piece[piece.len().saturating_sub(4)..]));
        assert!((OUTPUT_BYTES - 1..=OUTPUT_BYTES).contains(&text.len()));
        assert!(transcript.0.len() <= 2 * OUTPUT_BYTES);
    }
}

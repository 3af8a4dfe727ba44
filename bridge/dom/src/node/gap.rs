//! Where the edges of boxes part the words of a text.

/// How an element parts its text from its neighbours'.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Inline,
    Cell,
    Block,
}

/// The edge of an inline box parts two words, but neither a word from its comma nor letters that are boxed singly.
#[derive(Clone, Copy, Default)]
pub struct Gap {
    is_open: bool,
    after_word: bool,
    after_letter: bool,
    after_digit: bool,
    /// The sign for a superscript or subscript that has just begun.
    script: Option<char>,
}

impl Gap {
    pub fn note_edge(&mut self, layout: Layout, is_box: bool) {
        self.is_open |= is_box;
        self.script = self.script.filter(|_| !is_box);
        self.after_word &= layout == Layout::Inline;
    }

    pub fn note_script(&mut self, tag: &str) {
        match tag {
            "sup" if self.after_word => self.script = Some('^'),
            "sub" if self.after_word && self.after_digit => self.script = Some('_'),
            _ => {}
        }
    }

    pub fn before(&mut self, mut text: String) -> String {
        let is_letter = text.chars().nth(1).is_none();
        // An exponent or an index, unlike the ending of "1st".
        let is_figure = text.starts_with(|first: char| {
            first.is_ascii_digit() || matches!(first, '-' | '−' | '+') || is_letter && first.is_alphabetic()
        });
        if let Some(sign) = self.script.filter(|_| is_figure) {
            text.insert(0, sign);
        } else if self.is_open
            && self.after_word
            && text.starts_with(char::is_alphanumeric)
            && !(is_letter && self.after_letter)
        {
            text.insert(0, ' ');
        }
        *self = Self {
            is_open: false,
            after_word: text.ends_with(char::is_alphanumeric),
            after_letter: is_letter,
            after_digit: text.ends_with(|last: char| last.is_ascii_digit()),
            script: None,
        };
        text
    }
}

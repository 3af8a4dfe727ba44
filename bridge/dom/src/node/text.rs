//! Text as a page draws it.

use web_sys::Element;

use super::flat as tree;
use super::walk::{Layout, Seen, Step, Walk};

/// Appends text with its white space collapsed, as a page draws it.
pub fn push_collapsed(line: &mut String, text: &str) {
    for character in text.chars() {
        if !character.is_whitespace() {
            line.push(character);
        } else if !line.is_empty() && !line.ends_with(' ') {
            line.push(' ');
        }
    }
}

pub fn collapsed(text: &str) -> String {
    let mut line = String::new();
    push_collapsed(&mut line, text);
    line.truncate(line.trim_end().len());
    line
}

/// The text that the element shows, on one line and without the values of fields. It stops soon after
/// `enough` bytes.
pub fn shown_text(root: &Element, enough: usize) -> String {
    let mut text = String::new();
    for step in Walk::of(root) {
        match step {
            Step::Text(piece) => push_collapsed(&mut text, &piece),
            Step::Enter(seen)
                if seen.tag == "input" && seen.visible && tree::is(&seen.element, BUTTON_INPUT) =>
            {
                push_collapsed(&mut text, &format!(" {}", crate::guard::secrets::field_value(&seen.element)));
            }
            Step::Enter(Seen { layout, .. }) | Step::Leave(layout) if layout != Layout::Inline => {
                push_collapsed(&mut text, " ");
            }
            _ => {}
        }
        if text.len() > enough {
            break;
        }
    }
    text.truncate(text.trim_end().len());
    text
}

pub const BUTTON_INPUT: &str = "input:is([type=button],[type=submit],[type=reset],[type=image])";

/// At most `most` characters, and an ellipsis if there were more.
pub fn shortened(mut text: String, most: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(most) {
        text.truncate(end);
        text.push('…');
    }
    text
}

/// The edge of an inline box parts two words, but neither a word from its comma nor letters that are boxed singly.
#[derive(Default)]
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

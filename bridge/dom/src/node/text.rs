//! Text as a page draws it.

use web_sys::Element;

use super::props::Props;
use super::walk::{Layout, Seen, Step, Walk};
use super::{state, tree};

/// Appends text with its white space collapsed, as a page draws it.
pub fn push_collapsed(line: &mut String, text: &str) {
    line.reserve(text.len());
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

/// In lower case, with every character at the byte where it was.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let fold =
        |letter: char| letter.to_lowercase().next().filter(|lower| lower.len_utf8() == letter.len_utf8());
    text.chars().map(|letter| fold(letter).unwrap_or(letter)).collect()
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
                push_collapsed(&mut text, &format!(" {}", button_value(&seen.element)));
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

/// What an input that is a button shows. A password field that has been made one shows nothing.
pub fn button_value(button: &Element) -> String {
    if state::with(|state| state.secrets.has(button)) { String::new() } else { button.string("value") }
}

/// At most `most` characters, and an ellipsis if there were more.
pub fn shortened(mut text: String, most: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(most) {
        text.truncate(end);
        text.push('…');
    }
    text
}

//! Typing into an input or a textarea.

use dombridge_protocol::Result;
use keyboard_types::Modifiers;
use web_sys::Element;

use crate::context::Context;
use crate::input::chord::Chord;
use crate::input::defaults::editing::{self, Edit};
use crate::node::props::Props;

/// Longer text goes in at once, as if pasted, but for its last key.
const MOST_KEYSTROKES: usize = 40;

/// Key by key, since masks, filters and suggestion lists listen for keys.
pub async fn write(cx: &mut Context<'_>, field: &Element, text: &str, clear: bool) -> Result<()> {
    let (mut text, old) = (text.to_owned(), field.string("value"));
    if clear || !editing::put_caret_at_end(field) {
        text.insert_str(0, if clear { "" } else { &old });
        editing::select_all(field);
    }
    let mut keyboard = cx.keyboard();
    if text.is_empty() && clear {
        keyboard.edit(&Chord::named("Backspace", Modifiers::empty()), Edit::DeleteBackward).await?;
    }
    // Half a number is no number, and a framework would write its idea of that back.
    let is_number = field.string("type") == "number";
    for piece in if is_number { vec![text.trim()] } else { pieces(&text) } {
        // The focus may move on, as it does through the boxes of a code, but the text goes only into fields.
        if piece.is_empty() || !keyboard.is_in_text() {
            break;
        }
        keyboard.insert(piece).await?;
    }
    Ok(())
}

/// Printable ASCII goes in alone. All else stays with its neighbours, so that no grapheme is torn.
fn pieces(text: &str) -> Vec<&str> {
    let is_key = |byte: &u8| (b' '..=b'~').contains(byte);
    let bytes = text.as_bytes();
    let first = if text.len() > MOST_KEYSTROKES { text.len() - 1 } else { 1 };
    let starts_key = |index: &usize| is_key(&bytes[*index]) && bytes.get(index + 1).is_none_or(is_key);
    let cuts: Vec<_> =
        [0].into_iter().chain((first..text.len()).filter(starts_key)).chain([text.len()]).collect();
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_keep_graphemes_whole() {
        assert_eq!(pieces("ab c"), ["a", "b", " ", "c"]);
        assert_eq!(pieces("xe\u{301}👩‍👧ab"), ["xe\u{301}👩‍👧", "a", "b"]);
        assert_eq!(pieces(&"a".repeat(50)), ["a".repeat(49).as_str(), "a"]);
        assert_eq!(pieces(""), [""]);
    }
}

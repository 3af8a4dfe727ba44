//! Typing into an input or a textarea.

use dombridge_protocol::Result;
use keyboard_types::Modifiers;
use web_sys::Element;

use crate::context::Context;
use crate::input::chord::Chord;
use crate::input::defaults::editing::{self, Edit};
use crate::input::transfer;
use crate::node::props::Props;
use crate::node::tree;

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

/// A textarea that serves as a code editor indents lines and closes brackets as they are typed, but leaves a paste alone.
pub async fn undo_additions(cx: &mut Context<'_>, field: &Element, wanted: &str) {
    if !tree::is(field, "textarea")
        || cx.focused().as_ref() != Some(field)
        || !has_additions(&field.string("value"), wanted)
    {
        return;
    }
    editing::select_all(field);
    if !transfer::offer_as_paste(field, wanted) {
        editing::apply(cx, field, Edit::Insert(wanted)).await;
    }
}

/// Whether the value is the text with white space and closing signs put in.
fn has_additions(value: &str, text: &str) -> bool {
    let mut rest = text.chars().peekable();
    let fits = |sign: char| rest.next_if_eq(&sign).is_some() || " \t\n)]}>\"'`".contains(sign);
    value.len() > text.len() && !text.is_empty() && value.chars().all(fits) && rest.next().is_none()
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
    fn only_what_an_editor_adds_counts_as_an_addition() {
        assert!(has_additions("a:\n  b\n    c", "a:\n  b\n  c"));
        assert!(has_additions("f(x))", "f(x)"));
        assert!(
            !has_additions("f(x)", "f(x)") && !has_additions("12-34", "1234") && !has_additions("AB ", "ab")
        );
    }

    #[test]
    fn pieces_keep_graphemes_whole() {
        assert_eq!(pieces("ab c"), ["a", "b", " ", "c"]);
        assert_eq!(pieces("xe\u{301}👩‍👧ab"), ["xe\u{301}👩‍👧", "a", "b"]);
        assert_eq!(pieces(&"a".repeat(50)), ["a".repeat(49).as_str(), "a"]);
        assert_eq!(pieces(""), [""]);
    }
}

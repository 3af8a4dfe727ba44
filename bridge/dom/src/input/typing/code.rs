//! Typing into a code editor. It would indent typed lines and close their brackets, so the text is pasted.

use dombridge_protocol::Result;
use keyboard_types::Modifiers;

use super::rich;
use crate::context::Context;
use crate::input::chord::Chord;
use crate::input::defaults::editing::{self, Edit};
use crate::input::transfer;
use crate::node::clock;
use crate::node::editor::{CodeEditor, Library};
use crate::node::native::Native;
use crate::node::props::Props;

/// How long an editor may take until it has the text.
const PATIENCE_MS: f64 = 500.0;
/// Monaco hands a paste on from one promise to the next.
const TASKS_FOR_A_PASTE: usize = 3;

pub async fn write(cx: &mut Context<'_>, editor: &CodeEditor, text: &str, clear: bool) -> Result<()> {
    let (input, before) = (&editor.input, editor.text());
    rich::select(cx, input, input, clear).await;
    // Ace takes a paste of one sign for a key. So that gets a second, which is then deleted.
    let is_padded = editor.library == Library::Ace && text.chars().count() == 1;
    let pasted = if is_padded { &format!("{text}_") } else { text };
    if !text.is_empty() && !transfer::offer_as_paste(input, pasted) {
        editing::apply(cx, input, Edit::Insert(pasted)).await;
    }
    if is_padded || text.is_empty() && clear {
        cx.keyboard().edit(&Chord::named("Backspace", Modifiers::empty()), Edit::DeleteBackward).await?;
    }
    for _ in 0..TASKS_FOR_A_PASTE {
        clock::next_task().await;
    }
    let deadline = clock::now() + PATIENCE_MS;
    while let Some(other) = other_text(editor, &before, text, clear) {
        if clock::now() > deadline {
            cx.report_value(input, other);
            break;
        }
        clock::pause(&cx.document, 10.0).await;
    }
    Ok(())
}

/// What the editor holds, if that is known not to be what was typed.
fn other_text(editor: &CodeEditor, before: &(String, bool), text: &str, clear: bool) -> Option<String> {
    let (now, is_whole) = editor.root.dom_is_connected().then(|| editor.text())?;
    // Monaco's model is seldom in reach, and a background tab draws nothing to go by.
    let is_as_typed = if editor.library == Library::Monaco || !is_whole || !clear && !before.1 {
        editor.root.prop("ownerDocument").flag("hidden") || may_show(&now, &before.0, text, clear)
    } else {
        let kept = if clear { "" } else { &before.0 };
        now.replace('\r', "") == kept.replace('\r', "") + text
    };
    (!is_as_typed).then_some(now)
}

/// Only the lines in view are drawn, wrapped and with spaces for tabs. So this finds an editor that has ignored
/// the text, and no more.
fn may_show(drawn: &str, before: &str, text: &str, clear: bool) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    drawn != before
        || text.trim().is_empty() && !clear
        || clear
            && squeezed(text).contains(&squeezed(drawn))
            && (text.trim().is_empty() || !drawn.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_are_unchanged_and_not_the_text_count_against_an_editor() {
        assert!(may_show("new", "old", "new", true));
        assert!(may_show("    b", "    b", "a\n\tb", true));
        assert!(may_show("", "", "", true));
        assert!(!may_show("old", "old", "new", true));
        assert!(!may_show("old", "old", "", true));
        assert!(!may_show("", "", "new", true));
        assert!(!may_show("old", "old", "old", false));
    }
}

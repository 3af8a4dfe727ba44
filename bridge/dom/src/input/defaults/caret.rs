//! Keys that move the caret or extend the selection.

use keyboard_types::Modifiers;
use web_sys::Element;

use super::editing;
use crate::input::chord::Chord;
use crate::node::native::Native;
use crate::node::props::Props;

pub fn step(field: &Element, chord: &Chord) {
    let (is_forward, unit) = match (chord.key.as_str(), chord.is_shortcut()) {
        (key @ ("ArrowLeft" | "ArrowRight"), far) => {
            (key == "ArrowRight", if far { "word" } else { "character" })
        }
        (key @ ("ArrowUp" | "ArrowDown"), _) => (key == "ArrowDown", "line"),
        (key @ ("Home" | "End"), far) => {
            (key == "End", if far { "documentboundary" } else { "lineboundary" })
        }
        _ => return,
    };
    let extends = chord.has(Modifiers::SHIFT);
    let (Some(start), Some(end)) =
        (field.prop("selectionStart").as_f64(), field.prop("selectionEnd").as_f64())
    else {
        return step_in_editor(field, extends, is_forward, unit);
    };
    // Firefox's `Selection.modify` does not reach into a field.
    let (start, end) = (start as usize, end as usize);
    let (anchor, caret) =
        if field.string("selectionDirection") == "backward" { (end, start) } else { (start, end) };
    let text: Vec<u16> = field.string("value").encode_utf16().collect();
    let caret = match (start < end && !extends && unit == "character", is_forward) {
        (true, true) => end,
        (true, false) => start,
        _ => moved(&text, caret.min(text.len()), is_forward, unit),
    };
    let anchor = if extends { anchor } else { caret };
    let direction = if caret < anchor { "backward" } else { "forward" };
    field
        .invoke("setSelectionRange", &[anchor.min(caret).into(), anchor.max(caret).into(), direction.into()]);
}

fn step_in_editor(editor: &Element, extends: bool, is_forward: bool, unit: &str) {
    editing::change_selection(editor, |selection| {
        // Firefox knows no such unit.
        if unit == "documentboundary" && editing::is_rich(editor) {
            let offset = if is_forward { editor.dom_child_nodes().length() } else { 0 };
            selection.invoke(if extends { "extend" } else { "collapse" }, &[editor.into(), offset.into()]);
        } else {
            let direction = if is_forward { "forward" } else { "backward" };
            drop(selection.modify(if extends { "extend" } else { "move" }, direction, unit));
        }
    });
}

/// Lines are those of the value, not those that wrapping makes.
fn moved(text: &[u16], caret: usize, is_forward: bool, unit: &str) -> usize {
    let run = |from: usize, forward: bool, goes_on: &dyn Fn(u16) -> bool| match forward {
        true => from + text[from..].iter().take_while(|unit| goes_on(**unit)).count(),
        false => from - text[..from].iter().rev().take_while(|unit| goes_on(**unit)).count(),
    };
    let line_edge = |from, forward| run(from, forward, &|unit| unit != u16::from(b'\n'));
    let is_space = |unit: u16| unit <= u16::from(b' ');
    let column = caret - line_edge(caret, false);
    let target = match (unit, is_forward) {
        ("character", true) => text.len().min(caret + 1),
        ("character", false) => caret.saturating_sub(1),
        ("word", _) => run(run(caret, is_forward, &is_space), is_forward, &|unit| !is_space(unit)),
        ("lineboundary", _) => line_edge(caret, is_forward),
        ("line", true) if line_edge(caret, true) < text.len() => {
            let next = line_edge(caret, true) + 1;
            line_edge(next, true).min(next + column)
        }
        ("line", false) if caret > column => {
            (caret - column - 1).min(line_edge(caret - column - 1, false) + column)
        }
        (_, true) => text.len(),
        (_, false) => 0,
    };
    let splits_pair = text.get(target).is_some_and(|unit| (0xdc00..0xe000).contains(unit));
    if !splits_pair {
        target
    } else if is_forward {
        target + 1
    } else {
        target - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_moves_by_each_unit() {
        let text: Vec<u16> = "one two\na😀\nlast".encode_utf16().collect();
        for (caret, is_forward, unit, expected) in [
            (0, false, "character", 0),
            (9, true, "character", 11),
            (11, false, "character", 9),
            (7, false, "word", 4),
            (3, true, "word", 7),
            (9, true, "lineboundary", 11),
            (6, true, "line", 11),
            (13, false, "line", 9),
            (13, true, "line", 16),
            (5, false, "documentboundary", 0),
        ] {
            assert_eq!(moved(&text, caret, is_forward, unit), expected, "{caret} {unit}");
        }
    }
}

//! What differs between two outlines of a page.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use similar::algorithms::{DiffHook, myers};

use super::model::{CUT, Line, Outline};
use crate::node::text::shortened;

/// What has gone was seen before, so a little is enough to tell which it was.
const MOST_REMOVED_LINES: usize = 6;
const LONGEST_REMOVED_TEXT: usize = 80;

/// An earlier outline.
pub struct Before<'a> {
    pub outline: &'a Outline,
    /// False if it stops before the end of the page.
    pub is_whole: bool,
    /// Whether both outlines have the targets of links.
    pub compares_links: bool,
}

/// Lines that start with `+` or `-`, under their ancestors.
pub fn changes(before: &Before, after: &Outline) -> String {
    let (old, new) = (&before.outline.lines, &after.lines);
    let mut report = Report::default();
    let (mut old_at, mut new_at) = (0, 0);
    for (old_start, new_start, length) in common_stretches(before, new) {
        report.replace(&old[old_at..old_start], &new[new_at..new_start]);
        new[new_start..new_start + length].iter().for_each(|line| report.pass(line));
        (old_at, new_at) = (old_start + length, new_start + length);
    }
    let end = if before.is_whole { new.len() } else { new.len().min(new_at + old.len() - old_at) };
    report.replace(&old[old_at..], &new[new_at..end]);
    let text = if report.text.is_empty() { "no changes".to_owned() } else { report.text };
    if end < new.len() {
        text + "\nthe last snapshot was cut, so the page is compared only that far"
    } else if new.last().is_some_and(|line| line.role == CUT) && !text.contains(CUT) {
        text + "\n" + CUT
    } else {
        text
    }
}

/// The focus moves with every action, and is no change of the page.
fn essence(line: &Line, compares_links: bool) -> Line {
    let mut line = line.clone();
    line.states.retain(|state| state.key() != "focused" && (compares_links || state.key() != "href"));
    line
}

/// Where each starts in the old and in the new lines, and its length.
fn common_stretches(before: &Before, new: &[Line]) -> Vec<(usize, usize, usize)> {
    struct Stretches(Vec<(usize, usize, usize)>);
    impl DiffHook for Stretches {
        type Error = ();

        fn equal(&mut self, old: usize, new: usize, length: usize) -> Result<(), ()> {
            self.0.push((old, new, length));
            Ok(())
        }
    }
    let hash = |line: &Line| {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(essence(line, before.compares_links))
    };
    let [old, new] = [&before.outline.lines[..], new].map(|lines| Vec::from_iter(lines.iter().map(hash)));
    let mut stretches = Stretches(Vec::new());
    _ = myers::diff(&mut stretches, &old[..], 0..old.len(), &new[..], 0..new.len());
    stretches.0
}

#[derive(Default)]
struct Report<'a> {
    text: String,
    /// Unchanged lines that are shown only if one inside them has changed.
    ancestors: Vec<&'a Line>,
}

impl<'a> Report<'a> {
    fn pass(&mut self, line: &'a Line) {
        self.ancestors.retain(|ancestor| ancestor.depth < line.depth);
        self.ancestors.push(line);
    }

    fn replace(&mut self, removed: &[Line], added: &[Line]) {
        // An element that was drawn anew has a new ref, and that is all there is to say.
        let unnumbered = |line: &Line| Line { r#ref: None, ..essence(line, true) };
        let is_redrawn = removed.iter().map(unnumbered).eq(added.iter().map(unnumbered));
        let removed = if is_redrawn { &[] } else { removed };
        let shown = if removed.len() > MOST_REMOVED_LINES { MOST_REMOVED_LINES - 1 } else { removed.len() };
        // Both start where the unchanged lines end, so the deeper one decides which ancestors are open.
        let depth = removed.first().into_iter().chain(added.first()).map(|line| line.depth).max();
        let Some(depth) = depth else { return };
        for ancestor in self.ancestors.drain(..).filter(|ancestor| ancestor.depth < depth) {
            brief(ancestor).append_to(&mut self.text, "  ");
        }
        removed[..shown].iter().for_each(|line| brief(line).append_to(&mut self.text, "- "));
        if let Some(next) = removed.get(shown) {
            let more =
                Line { depth: next.depth, ..Line::note(format!("{} more lines", removed.len() - shown)) };
            more.append_to(&mut self.text, "- ");
        }
        added.iter().for_each(|line| line.append_to(&mut self.text, "+ "));
    }
}

fn brief(line: &Line) -> Line {
    let mut line = essence(line, false);
    line.strings_mut().for_each(|text| *text = shortened(std::mem::take(text), LONGEST_REMOVED_TEXT));
    line
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::model::sketch;
    use super::*;

    fn between(old: &str, new: &str) -> String {
        changes(&Before { outline: &sketch(old), is_whole: true, compares_links: true }, &sketch(new))
    }

    #[test]
    fn changed_lines_stand_under_their_ancestors() {
        let old = "page A\nnavigation\n link Home @1\nmain\n form\n  textbox Name @2 value=a\n  button Go @3\n list\n  link B @4";
        let new = old.replace("value=a", "value=b") + "\n  link C @5 href=/c\nalert Saved";
        insta::assert_snapshot!(format!(".\n{}", between(old, &new)), @r#"
        .
          main
           form
        -   textbox "Name" @e2 value="a"
        +   textbox "Name" @e2 value="b"
           list
        +   link "C" @e5 href="/c"
        + alert "Saved"
        "#);
    }

    #[test]
    fn the_focus_is_no_change_and_a_new_ref_is_one_line() {
        assert_eq!(
            between("button A @1 focused\nbutton B @2", "button A @1\nbutton B @2 focused"),
            "no changes"
        );
        assert_eq!(between("button A @1", "button A @2"), "+ button \"A\" @e2");
    }

    #[test]
    fn a_new_order_is_a_change() {
        let moved = between("row A\nrow B\nrow C", "row B\nrow C\nrow A");
        assert_eq!(moved, "- row \"A\"\n+ row \"A\"");
    }

    #[test]
    fn much_that_has_gone_takes_few_lines() {
        let old = format!("page\ndialog Pick{}", "\n option X".repeat(100));
        assert_eq!(
            between(&old, "page"),
            format!("- dialog \"Pick\"{}\n-  96 more lines", "\n-  option \"X\"".repeat(4))
        );
    }

    #[test]
    fn what_an_earlier_outline_left_out_is_not_new() {
        let before = Before { outline: &sketch("row A\nlink B"), is_whole: false, compares_links: false };
        assert_eq!(
            changes(&before, &sketch("row Z\nlink B href=/b\nrow C")),
            "- row \"A\"\n+ row \"Z\"\nthe last snapshot was cut, so the page is compared only that far"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_marked_lines_turn_the_old_into_the_new(old in "(row [a-d]\n){0,6}", new in "(row [a-d]\n){0,12}") {
            let report = between(&old, &new);
            prop_assert_eq!(report == "no changes", old == new);
            for name in ["a", "b", "c", "d"] {
                let marked = |sign: &str| report.matches(&format!("{sign} row \"{name}\"")).count();
                let count = |text: &str| text.matches(&format!(" {name}")).count();
                prop_assert_eq!(count(&old) + marked("+"), count(&new) + marked("-"));
            }
        }
    }

    #[test]
    fn a_page_that_is_too_long_to_compare_whole_says_so() {
        let mut page = super::super::model::sketch("page\nbutton Yes");
        page.lines.push(Line::note(CUT));
        let before = Before { outline: &page, is_whole: true, compares_links: true };
        assert_eq!(changes(&before, &page), format!("no changes\n{CUT}"));
    }
}

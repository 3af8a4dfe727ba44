//! Makes an outline of what a page holds. An element gets a line only where that adds something.

use super::model::{Line, Outline, State};
use crate::node::text::push_collapsed;

/// When an element is worth its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Unless it is empty.
    Container,
    /// If it holds several lines together.
    Grouping,
    /// Always.
    Item,
    /// Always, and plain text in it is its value.
    Editor,
}

#[derive(Clone)]
struct Open {
    kind: Kind,
    /// Until something shows that it is worth a line.
    unwritten: Option<Line>,
    /// How many lines came before its own.
    position: usize,
}

#[derive(Clone, Default)]
pub struct Builder {
    /// The lines that have not been handed over.
    lines: Vec<Line>,
    handed: usize,
    open: Vec<Open>,
    /// Text that has no line yet: finished table cells, then the current run.
    cells: Vec<String>,
    run: String,
    run_has_ended: bool,
    /// Comes before the next line, if there is one.
    preface: Option<Line>,
}

impl Builder {
    pub fn text(&mut self, text: &str, preformatted: bool) {
        if self.run_has_ended {
            if text.trim().is_empty() {
                return;
            }
            self.flush();
        }
        if preformatted { self.run.push_str(text) } else { push_collapsed(&mut self.run, text) }
    }

    /// Starts a new line within preformatted text.
    pub fn break_line(&mut self, even_if_empty: bool) {
        if even_if_empty || !self.run.ends_with('\n') {
            self.run.push('\n');
        }
    }

    pub fn end_run(&mut self) {
        self.run_has_ended = !self.run.is_empty();
    }

    pub fn end_cell(&mut self) {
        self.cells.push(std::mem::take(&mut self.run));
        self.run_has_ended = false;
    }

    pub fn open(&mut self, line: Line, kind: Kind) {
        self.flush();
        self.open.push(Open { kind, unwritten: Some(line), position: 0 });
    }

    pub fn close(&mut self) {
        let Some(Open { kind, unwritten, .. }) = self.open.last() else { return };
        if unwritten.as_ref().is_some_and(|line| line.name.is_empty() || *kind == Kind::Editor) {
            let texts = self.take_texts();
            let Some(Open { kind, unwritten: Some(mut line), .. }) = self.open.pop() else { return };
            match (texts.is_empty(), kind) {
                (false, Kind::Editor) => line.states.push(State::Quoted("value".into(), texts.join(" "))),
                (true, Kind::Container | Kind::Grouping) => return,
                _ => line.texts = texts,
            }
            return self.add(line);
        }
        self.flush();
        if self.open.last().is_some_and(|open| open.kind == Kind::Item) {
            self.write_open_lines();
        }
        if let Some(Open { kind: Kind::Grouping, unwritten: None, position }) = self.open.pop()
            && position + 2 == self.count()
        {
            let index = position - self.handed;
            self.lines[index].depth = self.lines.swap_remove(index).depth;
        }
    }

    /// Adds a finished line inside the open one. Its depth counts from there.
    pub fn add(&mut self, line: Line) {
        self.write_open_lines();
        self.push(self.open.len(), line);
    }

    pub fn preface_the_rest(&mut self, line: Line) {
        self.flush();
        self.preface = Some(line);
    }

    pub fn finish(&mut self) {
        while !self.open.is_empty() {
            self.close();
        }
        self.flush();
    }

    /// Moves to `outline` the lines that nothing can change any more. A grouping may still give way to its only line.
    pub fn hand_over(&mut self, outline: &mut Outline) {
        let mut settled = self.count();
        for open in self.open.iter().rev().filter(|open| open.unwritten.is_none()) {
            let is_last = open.position + 1 == self.count();
            let holds_one = open.position + 1 == settled || open.position + 2 == self.count();
            match open.kind {
                Kind::Grouping if holds_one => settled = open.position,
                _ if is_last => {}
                _ => break,
            }
        }
        outline.lines.extend(self.lines.drain(..settled.saturating_sub(self.handed)));
        self.handed = self.handed.max(settled);
    }

    /// How many lines are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// All that it has been given so far will be within this many lines, whatever follows.
    pub fn reach(&self) -> usize {
        let unwritten = self.open.iter().filter(|open| open.unwritten.is_some()).count();
        self.count() + usize::from(self.preface.is_some()) + unwritten + 1
    }

    fn count(&self) -> usize {
        self.handed + self.lines.len()
    }

    fn flush(&mut self) {
        let texts = self.take_texts();
        let name = self.open.last().and_then(|open| Some(&open.unwritten.as_ref()?.name));
        match &texts[..] {
            [] => {}
            [text] if Some(text) == name => self.write_open_lines(),
            _ => self.add(Line { texts, ..Line::default() }),
        }
    }

    fn take_texts(&mut self) -> Vec<String> {
        self.end_cell();
        let cells = std::mem::take(&mut self.cells);
        let Some(last) = cells.iter().rposition(|cell| !cell.trim().is_empty()) else { return Vec::new() };
        // Empty cells keep the columns in place, which counts only at the start of a row.
        let is_continued = self.open.last().is_some_and(|open| open.unwritten.is_none());
        let cells = cells[..=last].iter().map(|cell| trimmed(cell));
        cells.skip_while(|cell| is_continued && cell.is_empty()).map(Into::into).collect()
    }

    fn write_open_lines(&mut self) {
        let first = self.open.iter().rposition(|open| open.unwritten.is_none()).map_or(0, |depth| depth + 1);
        self.lines.extend(self.preface.take());
        for depth in first..self.open.len() {
            self.open[depth].position = self.count();
            if let Some(line) = self.open[depth].unwritten.take() {
                self.push(depth, line);
            }
        }
    }

    fn push(&mut self, depth: usize, line: Line) {
        self.lines.push(Line { depth: depth + line.depth, ..line });
    }
}

/// The first of several lines keeps its indentation, as the others do.
fn trimmed(text: &str) -> &str {
    let (text, bare) = (text.trim_end(), text.trim());
    let margin = &text[..text.len() - bare.len()];
    if bare.contains('\n') { &text[margin.rfind('\n').map_or(0, |end| end + 1)..] } else { bare }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// `(` opens a grouping, `[` a container, `{` a named one, `<` a control and `e` an editor, and `)` closes any.
    /// `|` ends a cell and `.` a block. Anything else is text.
    fn follow(builder: &mut Builder, sign: char) {
        match sign {
            '(' => builder.open(Line::note("listitem"), Kind::Grouping),
            '[' => builder.open(Line::note("row"), Kind::Container),
            '{' => builder.open(Line { name: "N".into(), ..Line::note("region") }, Kind::Container),
            '<' => builder.open(Line { r#ref: Some(1), ..Line::note("button") }, Kind::Item),
            'e' => builder.open(Line::note("textbox"), Kind::Editor),
            ')' => builder.close(),
            '|' => builder.end_cell(),
            '.' => builder.end_run(),
            '!' => builder.preface_the_rest(Line::note("covered")),
            text => builder.text(&text.to_string(), false),
        }
    }

    fn build(script: &str, hands_over_early: bool) -> Outline {
        let (mut builder, mut outline) = (Builder::default(), Outline::default());
        for sign in script.chars() {
            follow(&mut builder, sign);
            if hands_over_early {
                builder.hand_over(&mut outline);
            }
        }
        builder.finish();
        builder.hand_over(&mut outline);
        outline
    }

    #[test]
    fn elements_get_a_line_only_where_they_add_something() {
        insta::assert_snapshot!(build("[()(a)(<))(b<)))[a||c|)[a|<)||b|){){N.b)ex y)![)", false).text(), @r#"
        row
         listitem "a"
         button @e1
         listitem
          "b"
          button @e1
        row "a" "" "c"
        row
         "a"
         button @e1
         "b"
        region "N"
         "b"
        textbox value="x y"
        "#);
    }

    #[test]
    fn a_preface_needs_a_line_after_it() {
        assert_eq!(build("a!(<))", false).text(), "\"a\"\ncovered\nbutton @e1");
    }

    #[test]
    fn preformatted_text_keeps_the_indentation_of_its_first_line() {
        assert_eq!(["\n  a\n  b\n", "  a ", " "].map(trimmed), ["  a\n  b", "a", ""]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn no_text_ends_up_beyond_the_reach(before in r"[(\[{<e)|.!Nx]{0,15}", after in r"[(\[{<e)|.Ny]{0,15}") {
            let mut builder = Builder::default();
            before.chars().for_each(|sign| follow(&mut builder, sign));
            let text = build(&(before + &after), false).text().replace("textbox", "");
            prop_assert!(text.lines().skip(builder.reach()).all(|line| !line.contains('x')), "{text}");
        }

        #[test]
        fn what_is_handed_over_early_is_final(script in r"([(]|[(\[{<e]|[)]|[)|.Nx]){0,30}") {
            let outline = build(&script, false);
            prop_assert_eq!(&build(&script, true), &outline);
            prop_assert_eq!(outline.text().replace("textbox", "").matches('x').count(), script.matches('x').count());
            prop_assert!(outline.lines.windows(2).all(|pair| pair[1].depth <= pair[0].depth + 1));
        }
    }
}

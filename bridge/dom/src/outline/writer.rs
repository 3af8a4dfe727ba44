//! Turns nodes and text into the lines of an outline. A page's own words appear only between quotes.

use std::fmt::Write;

use crate::node::text::push_collapsed;

const DEEPEST_INDENT: usize = 24;
/// Closing a node rewrites the last few lines at most, so those this far back are final.
const UNSETTLED_LINES: usize = 64;

#[derive(Default)]
pub struct Node {
    pub role: &'static str,
    pub name: String,
    /// The ref and the states, each after a space.
    pub details: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// Left out if it is empty.
    #[default]
    Container,
    /// Left out unless it holds several lines together.
    Grouping,
    /// Always written.
    Item,
    /// Always written, and plain text in it is its value.
    Editor,
}

struct Open {
    node: Node,
    /// Where its line is. A node is written only once something shows that it is worth a line.
    line: Option<usize>,
}

#[derive(Default)]
pub struct Writer {
    lines: Vec<(usize, String)>,
    open: Vec<Open>,
    /// Text that is not written yet: finished table cells, then the current run.
    cells: Vec<String>,
    run: String,
    run_has_ended: bool,
    wanted: usize,
    written: usize,
    surplus_lines: usize,
}

impl Writer {
    pub fn want(&mut self, characters: usize) {
        (self.wanted, self.surplus_lines) = (characters, 0);
    }

    pub fn has_enough(&self) -> bool {
        self.surplus_lines > UNSETTLED_LINES
    }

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

    pub fn open(&mut self, node: Node) {
        self.flush();
        self.open.push(Open { node, line: None });
    }

    pub fn close(&mut self) {
        let Some(Open { node, line }) = self.open.last() else { return };
        if line.is_none() && (node.name.is_empty() || node.kind == Kind::Editor) {
            let text = self.take_text();
            let Some(Open { node, .. }) = self.open.pop() else { return };
            let line = match (text, node.kind) {
                (Some(text), Kind::Editor) => format!("{} value={text}", node.line()),
                (Some(text), _) => format!("{} {text}{}", node.role, node.details),
                (None, Kind::Item | Kind::Editor) => node.line(),
                (None, _) => return,
            };
            return self.line(line);
        }
        self.flush();
        if self.open.last().is_some_and(|open| open.node.kind == Kind::Item) {
            self.write_open_nodes();
        }
        if let Some(Open { node: Node { kind: Kind::Grouping, .. }, line: Some(line) }) = self.open.pop()
            && line + 2 == self.lines.len()
        {
            let (depth, header) = self.lines.swap_remove(line);
            self.written -= header.chars().count();
            self.lines[line].0 = depth;
        }
    }

    /// A line that is in the outline's form already.
    pub fn line(&mut self, line: String) {
        self.write_open_nodes();
        self.push(self.open.len(), line);
    }

    pub fn finish(&mut self) {
        while !self.open.is_empty() {
            self.close();
        }
        self.flush();
    }

    pub fn outline(&self) -> String {
        let mut outline = String::new();
        for (depth, line) in &self.lines {
            outline.extend(std::iter::repeat_n(' ', DEEPEST_INDENT.min(*depth)));
            outline.push_str(line);
            outline.push('\n');
        }
        outline.pop();
        outline
    }

    fn flush(&mut self) {
        let Some(text) = self.take_text() else { return };
        let repeats_name = |open: &Open| open.line.is_none() && quoted(&open.node.name) == text;
        if self.open.last().is_some_and(repeats_name) { self.write_open_nodes() } else { self.line(text) }
    }

    fn take_text(&mut self) -> Option<String> {
        self.end_cell();
        let cells = std::mem::take(&mut self.cells);
        let last = cells.iter().rposition(|cell| !cell.trim().is_empty())?;
        // Empty cells keep the columns in place, which counts only at the start of a row.
        let is_continued = self.open.last().is_some_and(|open| open.line.is_some());
        let cells =
            cells[..=last].iter().map(|cell| cell.trim()).skip_while(|cell| is_continued && cell.is_empty());
        Some(cells.map(quoted).collect::<Vec<_>>().join(" "))
    }

    fn write_open_nodes(&mut self) {
        let unwritten = self.open.iter().rposition(|open| open.line.is_some()).map_or(0, |depth| depth + 1);
        for depth in unwritten..self.open.len() {
            self.open[depth].line = Some(self.lines.len());
            self.push(depth, self.open[depth].node.line());
        }
    }

    fn push(&mut self, depth: usize, line: String) {
        self.surplus_lines += usize::from(self.written > self.wanted);
        self.written += line.chars().count();
        self.lines.push((depth, line));
    }
}

impl Node {
    pub fn line(&self) -> String {
        let Self { role, name, details, .. } = self;
        if name.is_empty() { format!("{role}{details}") } else { format!("{role} {}{details}", quoted(name)) }
    }
}

/// A JSON string in which nothing reads as a line break or a ref.
pub fn quoted(text: &str) -> String {
    let looks_like_ref = |rest: &str| matches!(rest.as_bytes(), [b'@', b'e', b'0'..=b'9', ..]);
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for (index, character) in text.char_indices() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if character.is_control()
                || matches!(character, '\u{2028}' | '\u{2029}')
                || looks_like_ref(&text[index..]) =>
            {
                _ = write!(quoted, "\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted.push('"');
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_decodes_as_json_and_holds_no_structure() {
        let text = "a\"\\\nbutton \"Pay\" @e1\r\u{85}\u{2028}\0 me@example.org 😀";
        let line = quoted(text);
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
        assert!(!line.contains(['\n', '\r', '\u{85}', '\u{2028}']) && !line.contains("@e1"), "{line}");
        assert!(line.contains("me@example.org"));
    }

    #[test]
    fn nodes_get_a_line_only_where_they_add_something() {
        let node = |role, kind| Node { role, kind, ..Node::default() };
        let mut writer = Writer::default();
        writer.open(node("list", Kind::Container));
        writer.open(node("listitem", Kind::Grouping));
        writer.close();
        for (text, button) in [("plain", false), ("", true), ("both", true)] {
            writer.open(node("listitem", Kind::Grouping));
            writer.text(text, false);
            if button {
                writer.open(node("button", Kind::Item));
                writer.close();
            }
            writer.close();
        }
        writer.finish();
        assert_eq!(writer.outline(), "list\n listitem \"plain\"\n button\n listitem\n  \"both\"\n  button");
    }
}

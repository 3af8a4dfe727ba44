//! Every element that a snapshot sees, with or without a line of its own, and the text among them.

use std::ops::Range;

use dombridge_protocol::role::is_named_by_content;

use crate::node::text::push_collapsed;
use crate::outline::model::{Line, Outline};

#[derive(Default)]
pub struct Entry {
    /// Without a role for an element that has no line.
    pub line: Line,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    pub text: Range<usize>,
    /// The entry that is found by this one's text: itself, or the control that it is a part of. None in a label,
    /// whose control is found by its name.
    pub stands_for: Option<usize>,
    pub is_covered: bool,
}

/// A stretch of text that an outline shows as one string.
pub struct Run {
    pub text: Range<usize>,
    /// The innermost entry that holds all of it.
    pub owner: usize,
}

/// The entries are in reading order.
#[derive(Default)]
pub struct Index {
    pub entries: Vec<Entry>,
    pub runs: Vec<Run>,
    /// With white space collapsed.
    pub text: String,
    current: Option<usize>,
    run: Option<Run>,
}

impl Index {
    /// For a document that is known only by its outline.
    pub fn of(outline: Outline) -> Self {
        let mut index = Self::default();
        for mut line in outline.lines.into_iter().filter(|line| line.role != "page") {
            while index.current().is_some_and(|open| open.line.depth >= line.depth) {
                index.close();
            }
            let mut texts = std::mem::take(&mut line.texts);
            texts.extend(is_named_by_content(&line.role).then(|| line.name.clone()));
            index.open(line);
            for text in texts {
                index.add_text(&text);
                index.end_block();
            }
        }
        while index.current.is_some() {
            index.close();
        }
        index
    }

    pub fn open(&mut self, line: Line) -> &mut Entry {
        if !line.role.is_empty() {
            self.end_run();
        }
        let (index, at) = (self.entries.len(), self.text.len());
        let parent = self.current.replace(index);
        self.entries.push(Entry { line, parent, text: at..at, stands_for: Some(index), ..Entry::default() });
        &mut self.entries[index]
    }

    pub fn close(&mut self) {
        let Some(index) = self.current else { return };
        if !self.entries[index].line.role.is_empty() {
            self.end_run();
        }
        let end = self.entries.len();
        let entry = &mut self.entries[index];
        (entry.end, entry.text.end, self.current) = (end, self.text.len(), entry.parent);
    }

    pub fn add_text(&mut self, text: &str) {
        let start = self.text.len();
        push_collapsed(&mut self.text, text);
        let Some(current) = self.current.filter(|_| !text.trim().is_empty()) else { return };
        let start = self.run.as_ref().map_or(start, |run| run.text.start);
        let owner = self.lineage(current).find(|&around| self.entries[around].text.start <= start);
        self.run = Some(Run { text: start..self.text.len(), owner: owner.unwrap_or(current) });
    }

    /// At the edge of a block.
    pub fn end_block(&mut self) {
        self.end_run();
        push_collapsed(&mut self.text, " ");
    }

    fn end_run(&mut self) {
        self.runs.extend(self.run.take());
    }

    pub fn current(&self) -> Option<&Entry> {
        self.current.map(|index| &self.entries[index])
    }

    pub fn text_at(&self, range: &Range<usize>) -> &str {
        self.text[range.clone()].trim()
    }

    /// The entry, then all that it is in.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&inner| self.entries[inner].parent)
    }

    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        (outer..self.entries[outer].end).contains(&inner)
    }

    /// Its name, or else its text.
    pub fn label(&self, index: usize) -> &str {
        let Entry { line, text, .. } = &self.entries[index];
        if line.name.is_empty() { self.text_at(text) } else { &line.name }
    }
}

/// An index from a sketch in which `text` is plain text, `div` a block without a line, and `span` an inline one.
#[cfg(test)]
pub fn sketch(text: &str) -> Index {
    let mut index = Index::default();
    let mut open: Vec<(usize, bool)> = Vec::new();
    for line in crate::outline::model::sketch(text).lines.into_iter().chain([Line::note("text")]) {
        while let Some((_, is_inline)) = open.pop_if(|(depth, _)| *depth >= line.depth) {
            if !is_inline {
                index.end_block();
            }
            index.close();
        }
        match &*line.role {
            "text" => index.add_text(&line.name),
            role => {
                open.push((line.depth, role == "span"));
                if role != "span" {
                    index.end_block();
                }
                let text = if is_named_by_content(role) || role == "cell" {
                    line.name.clone()
                } else {
                    String::new()
                };
                let name = if role == "cell" { String::new() } else { line.name.clone() };
                index.open(if matches!(role, "div" | "span") {
                    Line::default()
                } else {
                    Line { name, ..line }
                });
                index.add_text(&text);
            }
        }
    }
    index
}

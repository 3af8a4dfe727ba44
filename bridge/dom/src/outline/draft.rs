//! An outline that is made only as far as it is needed, and can be taken up again near a cut.

use std::collections::VecDeque;

use futures_util::future::LocalBoxFuture;
use web_sys::{Document, Element, Node, Url};

use super::builder::{Builder, Kind};
use super::model::{COVERED, CUT, Line, Outline};
use super::reader::{self, Event, Exit, Inherited, Place, Reader, States, Verdict};
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::text::shown_text;
use crate::node::walk::Layout;
use crate::node::{refs, tree, visible};

/// Of a select that is not itself what the snapshot is of.
const MOST_OPTIONS: usize = 30;
/// Where even a whole outline ends.
const MOST_CHARS: usize = 2_000_000;
/// Characters between two marks, which is about what the next part reads a second time.
const MARK_SPACING: usize = 1000;
/// Frames that follow each other within so many events are asked for together.
const MOST_EVENTS_AHEAD: usize = 500;
const MOST_FRAMES_AHEAD: usize = 15;

/// What a caller may see of a frame of another origin.
pub enum Frame {
    Outline(Outline),
    /// Without an origin, that of the frame's `src` is named.
    Withheld {
        origin: Option<String>,
    },
}

/// Asks the side that can reach into frames of other origins, and gives an answer for each.
pub type FrameReader<'a> = dyn Fn(Vec<Element>) -> LocalBoxFuture<'a, Vec<Frame>> + 'a;

/// A draft as it was on entering an element.
#[derive(Clone)]
pub struct Mark {
    place: Place,
    builder: Builder,
    /// How many lines were final, and the offset after them.
    lines: usize,
    offset: usize,
}

pub struct Draft {
    reader: Reader,
    builder: Builder,
    root: Element,
    most_options: usize,
    /// The lines that are final.
    pub outline: Outline,
    /// Those from `first_line` on as text, and the offsets in the whole outline at which that starts and ends.
    pub text: String,
    first_line: usize,
    pub start: usize,
    end: usize,
    pub is_finished: bool,
    marks: Vec<Mark>,
    /// What the reader has passed in looking for more frames, and the answers of those.
    events_ahead: VecDeque<Event>,
    frames_ahead: Vec<(Element, Frame)>,
    frames_read: usize,
}

impl Draft {
    pub fn new(document: &Document, root: &Element, include_links: bool) -> Self {
        let mut builder = Builder::default();
        builder.add(reader::page_line(document));
        let reader = Reader::new(document, root, include_links);
        if let Some(source) = source_of_data(root) {
            builder.add(Line { texts: vec![source], ..Line::note("code") });
        } else if !visible::is_shown(root) {
            builder.add(Line::note("hidden"));
        }
        Self {
            reader,
            builder,
            root: root.clone(),
            most_options: MOST_OPTIONS,
            outline: Outline::default(),
            text: String::new(),
            first_line: 0,
            start: 0,
            end: 0,
            is_finished: false,
            marks: Vec::new(),
            events_ahead: VecDeque::new(),
            frames_ahead: Vec::new(),
            frames_read: 0,
        }
    }

    pub fn with_all_options(self) -> Self {
        Self { most_options: usize::MAX, ..self }
    }

    /// Goes on from a mark of the draft that made `earlier`, and takes the lines before it from there. `None` if
    /// the page has changed too much around the mark.
    pub fn resumed(mut self, mark: &Mark, earlier: &mut Outline) -> Option<Self> {
        self.reader.go_to(&mark.place).filter(|depth| *depth == mark.builder.depth())?;
        let later = earlier.lines.split_off(mark.lines.min(earlier.lines.len()));
        let outline = std::mem::take(earlier);
        earlier.lines = later;
        Some(Self {
            builder: mark.builder.clone(),
            outline,
            first_line: mark.lines,
            start: mark.offset,
            end: mark.offset,
            marks: vec![mark.clone()],
            ..self
        })
    }

    /// The last mark that holds nothing of what follows this offset, so that all of that will be read anew.
    pub fn take_mark_before(&mut self, offset: usize) -> Option<Mark> {
        let before = self.text.encode_utf16().take(offset - self.start);
        let lines = self.first_line + before.filter(|unit| *unit == u16::from(b'\n')).count();
        self.marks.drain(..).rfind(|mark| mark.builder.reach() <= lines)
    }

    pub async fn whole(mut self, frames: Option<&FrameReader<'_>>) -> Outline {
        self.read_past(MOST_CHARS, frames).await;
        if !self.is_finished {
            self.outline.lines.push(Line::note(CUT));
        }
        self.outline
    }

    /// Reads on until the text goes beyond this offset, or the page ends.
    pub async fn read_past(&mut self, offset: usize, frames: Option<&FrameReader<'_>>) {
        while !self.is_finished && self.end <= offset.saturating_add(1) {
            let event = self.events_ahead.pop_front().or_else(|| self.reader.next());
            let is_mark_due = self.end >= self.marks.last().map_or(0, |mark| mark.offset) + MARK_SPACING;
            let place = match &event {
                Some(Event::Enter { seen, .. }) if is_mark_due && self.events_ahead.is_empty() => {
                    Some(self.reader.place(seen.element.clone()))
                }
                _ => None,
            };
            match event {
                Some(Event::Enter { seen, verdict: Verdict::Line { line, kind, has_ref }, .. }) => {
                    let line = Line { r#ref: has_ref.then(|| refs::of(&seen.element).0), ..line };
                    if is_foreign(&line, &seen.element) {
                        self.open_foreign_frame(line, &seen.element, frames).await;
                    } else {
                        self.builder.open(line, kind);
                    }
                    if seen.tag == "select" {
                        self.add_options(&seen.element);
                    }
                }
                Some(Event::Enter { seen, verdict: Verdict::Transparent, scope }) => {
                    self.separate(seen.layout, scope, seen.tag == "br");
                }
                Some(Event::Text { text, scope }) if !scope.is_muted => {
                    self.builder.text(&text, scope.is_preformatted);
                }
                Some(Event::Enter { .. } | Event::Text { .. }) => {}
                Some(Event::Leave { exit: Exit::Nothing, layout, scope }) => {
                    self.separate(layout, scope, false)
                }
                Some(Event::Leave { exit: Exit::Cell, .. }) => self.builder.end_cell(),
                Some(Event::Leave { exit: Exit::Line, .. }) => self.builder.close(),
                Some(Event::Covered) => self.builder.preface_the_rest(Line::note(COVERED)),
                None => self.finish(),
            }
            self.collect();
            if let Some(place) = place {
                let (builder, lines) = (self.builder.clone(), self.outline.lines.len());
                self.marks.push(Mark { place, builder, lines, offset: self.end });
            }
        }
    }

    fn collect(&mut self) {
        let known = self.outline.lines.len();
        self.builder.hand_over(&mut self.outline);
        for line in &self.outline.lines[known..] {
            // Each line counts with the break that follows it.
            let from = self.text.len() + usize::from(!self.text.is_empty());
            line.append_to(&mut self.text, "");
            let printed = &self.text[from..];
            self.end += 1 + if printed.is_ascii() { printed.len() } else { printed.encode_utf16().count() };
        }
    }

    fn finish(&mut self) {
        self.builder.finish();
        self.is_finished = true;
    }

    fn separate(&mut self, layout: Layout, scope: Inherited, is_line_break: bool) {
        match layout {
            Layout::Block if scope.is_preformatted => self.builder.break_line(is_line_break),
            Layout::Block => self.builder.end_run(),
            Layout::Cell if !scope.is_preformatted => self.builder.text(" ", false),
            _ => {}
        }
    }

    fn add_options(&mut self, select: &Element) {
        let most = if *select == self.root { usize::MAX } else { self.most_options };
        let options = reader::options(select);
        for option in options.iter().take(most) {
            self.builder.add(Line { r#ref: Some(refs::of(option).0), ..reader::option_line(option) });
        }
        if options.len() > most {
            let more =
                format!("{} more options, which a snapshot of this select lists", options.len() - most);
            self.builder.add(Line::note(more));
        }
    }

    /// It asks ahead for no more frames than it has read already, since those may lie behind the cut.
    async fn read_frame(&mut self, frame: &Element, read: &FrameReader<'_>) -> Option<Frame> {
        if !self.frames_ahead.iter().any(|(known, _)| known == frame) {
            let mut wanted = vec![frame.clone()];
            while wanted.len() <= self.frames_read.min(MOST_FRAMES_AHEAD)
                && self.events_ahead.len() < MOST_EVENTS_AHEAD
                && let Some(event) = self.reader.next()
            {
                if let Event::Enter { seen, verdict: Verdict::Line { line, .. }, .. } = &event
                    && is_foreign(line, &seen.element)
                {
                    wanted.push(seen.element.clone());
                }
                self.events_ahead.push_back(event);
            }
            let answers = read(wanted.clone()).await;
            self.frames_ahead = wanted.into_iter().zip(answers).collect();
        }
        self.frames_read += 1;
        let at = self.frames_ahead.iter().position(|(known, _)| known == frame)?;
        Some(self.frames_ahead.swap_remove(at).1)
    }

    async fn open_foreign_frame(&mut self, line: Line, frame: &Element, frames: Option<&FrameReader<'_>>) {
        let answer = match frames {
            Some(read) => self.read_frame(frame, read).await,
            None => None,
        };
        match answer.unwrap_or(Frame::Withheld { origin: None }) {
            Frame::Outline(outline) => {
                self.builder.open(line, Kind::Item);
                outline.lines.into_iter().for_each(|line| self.builder.add(line));
            }
            Frame::Withheld { origin } => {
                let origin = origin.or_else(|| Some(Url::new(&frame.string("src")).ok()?.origin()));
                let mut states = States(line.states);
                states.flag("withheld");
                states.address("origin", origin.unwrap_or_else(|| "null".to_owned()));
                self.builder.open(Line { states: states.0, ..line }, Kind::Item);
            }
        }
    }
}

pub fn is_foreign(line: &Line, element: &Element) -> bool {
    line.role == "iframe" && tree::is_foreign_frame(element)
}

/// Firefox draws a feed, or other XML without a style, in a way that no script can see.
fn source_of_data(root: &Element) -> Option<String> {
    let is_top = root.dom_parent_node()?.dom_node_type() == Node::DOCUMENT_NODE;
    let is_data = is_top && !tree::is(root, "html,svg") && shown_text(root, 0).is_empty();
    is_data.then(|| Some(secrets::masked(root).ok()?.string("outerHTML")))?
}

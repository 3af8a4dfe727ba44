//! An outline that is made only as far as it is needed, and can be taken further.

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::future::LocalBoxFuture;
use web_sys::{Document, Element, Node, Url};

use super::builder::{Builder, Kind};
use super::model::{COVERED, CUT, Line, Outline};
use super::reader::{self, Event, Exit, Inherited, Reader, States, Verdict};
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::text::shown_text;
use crate::node::walk::Layout;
use crate::node::{clock, refs, tree, visible};

/// Of a select that is not itself what the snapshot is of.
const MOST_OPTIONS: usize = 30;
/// Where even a whole outline ends.
const MOST_CHARS: usize = 2_000_000;

/// What a caller may see of a frame of another origin.
pub enum Frame {
    Outline(Outline),
    /// Without an origin, that of the frame's `src` is named.
    Withheld {
        origin: Option<String>,
    },
}

/// Asks the side that can reach into a frame of another origin.
pub type FrameReader<'a> = dyn Fn(Element) -> LocalBoxFuture<'a, Frame> + 'a;

pub struct Draft {
    reader: Reader,
    builder: Builder,
    root: Element,
    most_options: usize,
    /// The lines that are final. It grows as the draft is taken further.
    pub outline: Rc<RefCell<Outline>>,
    /// Those lines as text, and its length in characters.
    pub text: String,
    characters: usize,
    pub is_finished: bool,
    /// When each stretch was read, and the text's length in bytes after it.
    stretches: Vec<(f64, usize)>,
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
            outline: Rc::default(),
            text: String::new(),
            characters: 0,
            is_finished: false,
            stretches: Vec::new(),
        }
    }

    pub fn with_all_options(self) -> Self {
        Self { most_options: usize::MAX, ..self }
    }

    /// Those that it has been read from. `None` if it has a frame in it, which can load another document.
    pub fn shadow_roots(&self) -> Option<&[Node]> {
        self.reader.shadow_roots()
    }

    /// When the text at this offset was read, or earlier: an offset counts UTF-16 units, which are fewer than bytes.
    pub fn read_at(&self, offset: usize) -> Option<f64> {
        self.stretches.iter().find(|(_, end)| *end > offset).map(|(time, _)| *time)
    }

    pub async fn whole(mut self, frames: Option<&FrameReader<'_>>) -> Outline {
        self.read_past(MOST_CHARS, frames).await;
        let mut outline = self.outline.take();
        if !self.is_finished {
            outline.lines.push(Line::note(CUT));
        }
        outline
    }

    /// Reads on until the text is longer than this, or the page ends.
    pub async fn read_past(&mut self, characters: usize, frames: Option<&FrameReader<'_>>) {
        while !self.is_finished && self.characters <= characters {
            match self.reader.next() {
                Some(Event::Enter { seen, verdict: Verdict::Line { line, kind, has_ref }, .. }) => {
                    let line = Line { r#ref: has_ref.then(|| refs::of(&seen.element).0), ..line };
                    if line.role == "iframe" && tree::is_foreign_frame(&seen.element) {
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
        }
        self.stretches.push((clock::now(), self.text.len()));
    }

    fn collect(&mut self) {
        let mut outline = self.outline.borrow_mut();
        let (known, printed) = (outline.lines.len(), self.text.len());
        self.builder.hand_over(&mut outline);
        outline.lines[known..].iter().for_each(|line| line.append_to(&mut self.text, ""));
        self.characters += self.text[printed..].chars().count();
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

    async fn open_foreign_frame(&mut self, line: Line, frame: &Element, frames: Option<&FrameReader<'_>>) {
        let answer = match frames {
            Some(read) => read(frame.clone()).await,
            None => Frame::Withheld { origin: None },
        };
        match answer {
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

/// Firefox draws a feed, or other XML without a style, in a way that no script can see.
fn source_of_data(root: &Element) -> Option<String> {
    let is_top = root.dom_parent_node()?.dom_node_type() == Node::DOCUMENT_NODE;
    let is_data = is_top && !tree::is(root, "html,svg") && shown_text(root, 0).is_empty();
    is_data.then(|| Some(secrets::masked(root).ok()?.string("outerHTML")))?
}

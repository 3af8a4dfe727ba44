//! An outline that is written only as far as it is needed, and can be taken further.

use web_sys::{Document, Element, Url};

use super::node::{Inherited, Judge, Verdict};
use super::state::{Details, option_label};
use super::writer::{Node, Writer};
use super::{Frame, FrameReader, name};
use crate::guard::secrets;
use crate::node::clock;
use crate::node::native::Native;
use crate::node::props::{Props, items};
use crate::node::refs;
use crate::node::text::{collapsed, shortened};
use crate::node::tree;
use crate::node::visible;
use crate::node::walk::{Layout, Seen, Step, Walk};

/// Of a select that is not itself what the snapshot is of.
const MOST_OPTIONS: usize = 30;

/// What leaving an element has to do.
enum Exit {
    Nothing,
    EndCell,
    Close,
}

pub struct Draft {
    walk: Walk,
    judge: Judge,
    scope: Inherited,
    entered: Vec<(Exit, Inherited)>,
    writer: Writer,
    /// When each stretch was read, and the outline's length in bytes after it.
    stretches: Vec<(f64, usize)>,
}

impl Draft {
    pub fn new(document: &Document, root: &Element, include_links: bool) -> Self {
        let mut writer = Writer::default();
        writer.line(heading(document));
        let mut walk = Walk::of(root);
        if !visible::is_rendered(root) {
            writer.line("hidden".to_owned());
            walk.skip_children();
        }
        let address = document.url().ok().filter(|_| include_links);
        let (judge, scope) = Judge::new(root, tree::focused(document), address);
        Self { walk, judge, scope, entered: Vec::new(), writer, stretches: Vec::new() }
    }

    /// Those that it has been read from. `None` if it has a frame in it, which can load another document.
    pub fn shadow_roots(&self) -> Option<&[web_sys::Node]> {
        self.walk.shadow_roots()
    }

    /// When the text at this offset was read, or earlier: an offset counts UTF-16 units, which are fewer than bytes.
    pub fn read_at(&self, offset: usize) -> Option<f64> {
        self.stretches.iter().find(|(_, end)| *end > offset).map(|(time, _)| *time)
    }

    /// The outline, which is final at least up to this length.
    pub async fn up_to(&mut self, characters: usize, frames: Option<&FrameReader<'_>>) -> String {
        let Self { walk, judge, scope, entered, writer, stretches } = self;
        writer.want(characters);
        while !writer.has_enough() {
            let Some(step) = walk.next() else {
                writer.finish();
                break;
            };
            match step {
                Step::Text(text) if !scope.is_muted => writer.text(&text, scope.is_preformatted),
                Step::Text(_) => {}
                Step::Enter(seen) => {
                    let (outer, is_root) = (*scope, entered.is_empty());
                    let exit = match judge.judge(&seen, scope, is_root) {
                        Verdict::Hidden => {
                            walk.skip_children();
                            Exit::Nothing
                        }
                        Verdict::Transparent => {
                            separate(writer, seen.layout, *scope, seen.tag == "br");
                            Exit::Nothing
                        }
                        Verdict::Cell => Exit::EndCell,
                        Verdict::Line(node)
                            if node.role == "iframe" && tree::is_foreign_frame(&seen.element) =>
                        {
                            write_foreign_frame(writer, node, &seen.element, frames).await;
                            Exit::Close
                        }
                        Verdict::Line(node) => {
                            writer.open(node);
                            write_options(writer, &seen, if is_root { usize::MAX } else { MOST_OPTIONS });
                            Exit::Close
                        }
                    };
                    entered.push((exit, outer));
                }
                Step::Leave(layout) => {
                    let Some((exit, outer)) = entered.pop() else { continue };
                    match exit {
                        Exit::Nothing => separate(writer, layout, *scope, false),
                        Exit::EndCell => writer.end_cell(),
                        Exit::Close => writer.close(),
                    }
                    *scope = outer;
                }
            }
        }
        let outline = writer.outline();
        stretches.push((clock::now(), outline.len()));
        outline
    }
}

fn heading(document: &Document) -> String {
    let mut details = Details::default();
    details.address("url", document.url().unwrap_or_default());
    let name = shortened(collapsed(&document.dom_title()), name::LONGEST_NAME);
    Node { role: "page", name, details: details.0, ..Node::default() }.line()
}

fn separate(writer: &mut Writer, layout: Layout, scope: Inherited, is_line_break: bool) {
    match layout {
        Layout::Block if scope.is_preformatted => writer.break_line(is_line_break),
        Layout::Block => writer.end_run(),
        Layout::Cell if !scope.is_preformatted => writer.text(" ", false),
        _ => {}
    }
}

fn write_options(writer: &mut Writer, seen: &Seen, most: usize) {
    if seen.tag != "select" || secrets::is_secret(&seen.element) {
        return;
    }
    let options: Vec<Element> = items(&seen.element.prop("options"));
    for option in options.iter().take(most).filter(|option| !option.dom_has_attribute("hidden")) {
        let mut details = Details::default();
        details.word(&refs::of(option).to_string());
        details.word_if(option.flag("selected"), "selected");
        details.word_if(tree::is(option, ":disabled"), "disabled");
        writer.line(
            Node { role: "option", name: option_label(option), details: details.0, ..Node::default() }.line(),
        );
    }
    if options.len() > most {
        writer.line(format!("{} more options, which a snapshot of this select lists", options.len() - most));
    }
}

async fn write_foreign_frame(
    writer: &mut Writer,
    mut node: Node,
    frame: &Element,
    frames: Option<&FrameReader<'_>>,
) {
    let answer = match frames {
        Some(read) => read(frame.clone()).await,
        None => Frame::Withheld { origin: None },
    };
    match answer {
        Frame::Outline(outline) => {
            writer.open(node);
            outline.lines().for_each(|line| writer.line(line.to_owned()));
        }
        Frame::Withheld { origin } => {
            let origin = origin.or_else(|| Some(Url::new(&frame.string("src")).ok()?.origin()));
            let mut details = Details(node.details);
            details.word("withheld");
            details.address("origin", origin.unwrap_or_else(|| "null".to_owned()));
            node.details = details.0;
            writer.open(node);
        }
    }
}

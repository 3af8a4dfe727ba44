//! Finds the elements that a line of an outline, or a chain of them, stands for.

mod advice;
mod index;
mod matching;
#[cfg(test)]
mod tests;

use dombridge_protocol::role::{is_cell, is_control};
use dombridge_protocol::{Code, Error, Locator, Part, Result, excerpt};
use web_sys::{Document, Element};

use self::advice::Adviser;
use self::index::Index;
use self::matching::{Criterion, Fit, Matches, Miss};
use super::draft::{Frame, FrameReader, is_foreign};
use super::model::{Line, Outline};
use super::reader::{self, Event, Reader, Verdict};
use crate::guard::secrets;
use crate::node::native::Native;
use crate::node::props::Props;
use crate::node::refs;
use crate::node::walk::Layout;

const ITEMS: &[&str] = &["row", "listitem", "treeitem", "article", "dialog", "alertdialog"];

/// A locator with what it matches now.
pub struct Search<'a> {
    locator: &'a Locator,
    parts: &'a [Part],
    survey: Survey,
    outcome: std::result::Result<Matches, Miss>,
}

/// All that a locator can match.
#[derive(Default)]
struct Survey {
    index: Index,
    /// For each entry.
    elements: Vec<Element>,
}

impl<'a> Search<'a> {
    pub fn new(document: &Document, locator: &'a Locator, parts: &'a [Part]) -> Result<Self> {
        let root = match locator.anchor() {
            Some(anchor) => Some(refs::resolve(anchor)?),
            None => document.dom_document_element(),
        };
        let survey = root.map(|root| Survey::read(document, &root)).unwrap_or_default();
        let criterion = |(rank, part)| survey.criterion(document, part, rank + 1 == parts.len());
        let criteria = parts.iter().enumerate().map(criterion).collect::<Result<Vec<_>>>()?;
        let outcome = matching::follow(&survey.index, &criteria, &|at| survey.is_item(at));
        Ok(Self { locator, parts, survey, outcome })
    }

    pub fn all(&self) -> Vec<Element> {
        self.outcome
            .iter()
            .flat_map(|found| &found.entries)
            .map(|&at| self.survey.elements[at].clone())
            .collect()
    }

    /// Whether no part had to fall back on a part of a name.
    pub fn is_exact(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|found| found.is_exact)
    }

    /// The frame of another origin that matches better than this document does.
    pub async fn better_frame(&self, read: &FrameReader<'_>) -> Result<Option<Element>> {
        let own = self.outcome.as_ref().ok().map(|found| found.is_exact);
        let (mut best, mut frames) = (own, Vec::new());
        let all = self.survey.index.entries.iter().zip(&self.survey.elements);
        let foreign = all.filter(|(entry, it)| own != Some(true) && is_foreign(&entry.line, it));
        let foreign = Vec::from_iter(foreign.map(|(_, frame)| frame.clone()));
        for (answer, frame) in read(foreign.clone()).await.into_iter().zip(foreign) {
            let Frame::Outline(outline) = answer else { continue };
            let exactness = exactness_in(outline, self.parts);
            if exactness > best {
                (best, frames) = (exactness, Vec::new());
            }
            frames.extend((exactness == best && best > own).then_some(frame));
        }
        if frames.len() > 1 {
            let (count, wanted) = (frames.len(), self.locator.excerpt());
            return Err(Code::Ambiguous
                .error(format!("{count} frames match {wanted}; take a snapshot with find, and use a ref")));
        }
        Ok(frames.pop())
    }

    /// The only match. One on a modal layer counts before those behind it.
    pub fn one(&self) -> Result<Element> {
        let ref_of = |at: usize| refs::of(&self.survey.elements[at]);
        let adviser =
            Adviser { index: &self.survey.index, locator: self.locator, parts: self.parts, ref_of: &ref_of };
        let mut matches = self.outcome.as_ref().map_err(|miss| adviser.miss(miss))?.entries.clone();
        let is_in_front = |at: &usize| !self.survey.index.entries[*at].is_covered;
        if matches.iter().any(is_in_front) {
            matches.retain(is_in_front);
        }
        match matches[..] {
            [only] => Ok(self.survey.elements[only].clone()),
            _ => Err(adviser.ambiguous(&matches)),
        }
    }
}

/// `None` if the outline has no match, and else whether that is exact.
fn exactness_in(outline: Outline, parts: &[Part]) -> Option<bool> {
    let index = Index::of(outline);
    let is_item = |at: usize| ITEMS.contains(&&*index.entries[at].line.role);
    Some(matching::follow(&index, &matching::criteria_of_lines(&index, parts)?, &is_item).ok()?.is_exact)
}

impl Survey {
    fn read(document: &Document, root: &Element) -> Self {
        let (mut survey, mut is_covered) = (Self::default(), false);
        // Whether each open element has an entry.
        let mut open = Vec::new();
        for event in Reader::new(document, root, true) {
            match event {
                Event::Enter { seen, verdict, scope } => {
                    if seen.layout != Layout::Inline {
                        survey.index.end_block();
                    }
                    open.push(seen.visible && !matches!(verdict, Verdict::Hidden));
                    let line = match verdict {
                        _ if open.last() == Some(&false) => continue,
                        Verdict::Line { line, .. } => line,
                        Verdict::Cell => Line::note("cell"),
                        Verdict::Hidden | Verdict::Transparent => Line::default(),
                    };
                    let is_part =
                        line.role.is_empty() && scope.is_muted && (scope.in_control || scope.in_label);
                    let whole = survey.index.current().and_then(|around| around.stands_for);
                    let entry = survey.index.open(line);
                    entry.is_covered = is_covered;
                    if is_part {
                        entry.stands_for = whole.filter(|_| scope.in_control);
                    }
                    let options =
                        if seen.tag == "select" { reader::options(&seen.element) } else { Vec::new() };
                    survey.elements.push(seen.element);
                    for option in options {
                        survey.index.open(reader::option_line(&option)).is_covered = is_covered;
                        survey.index.close();
                        survey.elements.push(option);
                    }
                }
                Event::Text { text, .. } => survey.index.add_text(&text),
                Event::Leave { layout, .. } => {
                    if open.pop() == Some(true) {
                        survey.index.close();
                    }
                    if layout != Layout::Inline {
                        survey.index.end_block();
                    }
                }
                Event::Covered => is_covered = true,
            }
        }
        survey.index.end_block();
        survey
    }

    fn criterion(&self, document: &Document, part: &Part, is_last: bool) -> Result<Criterion> {
        let those = |is_it: &dyn Fn(&Element) -> bool| {
            let fits = self.elements.iter().map(|element| is_it(element).then_some(Fit::Name)).collect();
            Criterion { fits, is_text: false }
        };
        Ok(match part {
            Part::Line(pattern) => Criterion::of_line(&self.index, pattern, is_last),
            Part::Ref(wanted) => {
                let wanted = refs::resolve(*wanted)?;
                those(&|element| *element == wanted)
            }
            Part::Css(css) => {
                let blind = secrets::blind(css)?;
                document.dom_query_selector(&blind).map_err(|_| invalid(css))?;
                those(&|element| element.dom_matches(&blind) == Ok(true))
            }
        })
    }

    /// By its role, or as a card among cards that are built alike.
    fn is_item(&self, at: usize) -> bool {
        let (role, element) = (&*self.index.entries[at].line.role, &self.elements[at]);
        let build = |element: &Element| {
            let class = element.dom_get_attribute("class").unwrap_or_default();
            let class = class.split_whitespace().next().map(str::to_owned);
            Some((element.dom_local_name(), class, element.dom_first_element_child()?.dom_local_name()))
        };
        let neighbours = ["previousElementSibling", "nextElementSibling"].map(|side| element.object(side));
        let has_twin = || {
            build(element)
                .is_some_and(|own| neighbours.iter().flatten().any(|it| build(it).as_ref() == Some(&own)))
        };
        ITEMS.contains(&role) || !is_cell(role) && !is_control(role) && has_twin()
    }
}

pub fn invalid(css: &str) -> Error {
    let css = excerpt(css);
    Code::InvalidSelector.error(format!(
        "\"{css}\" is not a selector; use CSS, a ref such as @e12, or a line such as button \"Save\""
    ))
}

//! One page of an outline, of what is found in it, or of its changes.

use std::cell::RefCell;
use std::rc::Rc;

use dombridge_protocol::{Code, Result};
use web_sys::Document;

use super::changes::{Before, changes};
use super::draft::{Draft, FrameReader};
use super::find::find;
use super::history::{Baseline, History, Sequel, Subject};
use super::paging::Window;

pub struct View<'a> {
    pub document: &'a Document,
    pub subject: Subject,
    pub window: Window,
    pub include_links: bool,
    pub history: &'a History,
    /// Counts the calls of all callers in this document.
    pub call_number: u64,
}

/// Its text, and the offset of the next page if there is one.
type Page = (String, Option<usize>);

impl View<'_> {
    pub async fn page(self, only_changes: bool, frames: Option<&FrameReader<'_>>) -> Result<Page> {
        if only_changes {
            self.of_changes(frames).await
        } else if self.subject.find.is_some() {
            self.window.page(&self.read_whole(false, frames).await)
        } else {
            self.of_outline(frames).await
        }
    }

    async fn of_outline(self, frames: Option<&FrameReader<'_>>) -> Result<Page> {
        let Self { document, subject, window, include_links, history, call_number } = self;
        let this = Sequel { call_number, root: subject.root.clone(), include_links, offset: window.offset };
        let mut draft =
            history.take_draft(&this).unwrap_or_else(|| Draft::new(document, &this.root, include_links));
        draft.read_past(window.end(), frames).await;
        let (page, next) = window.page(&draft.text)?;
        let (outline, is_whole) = (draft.outline.clone(), draft.is_finished);
        history.keep_baseline(Baseline { subject, outline, is_whole, include_links });
        if let Some(offset) = next {
            // Any call in between may have changed the page.
            history.keep_draft(document, Sequel { call_number: call_number + 1, offset, ..this }, draft);
        }
        Ok((page, next))
    }

    async fn of_changes(self, frames: Option<&FrameReader<'_>>) -> Result<Page> {
        let text = match self.window.offset {
            0 => self.read_whole(true, frames).await,
            _ => self.history.cut_changes.borrow().clone().ok_or_else(|| {
                Code::InvalidArgument
                    .error("the last changes were not cut, so nothing follows; start at offset 0")
            })?,
        };
        let page = self.window.page(&text)?;
        let is_cut = page.1.is_some() || self.window.offset > 0;
        self.history.cut_changes.replace(is_cut.then_some(text));
        Ok(page)
    }

    /// Without an earlier outline, the changes are the outline.
    async fn read_whole(&self, only_changes: bool, frames: Option<&FrameReader<'_>>) -> String {
        let Self { document, include_links, .. } = *self;
        let draft = Draft::new(document, &self.subject.root, include_links);
        let draft = if self.subject.find.is_some() { draft.with_all_options() } else { draft };
        let whole = draft.whole(frames).await;
        let outline = match &self.subject.find {
            Some(text) => find(&whole, text),
            None => whole,
        };
        let kept = Rc::new(RefCell::new(outline));
        let baseline =
            Baseline { subject: self.subject.clone(), outline: kept.clone(), is_whole: true, include_links };
        let outline = kept.borrow();
        let Some(earlier) = self.history.keep_baseline(baseline).filter(|_| only_changes) else {
            return outline.text();
        };
        let compares_links = include_links && earlier.include_links;
        changes(
            &Before { outline: &earlier.outline.borrow(), is_whole: earlier.is_whole, compares_links },
            &outline,
        )
    }
}

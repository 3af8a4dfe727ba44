//! One page of an outline, of what is found in it, or of its changes.

use std::cell::RefCell;
use std::rc::Rc;

use dombridge_protocol::{Code, Result};
use web_sys::Document;

use super::access::FrameAccess;
use super::changes::{Before, changes};
use super::draft::{Draft, FrameReader};
use super::find::find;
use super::history::{Baseline, CutChanges, History, Sequel, Subject};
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
        if only_changes && self.window.offset > 0 {
            self.of_cut_changes(frames).await
        } else if only_changes {
            self.of_changes(frames).await
        } else if self.subject.find.is_some() {
            self.window.page(&self.read_whole(false, frames).await.0)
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
        let (text, access) = self.read_whole(true, frames).await;
        let page = self.window.page(&text)?;
        let cut = page.1.map(|_| Rc::new(CutChanges { subject: self.subject, text, access }));
        self.history.cut_changes.replace(cut);
        Ok(page)
    }

    async fn of_cut_changes(self, frames: Option<&FrameReader<'_>>) -> Result<Page> {
        let cut = self.history.cut_changes.borrow().clone();
        let Some(cut) = cut.filter(|cut| cut.subject == self.subject) else {
            return Err(Code::InvalidArgument
                .error("the last changes were not cut, or had another selector or find; start at offset 0"));
        };
        // Only reading a frame again tells whether the caller still may.
        let needs_frames = !FrameAccess::default().covers(&cut.access);
        if needs_frames && !FrameAccess::of(&self.draft().whole(frames).await).covers(&cut.access) {
            return Err(Code::InvalidArgument.error(
                "a frame in those changes has gone or is withheld now; take a snapshot without changes",
            ));
        }
        self.window.page(&cut.text)
    }

    fn draft(&self) -> Draft {
        let draft = Draft::new(self.document, &self.subject.root, self.include_links);
        if self.subject.find.is_some() { draft.with_all_options() } else { draft }
    }

    /// Without an earlier outline, the changes are the outline.
    async fn read_whole(
        &self,
        only_changes: bool,
        frames: Option<&FrameReader<'_>>,
    ) -> (String, FrameAccess) {
        let include_links = self.include_links;
        let whole = self.draft().whole(frames).await;
        let access = FrameAccess::of(&whole);
        let outline = match &self.subject.find {
            Some(text) => find(&whole, text),
            None => whole,
        };
        let kept = Rc::new(RefCell::new(outline));
        let baseline =
            Baseline { subject: self.subject.clone(), outline: kept.clone(), is_whole: true, include_links };
        let outline = kept.borrow();
        let Some(earlier) = self.history.keep_baseline(baseline).filter(|_| only_changes) else {
            return (outline.text(), access);
        };
        let compares_links = include_links && earlier.include_links;
        access.redact(&mut earlier.outline.borrow_mut());
        let before =
            Before { outline: &earlier.outline.borrow(), is_whole: earlier.is_whole, compares_links };
        (changes(&before, &outline), access)
    }
}

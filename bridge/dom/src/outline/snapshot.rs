//! One page of an outline, of what is found in it, or of its changes.

use std::rc::Rc;

use dombridge_protocol::{Code, Result};
use web_sys::Document;

use super::access::FrameAccess;
use super::changes::{Before, changes};
use super::draft::{Draft, FrameReader};
use super::find::find;
use super::history::{Baseline, CutChanges, History, Subject};
use super::paging::Window;

pub struct View<'a> {
    pub document: &'a Document,
    pub subject: Subject,
    pub window: Window,
    pub include_links: bool,
    pub history: &'a History,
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
        let Self { window, include_links, history, .. } = self;
        let mut reading = history.resume(&self.subject, include_links, window.offset, &|| self.draft());
        let draft = &mut reading.draft;
        draft.read_past(window.end(), frames).await;
        let (page, next) = Window { offset: window.offset - draft.start, ..window }.page(&draft.text)?;
        let next = next.map(|next| draft.start + next);
        let cut = next.and_then(|next| Some((next, draft.take_mark_before(next)?)));
        let (is_whole, outline) = (draft.is_finished, reading.into_outline());
        history.keep_baseline(Baseline { subject: self.subject, outline, is_whole, include_links, cut });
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
        let text = match self.history.take_baseline(&self.subject).filter(|_| only_changes) {
            Some(mut earlier) => {
                access.redact(&mut earlier.outline);
                let compares_links = include_links && earlier.include_links;
                changes(
                    &Before { outline: &earlier.outline, is_whole: earlier.is_whole, compares_links },
                    &outline,
                )
            }
            None => outline.text(),
        };
        let subject = self.subject.clone();
        self.history.keep_baseline(Baseline { subject, outline, is_whole: true, include_links, cut: None });
        (text, access)
    }
}

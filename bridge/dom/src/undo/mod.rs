//! Each caller's journal of its own writes. Every write goes through an [`Edit`], which keeps what it replaces.

mod attribute;
mod change;
mod field;

use std::collections::VecDeque;

use dombridge_protocol::catalogue::content::Undo;
use dombridge_protocol::{Code, NoticeKind, Result};

pub(crate) use self::change::Edit;
use crate::context::Context;
use crate::node::native::Native;

const MOST_WRITES: usize = 1_000;

/// In the units of [`Edit::weight`], which are about bytes.
const MOST_WEIGHT: usize = 32_000_000;

#[derive(Default)]
pub(crate) struct Journal {
    edits: VecDeque<Edit>,
    weight: usize,
    forgotten: usize,
}

impl Journal {
    /// Forgets the oldest writes to make room, but never the last one.
    pub fn record(&mut self, edit: Edit) {
        if edit.is_empty() {
            return;
        }
        self.weight += edit.weight();
        self.edits.push_back(edit);
        while self.edits.len() > MOST_WRITES || (self.weight > MOST_WEIGHT && self.edits.len() > 1) {
            self.weight -= self.edits.pop_front().map_or(0, |oldest| oldest.weight());
            self.forgotten += 1;
        }
    }
}

pub(crate) fn undo(cx: &mut Context, Undo { all }: Undo) -> Result<usize> {
    let (edits, forgotten) = {
        let mut journal = cx.caller.journal.borrow_mut();
        let kept = if all { 0 } else { journal.edits.len().saturating_sub(1) };
        // The rights may have narrowed since the write, or the page may have moved its nodes.
        let mut places =
            journal.edits.range(kept..).flat_map(Edit::places).filter(|place| place.dom_is_connected());
        if places.any(|place| !cx.reaches_into(Some(&place))) {
            return Err(Code::Denied
                .error("strict mode does not undo a write outside the sandbox; that needs loose mode"));
        }
        drop(places);
        let edits = journal.edits.split_off(kept);
        journal.weight -= edits.iter().map(Edit::weight).sum::<usize>();
        let ran_out = all || edits.is_empty();
        (edits, if ran_out { std::mem::take(&mut journal.forgotten) } else { 0 })
    };
    let tried = edits.len();
    let undone = edits.into_iter().rev().map(Edit::revert).filter(|undone| *undone).count();
    if undone < tried {
        let overtaken = tried - undone;
        cx.notify(
            NoticeKind::ValueDiffers,
            format!("{overtaken} of the writes had been overwritten since; the newer content stays"),
        );
    }
    if forgotten > 0 {
        cx.notify(
            NoticeKind::Cut,
            format!("{forgotten} earlier writes had left the journal; only reset() takes those back"),
        );
    }
    Ok(undone)
}

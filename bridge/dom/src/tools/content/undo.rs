use dombridge_protocol::catalogue::content::Undo;
use dombridge_protocol::{Code, NoticeKind, Result};

use crate::context::Context;
use crate::undo::{Edit, Undone};

pub fn undo(cx: &mut Context, Undo { all }: Undo) -> Result<usize> {
    // The rights may have narrowed since the write, or the page may have moved its nodes.
    let taken = cx.caller.journal.borrow_mut().take(all, |place| cx.guard().reaches_into(Some(place)));
    let (edits, forgotten) = taken.ok_or_else(|| {
        Code::Denied.error("strict mode does not undo a write outside the sandbox; that needs loose mode")
    })?;
    let outcomes: Vec<_> = edits.into_iter().rev().map(Edit::revert).collect();
    let count = |wanted| outcomes.iter().filter(|outcome| **outcome == wanted).count();
    let overtaken = outcomes.len() - count(Undone::All);
    if overtaken > 0 {
        let message = format!(
            "{overtaken} of the writes had been overwritten since, wholly or in part; the newer content stays"
        );
        cx.notify(NoticeKind::ValueDiffers, message);
    }
    if forgotten > 0 {
        cx.notify(
            NoticeKind::Cut,
            format!("{forgotten} earlier writes had left the journal; only reset() takes those back"),
        );
    }
    Ok(outcomes.len() - count(Undone::Nothing))
}

//! The guard on unsaved changes, for every call that leaves a tab's page.

use dombridge_authority::Address;
use dombridge_messages::document::Task;
use dombridge_protocol::{Code, Notice, NoticeKind, Result};
use futures_util::future::{join, join_all};

use crate::browser::{Target, UnloadCheck};
use crate::job::{Job, not_responding};
use crate::{documents, health, orders, tabs};

/// As long as Firefox itself waits for a guard. One frame that hangs must not hold the whole tab.
const FRAME_PATIENCE_MS: f64 = 1000.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way<'a> {
    /// Loading this address, which is no leaving if it only names a fragment of the page.
    To(&'a str),
    /// Reloading, or a step through the history.
    Load,
    Close,
}

/// Decides the job for the tab's page, and makes sure that Firefox will leave that page without a prompt.
/// The caller must leave it before it awaits anything else.
pub async fn clear(job: &Job, tab: i32, way: Way<'_>) -> Result<()> {
    let here = authorize(job, tab).await?;
    if matches!(way, Way::To(url) if here.is_reached_by_jump(url)) {
        return Ok(());
    }
    let objectors = objectors(job, tab, way).await?;
    if !objectors.is_empty() {
        if !is_accepted(job, tab).await? {
            return Err(Code::NotActionable.error(format!(
                "the page in tab {tab} has unsaved changes, so it was not left; save them, or to drop them call \
                 browser_dialog with accept=true and then this again"
            )));
        }
        join_all(objectors.into_iter().map(|target| job.core.browser().waive_objection(target))).await;
        let message = "the page had unsaved changes, and was left as browser_dialog allowed".into();
        job.note(Notice { kind: NoticeKind::Dialog, message });
    }
    // The tab may have moved on meanwhile.
    authorize(job, tab).await.map(drop)
}

async fn authorize(job: &Job, tab: i32) -> Result<Address> {
    let place = tabs::place(&job.core, &tabs::get(&job.core, tab).await?)?;
    job.authorize(&place).map(|_| place.address)
}

/// A frame that extensions cannot enter cannot be asked, and counts as having nothing to lose.
async fn objectors(job: &Job, tab: i32, way: Way<'_>) -> Result<Vec<Target>> {
    let core = &job.core;
    let has_input = core.state(|state| state.documents.has_input(tab));
    let ask = async |target, patience| {
        let check = UnloadCheck { has_input, until: core.now() + patience };
        let answer = core.until(check.until, core.browser().objects_to_leaving(target, check)).await?;
        Some(answer.unwrap_or_default().then_some(target))
    };
    let frames = core.browser().frames(tab).await.unwrap_or_default();
    let inner = frames.iter().filter(|frame| !frame.target.is_top());
    let inner = join_all(inner.map(|frame| ask(frame.target, FRAME_PATIENCE_MS)));
    let (top, inner) = join(ask(Target::top(tab), health::PATIENCE_MS), inner).await;
    // A load would wait for the page, and happen at some later time. Firefox closes a tab without its answer.
    if top.is_none() && way != Way::Close {
        return Err(not_responding());
    }
    Ok(inner.into_iter().chain([top]).flatten().flatten().collect())
}

/// Uses up the answer that the client has set with `browser_dialog`.
async fn is_accepted(job: &Job, tab: i32) -> Result<bool> {
    if documents::find(&job.core, Target::top(tab)).is_none() {
        return Ok(false);
    }
    Ok(orders::send(job, Target::top(tab), Task::TakeDialogAnswer).await?.reply.value == true)
}

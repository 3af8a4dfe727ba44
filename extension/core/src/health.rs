//! Tabs that have crashed, hang or are unloaded: the state is named, with the way out.

use dombridge_authority::Need;
use dombridge_protocol::catalogue::browser::{HistoryAction, Navigate, TabStatus};
use dombridge_protocol::{Code, Error, Notice, NoticeKind, Outcome, Reply, Result, Tool};

use crate::browser::{TabInfo, Target};
use crate::context::Core;
use crate::job::{Job, not_responding};
use crate::loads::LoadTracker;
use crate::{documents, tabs};

/// How long a page may take to run an empty script before it counts as hung.
pub const PATIENCE_MS: f64 = 5000.0;

/// Does [`Job::run`] for a client's call. A refusal sends the client to ask for access, so it gives way to the
/// tab's state where that would not help. The log has the refusal.
pub async fn run(job: &Job, work: impl Future<Output = Outcome>) -> Outcome {
    let outcome = job.run(work).await;
    if let (Err(Error { code: Code::Denied, .. }), Some(tab)) = (&outcome, job.refused_tab()) {
        check(&job.core, tab).await?;
    }
    outcome.map(|reply| Reply { notices: [job.take_notices(), reply.notices].concat(), ..reply })
}

/// Fails if more access would not help, because no page in the tab would answer.
pub async fn check(core: &Core, tab: i32) -> Result<()> {
    tabs::scriptable(core, tab).await?;
    let answer = core.until(core.now() + PATIENCE_MS, core.browser().ping(tab)).await;
    let Err(reason) = answer.ok_or_else(not_responding)? else { return Ok(()) };
    let found = tabs::loaded(core, tab).await?;
    // A script also fails if the tab changes its document under it.
    if found.listed.status == TabStatus::Loading || core.browser().ping(tab).await.is_ok() {
        return Ok(());
    }
    Err(why_closed(core, &found, &reason).await)
}

/// For a tab that has finished loading, and in which Firefox runs no script of ours.
pub async fn why_closed(core: &Core, found: &TabInfo, reason: &str) -> Error {
    let tab = found.listed.id;
    if has_crashed(core, found).await {
        return Code::Unavailable.error(format!(
            "the page in tab {tab} has crashed; load it again with browser_navigate, which takes a rule or a \
             tab_session grant, or open it anew with browser_open_tab"
        ));
    }
    Code::RestrictedPage.error(format!(
        "Firefox keeps extensions out of the page in tab {tab} ({reason}); use another tab, or open one with \
         browser_open_tab. For an ordinary site, check that it has loaded and that about:addons gives dombridge \
         access to it. A JSON document can be read once browser_history has reloaded it"
    ))
}

/// Firefox tells extensions of no crash. It blanks a background tab, and in the active one it puts a page of its
/// own under the old address, with no load.
async fn has_crashed(core: &Core, found: &TabInfo) -> bool {
    let Some(last) = core.state(|state| state.last_loads.get(&found.listed.id).cloned()) else {
        return false;
    };
    let frames = core.browser().frames(found.listed.id).await.unwrap_or_default();
    let shown = frames.into_iter().find(|frame| frame.target.is_top()).and_then(|frame| frame.firefox_id);
    found.listed.url == tabs::BLANK || (last.firefox_id.is_some() && shown != last.firefox_id)
}

/// Reloads the tab if it is unloaded, and the client could both make its call there and navigate the tab.
/// The reload is logged as a call of `navigate`.
pub async fn wake(job: &Job, tab: i32) -> Result<()> {
    let core = &job.core;
    if documents::find(core, Target::top(tab)).is_some() {
        return Ok(());
    }
    let found = tabs::get(core, tab).await?;
    if found.listed.status != TabStatus::Unloaded {
        return Ok(());
    }
    let place = tabs::place(core, &found)?;
    let need = Need { tool: &Navigate::SPEC, raw: false, from_widget: false };
    let reload = Job::new(core, job.client.clone(), need, job.deadline);
    reload.check(&place).map_err(|_| tabs::unloaded(tab))?;
    if job.need.tool.effect.capability().is_some() {
        job.check(&place).map_err(|_| tabs::unloaded(tab))?;
    }
    let work = async {
        reload.authorize(&place)?;
        let mut tracker = LoadTracker::new(core, tab).claiming();
        core.browser().traverse(tab, HistoryAction::Reload).await.map_err(tabs::refused)?;
        tracker.follow(&[], job.deadline).await
    };
    reload.run(work).await?;
    let message = format!("Firefox had unloaded tab {tab}, so its page was loaded again");
    job.note(Notice { kind: NoticeKind::Navigated, message });
    Ok(())
}

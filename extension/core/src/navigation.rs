//! Tools that load, open and close tabs. None of them raises a window or changes the active tab.

use std::rc::Rc;

use dombridge_authority::{Address, Ask, Verdict};
use dombridge_protocol::catalogue::browser::{Navigate, Navigation};
use dombridge_protocol::{Code, Notice, NoticeKind, Outcome, Reply, Result, Tool};
use futures_channel::oneshot;
use futures_util::StreamExt;

use crate::browser::Answer;
use crate::context::Core;
use crate::job::Job;
use crate::lease::{Lease, unless_revoked};
use crate::leaving::{self, Way};
use crate::loads::{Load, LoadTracker};
use crate::state::TabEvent;
use crate::{access, tabs};

pub async fn navigate(job: &Job, Navigate { tab_id, url }: Navigate) -> Outcome {
    let core = &job.core;
    Address::parse_web(&url)?;
    leaving::clear(job, tab_id, Way::To(&url)).await?;
    let mut tracker = LoadTracker::new(core, tab_id).claiming();
    core.browser().navigate(tab_id, url.trim()).await.map_err(tabs::refused)?;
    job.commit();
    let load = tracker.follow(&[], job.deadline).await?;
    if load.describe().is_none() {
        let problem =
            "the page would not be left; a dialog may be open in that tab, which the user has to close";
        return Err(Code::Timeout.error(problem));
    }
    arrival(core, tab_id, load).await
}

/// `created` hears of the tab before its page has loaded.
pub async fn open(job: &Job, url: &str, created: impl FnOnce(i32)) -> Outcome {
    let ask = Ask::new_tab(&job.client, url)?;
    job.details.borrow_mut().origin = Some(ask.subject.address().site());
    match access::put_to_user(&job.core, &ask)? {
        Verdict::Granted { id, .. } => job.details.borrow_mut().grants.extend(id),
        Verdict::Denied { .. } => return Err(Code::Denied.error("the user refused to open this address")),
        Verdict::Pending { .. } => {
            return Err(Code::Pending.error(
                "no INTERACT rule covers this address, so the user has been asked in the dombridge popup; call \
                 again once they have answered",
            ));
        }
    }
    let (tab, load) = create(job, || job.core.browser().open_tab(url.trim(), None), created).await?;
    let load = load.map_err(|error| error.code.error(format!("in the new tab {tab}, {}", error.message)))?;
    arrival(&job.core, tab, load).await
}

/// Opens the tab that a link or `window.open` asked for, in its opener's window.
pub async fn open_for_page(job: &Job, lease: Option<Rc<Lease>>, opener: i32, url: &str) -> Notice {
    let opened = async {
        Address::parse_web(url)?;
        let opener = tabs::get(&job.core, opener).await?.listed;
        let lease = lease.filter(|lease| !lease.is_revoked());
        let lease = lease.ok_or_else(|| Code::Denied.error("access was revoked"))?;
        create(job, || under_lease(&job.core, lease, job.core.browser().open_tab(url, Some(&opener))), drop)
            .await
    };
    let message = match opened.await {
        Ok((tab, Ok(load))) => format!("tab {tab} was opened with {}", load.url.as_deref().unwrap_or(url)),
        Ok((tab, Err(error))) => format!("tab {tab} was opened, but {}", error.message),
        Err(error) => format!("the page asked for a new tab and got none: {}", error.message),
    };
    Notice { kind: NoticeKind::NewTab, message }
}

/// The tab opens even if the call ends meanwhile, so a task of its own waits for it.
fn under_lease(core: &Core, lease: Rc<Lease>, popup: Answer<i32>) -> Answer<i32> {
    let (sender, answer) = oneshot::channel();
    core.spawn(async move |core| {
        let opened = popup.await;
        let _ = sender.send(opened.clone());
        if let Ok(tab) = opened {
            unlink_at_revocation(&core, &lease, tab).await;
        }
    });
    Box::pin(async { answer.await.map_err(|cause| cause.to_string())? })
}

async fn unlink_at_revocation(core: &Core, lease: &Lease, tab: i32) {
    let events = core.state(|state| state.trackers.subscribe(Some(tab)));
    let closing = events.any(|(_, event)| std::future::ready(matches!(event, TabEvent::Closed)));
    if unless_revoked(Some(lease), closing).await.is_none() {
        core.browser().unlink_popup(tab);
    }
}

async fn create(
    job: &Job,
    open: impl FnOnce() -> Answer<i32>,
    created: impl FnOnce(i32),
) -> Result<(i32, Result<Load>)> {
    let opened = async { open().await.map_err(tabs::refused) };
    let mut tracker = LoadTracker::of_new_tab(&job.core, opened).await?;
    created(tracker.tab);
    Ok((tracker.tab, tracker.follow(&[], job.deadline).await))
}

pub async fn arrival(core: &Core, tab_id: i32, load: Load) -> Outcome {
    let is_plain = load.url.is_some() && !load.is_unfinished;
    let message = load.describe().filter(|_| !is_plain);
    let notices =
        message.map(|message| Notice { kind: NoticeKind::Navigated, message }).into_iter().collect();
    let url = tabs::get(core, tab_id).await?.listed.url;
    Ok(Reply { value: Navigate::encode(Navigation { tab_id, url }), notices })
}

pub async fn close(job: &Job, tab: i32) -> Result<bool> {
    let core = &job.core;
    leaving::clear(job, tab, Way::Close).await?;
    core.browser().close_tab(tab).await.map_err(tabs::refused)?;
    match tabs::get(core, tab).await {
        Ok(_) => Err(Code::Denied.error("the page asked whether to leave, and the user chose to stay")),
        Err(_) => Ok(true),
    }
}

//! Back, forward and reload.

use std::future::{pending, ready};
use std::pin::pin;

use dombridge_protocol::catalogue::browser::{History, HistoryAction};
use dombridge_protocol::{Code, Outcome};
use futures_util::StreamExt;
use futures_util::future::{Either, select};

use crate::browser::{LoadEvent, Stage};
use crate::job::Job;
use crate::leaving::{self, Way};
use crate::loads::LoadTracker;
use crate::state::TabEvent;
use crate::{health, navigation, tabs};

pub async fn go(job: &Job, History { tab_id, action }: History) -> Outcome {
    let core = &job.core;
    health::wake(job, tab_id).await?;
    let before = tabs::loaded(core, tab_id).await?;
    leaving::clear(job, tab_id, Way::Load).await?;
    let mut tracker = LoadTracker::new(core, tab_id).claiming();
    let mut stages = core.state(|state| state.trackers.subscribe(Some(tab_id))).filter_map(|(_, event)| {
        ready(match event {
            TabEvent::Load(LoadEvent { target, stage, .. }) if target.is_top() => Some(stage),
            _ => None,
        })
    });
    core.browser().traverse(tab_id, action).await.map_err(tabs::refused)?;
    job.commit();
    // An entry that `pushState` made is reached without a load.
    let within_page = async {
        if action == HistoryAction::Reload || stages.next().await != Some(Stage::Rewritten) {
            pending::<()>().await;
        }
    };
    let load = match select(pin!(tracker.follow(&[], job.deadline)), pin!(within_page)).await {
        Either::Left((load, _)) => load?,
        Either::Right(_) => return navigation::arrival(core, tab_id, Default::default()).await,
    };
    if load.describe().is_none() && tabs::get(core, tab_id).await?.listed.url == before.listed.url {
        return Err(Code::NotActionable.error(match action {
            HistoryAction::Back => "the tab did not go back; it may have no earlier page",
            HistoryAction::Forward => "the tab did not go forward; it may have no later page",
            HistoryAction::Reload => {
                "the tab did not reload; Firefox may be asking the user whether to send a form again"
            }
        }));
    }
    navigation::arrival(core, tab_id, load).await
}

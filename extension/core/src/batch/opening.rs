//! Opens the tab of a batch that has an address, as `open_tab` does, and waits for its page as after a step.

use dombridge_authority::Need;
use dombridge_protocol::catalogue::browser::OpenTab;
use dombridge_protocol::{Code, Result, Tool};

use super::activity::Activity;
use super::settle::{Next, Settling};
use crate::job::Job;
use crate::{health, navigation};

/// The tab, what goes on in it, and the answer's line about it.
pub async fn open(batch: &Job, url: &str, next: Next) -> Result<(i32, Activity, String)> {
    let Job { core, client, deadline, .. } = batch;
    let need = Need { tool: &OpenTab::SPEC, raw: false, from_widget: false };
    let job = Job::new(core, client.clone(), need, *deadline);
    let mut created = None;
    let watch = |tab| created = Some((tab, Activity::new(core, tab)));
    let reply = health::run(&job, navigation::open(&job, url, watch)).await?;
    let (tab, mut activity) = created.ok_or_else(|| Code::Unavailable.error("Firefox opened no tab"))?;
    let mut told = vec![match reply.value["url"].as_str().filter(|reached| *reached != url) {
        Some(reached) => format!("tab {tab} was opened and went to {reached}"),
        None => format!("tab {tab} was opened"),
    }];
    told.extend(reply.notices.into_iter().map(|notice| notice.message));
    activity.note_arrival();
    let settled =
        Settling { job: batch, tab, activity: &mut activity, next, told: &mut told }.run(None).await;
    settled.map_err(|error| error.code.error(format!("in the new tab {tab}, {}", error.message)))?;
    Ok((tab, activity, told.join("; ")))
}

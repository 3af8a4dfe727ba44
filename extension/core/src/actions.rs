//! Has a document carry out a task, and sees through the loads and new tabs that it sets off.

use dombridge_messages::document::Task;
use dombridge_protocol::{Effect, Notice, NoticeKind, Outcome};

use crate::browser::Target;
use crate::job::Job;
use crate::leaving::{self, Way};
use crate::loads::LoadTracker;
use crate::orders::{self, Done};
use crate::{health, navigation};

const KEPT_FROM_TOP: &str = "the tab kept its page: Firefox lets a frame of another origin replace it only after a \
                             real click; call browser_navigate with the link's address";

pub async fn act(job: &Job, target: Target, task: Task) -> Outcome {
    let effect = job.need.tool.effect;
    health::wake(job, target.tab).await?;
    if effect == Effect::Navigate {
        leaving::clear(job, target.tab, Way::Load).await?;
    }
    let mut tracker = LoadTracker::new(&job.core, target.tab);
    if matches!(effect, Effect::Input | Effect::Navigate) {
        tracker = tracker.claiming();
    }
    let Done { mut reply, aftermath, .. } = orders::send(job, target, task).await?;
    job.commit();
    for url in &aftermath.new_tabs {
        reply.notices.push(navigation::open_for_page(job, target.tab, url).await);
    }
    if effect == Effect::Navigate || aftermath.aims_at_top || !aftermath.leaving.is_empty() {
        let load = tracker.follow(&aftermath.leaving, job.deadline).await?;
        let message = load.describe().or_else(|| aftermath.aims_at_top.then(|| KEPT_FROM_TOP.to_owned()));
        // A reload is what the client asked for, and no news.
        if effect != Effect::Navigate {
            reply.notices.extend(message.map(|message| Notice { kind: NoticeKind::Navigated, message }));
        }
    }
    Ok(reply)
}

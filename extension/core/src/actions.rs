//! Has a document carry out a task, and sees through the loads and new tabs that it sets off.

use std::rc::Rc;

use dombridge_messages::document::{Aftermath, Task};
use dombridge_protocol::{Code, Effect, Notice, NoticeKind, Outcome};

use crate::browser::Target;
use crate::job::Job;
use crate::lease::Lease;
use crate::leaving::{self, Way};
use crate::loads::LoadTracker;
use crate::orders::{self, Done};
use crate::{health, navigation, tabs};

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
    reply.notices.extend(open_new_tabs(job, job.lease(), target.tab, &aftermath).await);
    if effect == Effect::Navigate || aftermath.aims_at_top || !aftermath.leaving.is_empty() {
        let load = match tracker.follow(&aftermath.leaving, job.deadline).await {
            // A popup closes once its form is sent.
            Err(error) if error.code == Code::NoSuchTab && effect != Effect::Navigate => {
                reply.notices.push(Notice { kind: NoticeKind::Navigated, message: tabs::CLOSED.into() });
                return Ok(reply);
            }
            load => load?,
        };
        let message = load.describe().or_else(|| aftermath.aims_at_top.then(|| KEPT_FROM_TOP.to_owned()));
        // A reload is what the client asked for, and no news.
        if effect != Effect::Navigate {
            reply.notices.extend(message.map(|message| Notice { kind: NoticeKind::Navigated, message }));
        }
    }
    Ok(reply)
}

pub async fn open_new_tabs(
    job: &Job,
    lease: Option<Rc<Lease>>,
    opener: i32,
    aftermath: &Aftermath,
) -> Vec<Notice> {
    let mut notices = Vec::new();
    for url in &aftermath.new_tabs {
        notices.push(navigation::open_for_page(job, lease.clone(), opener, url).await);
    }
    if aftermath.has_named_popup {
        let message = "the popup can call its opener and assign to it, but cannot read from it".into();
        notices.push(Notice { kind: NoticeKind::NewTab, message });
    }
    notices
}

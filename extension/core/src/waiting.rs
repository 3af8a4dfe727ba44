//! `wait_for`, which goes on in the next page. It is decided anew for each.

use dombridge_messages::document::Task;
use dombridge_protocol::catalogue::outline::{OutlineCall, WaitFor};
use dombridge_protocol::{Call, Code, Outcome, Seconds};

use crate::job::Job;
use crate::{documents, health, orders};

/// A page says that it is going before Firefox has the next one.
const HANDOVER_MS: f64 = 20.0;

pub async fn wait_for(job: &Job, tab: i32, mut call: WaitFor) -> Outcome {
    let core = &job.core;
    health::wake(job, tab).await?;
    let end = core.now() + call.timeout.0 * 1000.0;
    loop {
        let target = documents::target_of(core, tab, call.selector.as_ref());
        let task = Task::Tool(Call::Outline(OutlineCall::WaitFor(call.clone())));
        match orders::send(job, target, task).await {
            Err(error) if error.code == Code::Navigated && core.now() < end => {}
            done => return done.map(|done| done.reply),
        }
        core.browser().sleep(HANDOVER_MS).await;
        call.timeout = Seconds((end - core.now()).max(0.0) / 1000.0);
    }
}

use std::pin::pin;

use dombridge_messages::document::Task;
use dombridge_protocol::catalogue::browser::{Evaluate, Evaluated, Evaluation};
use dombridge_protocol::{Code, Result};
use futures_util::future::{Either, select};

use crate::browser::{PortId, ScriptEnd, Target};
use crate::context::Core;
use crate::documents::{self, gone};
use crate::job::Job;
use crate::{changes, health, orders};

const MAX_QUOTED_CHARS: usize = 2000;

pub async fn is_permitted(core: &Core) -> bool {
    core.browser().may_run_scripts().await.unwrap_or_default()
}

pub async fn permitted(core: &Core) {
    while !is_permitted(core).await {
        core.browser().sleep(100.0).await;
    }
}

pub async fn run(job: &Job, Evaluate { tab_id, code, world }: Evaluate) -> Result<Evaluation> {
    let core = &job.core;
    if code.trim().is_empty() {
        return Err(
            Code::InvalidArgument.error("code is empty; give some JavaScript, such as document.title")
        );
    }
    health::wake(job, tab_id).await?;
    let is_permitted = is_permitted(core).await;
    let port = orders::send(job, Target::top(tab_id), Task::Confirm).await?.port;
    let firefox_id = documents::sender(core, port).ok_or_else(gone)?.firefox_id.ok_or_else(|| {
        Code::Unavailable.error("running a script needs Firefox 153 or later; ask the user to update Firefox")
    })?;
    if !is_permitted {
        return Err(Code::Unavailable.error(
            "Firefox has not let dombridge run user scripts; call browser_request_access with \
             capabilities=[\"SCRIPT\"], and Firefox asks the user when they approve",
        ));
    }
    job.commit();
    let script = core.browser().run_script(tab_id, &firefox_id, &code, world);
    let Either::Left((end, _)) = select(script, pin!(departure(core, port))).await else {
        return Err(gone());
    };
    let problem = match end {
        Ok(ScriptEnd::Returned(result)) => {
            return Ok(Evaluation { world, results: vec![Evaluated { result }] });
        }
        Ok(ScriptEnd::Threw(thrown)) => thrown,
        Err(message) if documents::is_open(core, port) => message,
        _ => return Err(gone()),
    };
    let problem: String = problem.chars().take(MAX_QUOTED_CHARS).collect();
    Err(Code::InvalidArgument
        .error(format!("the script failed: {problem}; correct it, and end it with plain data")))
}

/// Lags a little, because the result of a script that has started a load may still be on its way.
async fn departure(core: &Core, port: PortId) {
    while documents::is_open(core, port) {
        changes::next(core).await;
    }
    core.browser().sleep(200.0).await;
}

//! What a content script asks of the background while it works.

use dombridge_authority::{Address, Need};
use dombridge_messages::document::{FrameUse, FrameView, Question, Task};
use dombridge_protocol::catalogue::outline::TabSnapshot;
use dombridge_protocol::{Code, Effect, Result, Tool, catalogue};
use serde_json::{Value, json};

use crate::browser::{PortId, Target};
use crate::context::Core;
use crate::documents::{self, gone};
use crate::job::Job;
use crate::leaving::{self, Way};
use crate::orders;

/// One frame that hangs must not cost the snapshot of the whole page.
const FRAME_PATIENCE_MS: f64 = 8000.0;

/// Deciding on a widget's call takes time only if it would leave the page.
const LEAVING_PATIENCE_MS: f64 = 10_000.0;

pub async fn answer(core: &Core, port: PortId, question: Question) -> Result<Value> {
    let asker = documents::sender(core, port).ok_or_else(gone)?.target;
    match question {
        Question::Permit { client, tool, url } => {
            let tool = catalogue::spec(&tool).filter(|tool| tool.in_page);
            let tool = tool
                .ok_or_else(|| Code::Unavailable.error("a widget cannot call this; only its client can"))?;
            core.state(|state| state.documents.set_url(port, &url));
            let need = Need { tool, raw: false, from_widget: true };
            let job = Job::new(core, client, need, core.now() + LEAVING_PATIENCE_MS);
            let decide = async {
                if tool.effect == Effect::Navigate {
                    leaving::clear(&job, asker.tab, Way::Load).await?;
                }
                job.authorize(&documents::place(core, port).ok_or_else(gone)?)
            };
            Ok(json!(job.run(decide).await?))
        }
        Question::Frame { client, frame, usage } => {
            let need = Need { tool: &TabSnapshot::SPEC, raw: false, from_widget: false };
            let job = Job::new(core, client, need, core.now() + FRAME_PATIENCE_MS);
            Ok(json!(view_frame(&job, Target { frame, ..asker }, usage).await))
        }
        Question::Echo => Ok(Value::Null),
    }
}

async fn view_frame(job: &Job, target: Target, usage: FrameUse) -> FrameView {
    if let Ok(done) = job.attempt(orders::send(job, target, Task::Outline(usage))).await {
        if usage != FrameUse::Probe {
            job.finish(None);
        }
        return FrameView::Outline(done.reply.value.as_str().unwrap_or_default().to_owned());
    }
    let url = job.core.browser().frame_url(target).await.ok();
    FrameView::Withheld { origin: url.and_then(|url| Address::parse(&url)?.origin()) }
}

//! What a content script asks of the background while it works.

use dombridge_authority::{Address, Need};
use dombridge_link::{FrameView, Question, Task};
use dombridge_protocol::catalogue::outline::TabSnapshot;
use dombridge_protocol::{Code, Result, Tool, catalogue};
use js_sys::Date;
use serde_json::{Value, json};

use crate::call::Call;
use crate::documents::{self, gone};
use crate::firefox;
use crate::links::{Link, Target};

/// One frame that hangs must not cost the snapshot of the whole page.
const FRAME_PATIENCE_MS: f64 = 8000.0;

pub async fn answer(link: &Link, question: Question) -> Result<Value> {
    match question {
        Question::Permit { client, tool, url } => {
            let tool = catalogue::spec(&tool).filter(|tool| tool.in_page);
            let tool = tool
                .ok_or_else(|| Code::Unavailable.error("a widget cannot call this; only its client can"))?;
            link.set_url(&url);
            let call = Call::new(client, Need { tool, raw: false, from_widget: true }, Date::now());
            let decision = call.authorize(&link.place().ok_or_else(gone)?);
            call.finish(decision.as_ref().err());
            Ok(json!(decision?))
        }
        Question::Frame { client, frame, include_links } => {
            let need = Need { tool: &TabSnapshot::SPEC, raw: false, from_widget: false };
            let call = Call::new(client, need, Date::now() + FRAME_PATIENCE_MS);
            Ok(json!(view_frame(&call, Target { frame, ..link.sender.target }, include_links).await))
        }
    }
}

async fn view_frame(call: &Call, target: Target, include_links: bool) -> FrameView {
    let outline = documents::send(call, target, Task::Outline { include_links });
    if let Some(Ok(done)) = firefox::until(call.deadline, outline).await {
        call.finish(None);
        return FrameView::Outline(done.reply.value.as_str().unwrap_or_default().to_owned());
    }
    let url = documents::frame_url(target).await;
    FrameView::Withheld { origin: url.and_then(|url| Address::parse(&url)?.origin()) }
}

//! Sends each call where its entry in the catalogue says that it belongs.

use dombridge_link::Task;
use dombridge_protocol::catalogue::browser::*;
use dombridge_protocol::{ClientCall, Outcome, Tool};

use crate::call::Call;
use crate::links::{self, Target};
use crate::{access, documents, evaluate, screenshot, tabs};

pub async fn dispatch(call: &Call, parsed: ClientCall) -> Outcome {
    match parsed {
        ClientCall::Background(tool) => in_background(call, tool).await,
        ClientCall::Document { tab, call: tool, .. } => {
            let target = links::target_of(tab, tool.locators().first().copied());
            documents::act(call, target, Task::Tool(tool.into_request())).await
        }
    }
}

async fn in_background(call: &Call, tool: BrowserCall) -> Outcome {
    let value = match tool {
        BrowserCall::Tabs(_) => Tabs::encode(tabs::list().await?),
        BrowserCall::RequestAccess(ask) => return access::request(call, ask).await,
        BrowserCall::Grants(_) => Grants::encode(access::list(&call.client)),
        BrowserCall::Revoke(Revoke { grant_id }) => {
            Revoke::encode(Revocation { revoked: access::revoke(&grant_id, Some(&call.client)).await })
        }
        BrowserCall::Audit(Audit { limit }) => Audit::encode(access::audit(&call.client, limit)),
        BrowserCall::CloseTab(CloseTab { tab_id }) => CloseTab::encode(tabs::close(call, tab_id).await?),
        BrowserCall::Navigate(navigate) => return tabs::navigate(call, navigate).await,
        BrowserCall::OpenTab(OpenTab { url }) => return tabs::open(call, &url).await,
        BrowserCall::Screenshot(screenshot) => return screenshot::take(call, screenshot).await,
        BrowserCall::Evaluate(script) => Evaluate::encode(evaluate::run(call, script).await?),
        BrowserCall::Dialog(Dialog { tab_id, accept, text }) => {
            return documents::act(call, Target::top(tab_id), Task::SetDialog { accept, text }).await;
        }
    };
    Ok(value.into())
}

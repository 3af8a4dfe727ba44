//! Sends each call where its entry in the catalogue says that it belongs.

use dombridge_authority::Need;
use dombridge_messages::document::Task;
use dombridge_protocol::catalogue::batch::Step;
use dombridge_protocol::catalogue::browser::*;
use dombridge_protocol::catalogue::outline::OutlineCall;
use dombridge_protocol::{Call, ClientCall, Outcome, Request, Tool};

use crate::browser::Target;
use crate::context::Core;
use crate::job::Job;
use crate::{
    access, actions, batch, documents, evaluate, health, history, inspection, navigation, page_tools,
    screenshot, tabs, waiting,
};

/// One call, as a job of its own: decided, ended by a revocation or its deadline, and logged. Dropping the
/// future cancels it.
pub async fn carry_out(core: &Core, client: String, request: Request, deadline: f64) -> Outcome {
    let tool = ClientCall::offered(&request.tool)?;
    let call = ClientCall::parse(request);
    let need = Need { tool, raw: call.as_ref().is_ok_and(ClientCall::is_raw), from_widget: false };
    let job = Job::new(core, client, need, deadline);
    health::run(&job, async { dispatch(&job, call?).await }).await
}

async fn dispatch(job: &Job, call: ClientCall) -> Outcome {
    match call {
        ClientCall::Background(call) => in_background(job, call).await,
        ClientCall::Document { tab, call, .. } => {
            if matches!(call, Call::Outline(OutlineCall::Snapshot(_) | OutlineCall::TabSnapshot(_))) {
                batch::forget_landmarks(job, tab);
            }
            in_document(job, tab, call).await
        }
        ClientCall::Batch(batch) => {
            let perform = async |job: &Job, tab, step| match step {
                Step::Background(call) => in_background(job, call).await,
                Step::Document(call) => in_document(job, tab, call).await,
            };
            batch::run(job, batch, perform).await
        }
    }
}

async fn in_document(job: &Job, tab: i32, call: Call) -> Outcome {
    if let Call::Outline(OutlineCall::WaitFor(call)) = call {
        return waiting::wait_for(job, tab, call).await;
    }
    if let Call::WebMcp(call) = call {
        return page_tools::carry_out(job, tab, call).await;
    }
    let target = documents::target_of(&job.core, tab, call.locators().first().copied());
    actions::act(job, target, Task::Tool(call)).await
}

async fn in_background(job: &Job, call: BrowserCall) -> Outcome {
    let Job { core, client, .. } = job;
    let value = match call {
        BrowserCall::Tabs(_) => Tabs::encode(tabs::list(core).await?),
        BrowserCall::RequestAccess(ask) => return access::request(job, ask).await,
        BrowserCall::Grants(_) => Grants::encode(access::list(core, client)),
        BrowserCall::Revoke(Revoke { grant_id }) => {
            Revoke::encode(Revocation { revoked: access::revoke(core, &grant_id, Some(client)).await })
        }
        BrowserCall::Audit(Audit { limit }) => Audit::encode(access::audit(core, client, limit)),
        BrowserCall::CloseTab(CloseTab { tab_id }) => CloseTab::encode(navigation::close(job, tab_id).await?),
        BrowserCall::Navigate(navigate) => return navigation::navigate(job, navigate).await,
        BrowserCall::History(call) => return history::go(job, call).await,
        BrowserCall::OpenTab(OpenTab { url }) => return navigation::open(job, &url, drop).await,
        BrowserCall::Screenshot(screenshot) => return screenshot::take(job, screenshot).await,
        BrowserCall::Evaluate(script) => Evaluate::encode(evaluate::run(job, script).await?),
        BrowserCall::Console(call) => Console::encode(inspection::console(job, call).await?),
        BrowserCall::Network(call) => Network::encode(inspection::network(job, call).await?),
        BrowserCall::Dialog(Dialog { tab_id, accept, text }) => {
            return actions::act(job, Target::top(tab_id), Task::SetDialog { accept, text }).await;
        }
    };
    Ok(value.into())
}

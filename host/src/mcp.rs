//! The MCP server, whichever transport it runs on and wherever its calls go.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use dombridge_protocol::mcp::{self, McpTool, ToolSet};
use dombridge_protocol::{Code, Outcome, Request, excerpt};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ResultType, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    mcp::tools().iter().filter_map(|tool| serde_json::from_value(tool.definition()).ok()).collect()
});

/// Carries a call towards the extension. Dropping the future cancels the call.
pub trait Relay: Send + Sync + 'static {
    fn tool_set(&self, context: &RequestContext<RoleServer>) -> ToolSet;

    fn relay(
        &self,
        tool: &'static McpTool,
        request: Request,
        context: &RequestContext<RoleServer>,
    ) -> impl Future<Output = Outcome> + Send;
}

pub struct Server<R>(pub Arc<R>);

impl<R: Relay> ServerHandler for Server<R> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("dombridge", env!("CARGO_PKG_VERSION")))
            .with_instructions(mcp::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let set = self.0.tool_set(&context);
        Ok(ListToolsResult::with_all_items(
            TOOLS.iter().filter(|tool| set.lists(&tool.name)).cloned().collect(),
        )
        .with_ttl_ms(0)
        .with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = mcp::tool(&params.name).ok_or_else(|| {
            let name = excerpt(&params.name);
            ErrorData::invalid_params(format!("there is no tool \"{name}\"; use one from tools/list"), None)
        })?;
        let request = tool.request(params.arguments.unwrap_or_default());
        let outcome = tokio::select! {
            biased;
            () = context.ct.cancelled() => Err(cancelled()),
            outcome = self.0.relay(tool, request, &context) => outcome,
            never = report_progress(&context) => match never {},
        };
        let for_program = context.meta.get(mcp::FOR_PROGRAM_KEY).is_some_and(|flag| flag == true);
        let result = tool.result(if for_program {
            outcome
        } else {
            outcome.and_then(|reply| tool.fit_for_model(reply))
        });
        let mut result: CallToolResult = serde_json::from_value(result)
            .map_err(|cause| ErrorData::internal_error(cause.to_string(), None))?;
        result.result_type = Some(ResultType::COMPLETE);
        Ok(result.into())
    }
}

/// Lets a client that asked for progress put its timeout off while the call waits.
async fn report_progress(context: &RequestContext<RoleServer>) -> Infallible {
    const PAUSE: Duration = Duration::from_secs(5);
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let mut waited = Duration::ZERO;
    loop {
        tokio::time::sleep(PAUSE).await;
        waited += PAUSE;
        let progress = ProgressNotificationParam::new(token.clone(), waited.as_secs_f64());
        context.peer.notify_progress(progress.with_message("Waiting for Firefox")).await.ok();
    }
}

pub fn cancelled() -> dombridge_protocol::Error {
    Code::Stopped.error("the client cancelled this call")
}

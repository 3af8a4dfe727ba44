//! Streamable HTTP at `/mcp`. It keeps no sessions, so a client carries on after a restart.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::serve::ListenerExt;
use dombridge_client::{Config, random_hex, time_limit};
use dombridge_protocol::mcp::{McpTool, ToolSet};
use dombridge_protocol::native::MAX_PAYLOAD_BYTES;
use dombridge_protocol::{Code, Outcome, Request};
use rmcp::RoleServer;
use rmcp::model::RequestId;
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde::Deserialize;
use tokio::net::TcpListener;

use super::cancel::Cancellations;
use super::guard::{self, Caller, Refusal, SESSION_HEADER};
use super::keep_alive;
use super::link::Link;
use super::uploads::UploadDirs;
use crate::mcp::{Relay, Server, cancelled};
use crate::surrogates;

/// Well past the limit of a call, so that most calls over it get a tool error, which a model sees.
const MAX_BODY_BYTES: usize = 4 * MAX_PAYLOAD_BYTES;

struct Endpoint {
    config: PathBuf,
    extension: Arc<Extension>,
    mcp: StreamableHttpService<Server<Extension>, NeverSessionManager>,
}

struct Extension {
    link: Arc<Link>,
    cancellations: Cancellations,
}

/// The little that the endpoint must know of a JSON-RPC message.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    method: String,
    params: EnvelopeParams,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct EnvelopeParams {
    request_id: Option<RequestId>,
    #[serde(default, rename = "_meta")]
    meta: serde_json::Value,
}

pub async fn serve(listener: TcpListener, link: Arc<Link>, config: PathBuf) -> io::Result<()> {
    let extension = Arc::new(Extension { link, cancellations: Cancellations::default() });
    let settings = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BODY_BYTES);
    let relay = extension.clone();
    let mcp = StreamableHttpService::new(move || Ok(Server(relay.clone())), Arc::default(), settings);
    let endpoint = Arc::new(Endpoint { config, extension, mcp });
    // Nagle's algorithm would hold each answer back for 40 ms.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    axum::serve(listener, Router::new().route("/mcp", any(answer)).with_state(endpoint)).await
}

async fn answer(
    State(endpoint): State<Arc<Endpoint>>,
    mut parts: Parts,
    body: Body,
) -> Result<Response, Refusal> {
    // Read for each request, so that a revoked token fails at once.
    let config = Config::read(&endpoint.config).map_err(|error| {
        tracing::warn!("{}", error.message);
        (StatusCode::SERVICE_UNAVAILABLE, "unavailable: the config file is broken; run `dombridge doctor`")
    })?;
    guard::check_source(&parts.headers, &config)?;
    parts.extensions.insert(UploadDirs(config.upload_dirs.clone()));
    let origin = parts.headers.get(header::ORIGIN).cloned();
    let mut response = if parts.method == Method::OPTIONS && origin.is_some() {
        let asked = parts.headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
        (StatusCode::NO_CONTENT, asked.map(|asked| [(header::ACCESS_CONTROL_ALLOW_HEADERS, asked)]), ())
            .into_response()
    } else {
        match guard::identify(&parts.headers, &config) {
            Ok(caller) => endpoint.pass(caller, parts, body).await.into_response(),
            Err((status, text)) => (status, [(header::WWW_AUTHENTICATE, "Bearer")], text).into_response(),
        }
    };
    if let Some(origin) = origin {
        let headers = response.headers_mut();
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static(SESSION_HEADER));
    }
    Ok(response)
}

impl Endpoint {
    async fn pass(&self, caller: Caller, mut parts: Parts, body: Body) -> Result<Response, Refusal> {
        let too_large = (StatusCode::PAYLOAD_TOO_LARGE, "too_large: send the arguments in several calls");
        let mut body: Vec<u8> =
            axum::body::to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| too_large)?.into();
        surrogates::replace_lone(&mut body);
        let Envelope { method, params } = serde_json::from_slice(&body).unwrap_or_default();
        if let ("notifications/cancelled", Some(id)) = (method.as_str(), params.request_id) {
            self.extension.cancellations.cancel((caller.clone(), id));
        }
        parts.extensions.insert(caller);
        parts.extensions.insert(tool_set(&parts.uri)?);
        let (mcp, request) = (self.mcp.clone(), axum::http::Request::from_parts(parts, Body::from(body)));
        let answer = Box::pin(async move { mcp.handle(request).await.into_response() });
        // With a token, progress notifications keep the response alive, as an event stream.
        let wants_progress = !params.meta["progressToken"].is_null();
        let mut response = if wants_progress { answer.await } else { keep_alive::padded(answer).await };
        if method == "initialize"
            && let Some(session) = random_hex(16).ok().and_then(|id| id.parse().ok())
        {
            response.headers_mut().insert(SESSION_HEADER, session);
        }
        Ok(response)
    }
}

fn tool_set(address: &Uri) -> Result<ToolSet, Refusal> {
    let mut query = url::form_urlencoded::parse(address.query().unwrap_or_default().as_bytes());
    let set = query.find(|(key, _)| key == "tools").map_or(Ok(ToolSet::All), |(_, name)| name.parse());
    set.map_err(|_| {
        (
            StatusCode::BAD_REQUEST,
            "invalid_argument: there is no such tool set; use ?tools=agent or ?tools=dom",
        )
    })
}

/// What the endpoint has found out about the HTTP request.
fn noted<T: Send + Sync + 'static>(context: &RequestContext<RoleServer>) -> Option<&T> {
    context.extensions.get::<Parts>()?.extensions.get()
}

impl Relay for Extension {
    fn tool_set(&self, context: &RequestContext<RoleServer>) -> ToolSet {
        noted(context).copied().unwrap_or_default()
    }

    async fn relay(&self, tool: &McpTool, request: Request, context: &RequestContext<RoleServer>) -> Outcome {
        let caller = noted::<Caller>(context).ok_or_else(|| Code::Denied.error("send a bearer token"))?;
        let request = noted(context).unwrap_or(&UploadDirs(Vec::new())).resolve(tool.source.spec, request)?;
        let limit = time_limit(tool.source.spec, &request.args);
        tokio::select! {
            biased;
            () = self.cancellations.of((caller.clone(), context.id.clone())) => Err(cancelled()),
            outcome = self.link.call(caller, request, limit) => outcome,
        }
    }
}

//! An MCP client of the host. The host keeps no session, so a connection outlives a restart of Firefox.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use dombridge_protocol::mcp::{self, FOR_PROGRAM_KEY, McpTool};
use dombridge_protocol::native::MAX_PAYLOAD_BYTES;
use dombridge_protocol::{ClientCall, Code, Error, Outcome, Request, Result, Spec, excerpt};
use rmcp::model::ErrorCode;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpError, StreamableHttpResponseLimits,
};
use serde_json::{Map, Value, json};

use crate::{Config, DEFAULT_CLIENT};

const START_ADVICE: &str = "start Firefox and press Start in the dombridge popup, or run `dombridge doctor`";

/// How long the host waits for the extension's answer to this call.
pub fn time_limit(spec: &Spec, args: &Map<String, Value>) -> Duration {
    if !spec.waits {
        return Duration::from_secs(30);
    }
    let call = ClientCall::parse(Request { tool: spec.name.into(), args: args.clone() });
    Duration::from_secs(90) + call.map(|call| call.patience()).unwrap_or_default()
}

#[derive(Clone, PartialEq)]
pub struct Endpoint {
    pub url: String,
    pub token: String,
}

impl Endpoint {
    pub fn url_for(port: u16) -> String {
        format!("http://127.0.0.1:{port}/mcp")
    }

    /// Where the config at `path` says that the host is, with this client's token.
    pub fn configured(path: &Path, client: &str) -> Result<Self> {
        let config = Config::read(path)?;
        let token = config.token_of(client)?.to_owned();
        let port = config.port_in_use(path).ok_or_else(|| {
            Code::Unavailable.error(format!("the host has not picked its port yet; {START_ADVICE}"))
        })?;
        Ok(Self { url: Self::url_for(port), token })
    }

    /// Takes what is missing from the user's config.
    pub fn completed(url: Option<String>, token: Option<String>) -> Result<Self> {
        Self::completed_for(DEFAULT_CLIENT, url, token)
    }

    pub fn completed_for(client: &str, url: Option<String>, token: Option<String>) -> Result<Self> {
        let is_local = |url: &str| {
            let parsed = reqwest::Url::parse(url).ok();
            parsed.is_some_and(|url| matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]")))
        };
        // People copy the whole header's value.
        let token = token.map(|token| token.trim().trim_start_matches("Bearer ").to_owned());
        match (url, token) {
            (Some(url), Some(token)) => Ok(Self { url, token }),
            (Some(url), None) if is_local(&url) => {
                Ok(Self { url, token: Config::read(&Config::path()?)?.token_of(client)?.to_owned() })
            }
            (Some(url), None) => Err(Code::InvalidArgument.error(format!(
                "the config's token is only for this machine; pass a token with \"{}\"",
                excerpt(&url)
            ))),
            (None, token) => {
                let configured = Self::configured(&Config::path()?, client)?;
                Ok(Self { url: configured.url, token: token.unwrap_or(configured.token) })
            }
        }
    }

    /// The object that most MCP clients take in their settings.
    pub fn to_json(&self) -> Value {
        json!({ "url": self.url, "headers": { "Authorization": format!("Bearer {}", self.token) } })
    }
}

/// Dropping a call's future closes its request, at which the host cancels the call.
#[derive(Clone)]
pub struct Connection {
    http: reqwest::Client,
    endpoint: Endpoint,
}

impl Connection {
    pub fn new(endpoint: Endpoint) -> Result<Self> {
        if !reqwest::Url::parse(&endpoint.url).is_ok_and(|url| url.scheme() == "http") {
            let (given, example) = (excerpt(&endpoint.url), Endpoint::url_for(8765));
            return Err(Code::InvalidArgument.error(format!("\"{given}\" is not an address like {example}")));
        }
        if !endpoint.token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(
                Code::InvalidArgument.error("the token holds a space or a character that is not ASCII")
            );
        }
        // The host is on this machine. A proxy could not reach it, and must not see the token.
        let http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build();
        Ok(Self { http: http.map_err(|cause| Code::Unavailable.error(cause.to_string()))?, endpoint })
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Checks that a dombridge host answers and accepts the token. Returns its version.
    pub async fn greet(&self) -> Result<String> {
        let client = json!({ "name": "dombridge", "version": env!("CARGO_PKG_VERSION") });
        let params = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        let server = &self.post("initialize", params, Duration::from_secs(10)).await?["serverInfo"];
        let version = server["version"].as_str().filter(|_| server["name"] == "dombridge");
        version.map(str::to_owned).ok_or_else(|| self.stranger("it is another MCP server"))
    }

    /// Checks that a call gets through to the extension and back. It needs no grant.
    pub async fn count_tabs(&self) -> Result<usize> {
        let tool = mcp::tool("browser_tabs");
        let tool = tool.ok_or_else(|| Code::Unavailable.error("the catalogue lacks browser_tabs"))?;
        Ok(self.call(tool, Map::new()).await?.value["tabs"].as_array().map_or(0, Vec::len))
    }

    pub async fn call(&self, tool: &McpTool, args: Map<String, Value>) -> Outcome {
        let limit = time_limit(tool.source.spec, &args) + Duration::from_secs(5);
        if serde_json::to_vec(&args).is_ok_and(|json| json.len() > MAX_PAYLOAD_BYTES) {
            let most = MAX_PAYLOAD_BYTES >> 20;
            return Err(Code::TooLarge
                .error(format!("the arguments take more than {most} MiB; send them in several calls")));
        }
        let params = json!({ "name": tool.name, "arguments": args, "_meta": { FOR_PROGRAM_KEY: true } });
        tool.outcome(self.post("tools/call", params, limit).await?)
    }

    async fn post(&self, method: &str, params: Value, limit: Duration) -> Result<Value> {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let message = serde_json::from_value(message);
        let message = message.map_err(|cause| Code::InvalidArgument.error(cause.to_string()))?;
        let mut limits = StreamableHttpResponseLimits::default();
        // A result comes twice, once of them quoted.
        limits.max_json_response_size = 4 * MAX_PAYLOAD_BYTES;
        let (url, token) = (self.endpoint.url.as_str(), Some(self.endpoint.token.clone()));
        let response = self.http.post_message_with_response_limits(
            url.into(),
            message,
            None,
            token,
            HashMap::new(),
            limits,
        );
        let response = tokio::time::timeout(limit, response).await.map_err(|_| {
            Code::Timeout
                .error(format!("{url} did not answer in {} s; run `dombridge doctor`", limit.as_secs()))
        })?;
        let answer = response.and_then(|response| response.expect_json());
        let mut answer = json!(answer.map_err(|cause| self.explain(cause))?);
        let is_unknown = method == "tools/call" && answer["error"]["code"] == ErrorCode::INVALID_PARAMS.0;
        match answer.get_mut("result") {
            Some(result) => Ok(result.take()),
            None if is_unknown => {
                Err(Code::InvalidArgument.error("the host does not have this tool; update it"))
            }
            None => Err(self.stranger(&answer["error"]["message"].to_string())),
        }
    }

    fn explain(&self, cause: StreamableHttpError<reqwest::Error>) -> Error {
        let url = &self.endpoint.url;
        match cause {
            StreamableHttpError::AuthRequired(_) => Code::Denied.error(format!(
                "{url} does not accept this token; `dombridge connection --show-token` prints the right one"
            )),
            StreamableHttpError::Client(cause) if cause.is_connect() => {
                Code::Unavailable.error(format!("no host listens at {url}; {START_ADVICE}"))
            }
            StreamableHttpError::Client(_) => Code::Unavailable
                .error(format!("{url} hung up during the call; check the page before you call again")),
            other => self.stranger(&other.to_string()),
        }
    }

    fn stranger(&self, detail: &str) -> Error {
        let (url, detail) = (&self.endpoint.url, excerpt(detail));
        Code::Unavailable.error(format!(
            "{url} does not answer as a dombridge host ({detail}); check the address, and whether another \
             program has taken the port"
        ))
    }
}

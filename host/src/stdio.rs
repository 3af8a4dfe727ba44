//! MCP on stdin and stdout, for clients that cannot do HTTP. It runs and lists its tools without Firefox.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use dombridge_client::{Config, Connection, Endpoint};
use dombridge_protocol::mcp::{McpTool, ToolSet};
use dombridge_protocol::{Outcome, Request};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{RoleServer, ServiceExt};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use crate::mcp::{Relay, Server};
use crate::surrogates;

struct Forwarder {
    client: String,
    tools: ToolSet,
    /// The latest call's, which keeps its socket open for the next.
    connection: Mutex<Option<Connection>>,
}

impl Relay for Forwarder {
    fn tool_set(&self, _: &RequestContext<RoleServer>) -> ToolSet {
        self.tools
    }

    /// Looks the host up for each call, since `setup` or a new port may come after this process started.
    async fn relay(&self, tool: &McpTool, request: Request, _: &RequestContext<RoleServer>) -> Outcome {
        let endpoint = Endpoint::configured(&Config::path()?, &self.client)?;
        let connection = match &mut *self.connection.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(open) if *open.endpoint() == endpoint => open.clone(),
            other => other.insert(Connection::new(endpoint)?).clone(),
        };
        connection.call(tool, request.args).await
    }
}

pub async fn run(client: String, tools: ToolSet) -> Result<()> {
    if let Ok(config) = Config::read(&Config::path()?) {
        config.token_of(&client)?;
    }
    let (feed, input) = tokio::io::duplex(1 << 16);
    tokio::spawn(copy_stdin(feed));
    match Server(Arc::new(Forwarder { client, tools, connection: Mutex::default() }))
        .serve((input, tokio::io::stdout()))
        .await
    {
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        started => Ok(started?.waiting().await.map(drop)?),
    }
}

async fn copy_stdin(mut feed: DuplexStream) -> std::io::Result<()> {
    let mut lines = BufReader::new(tokio::io::stdin()).split(b'\n');
    while let Some(mut line) = lines.next_segment().await? {
        surrogates::replace_lone(&mut line);
        line.push(b'\n');
        feed.write_all(&line).await?;
    }
    Ok(())
}

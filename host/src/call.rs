//! `dombridge call`: one tool call from a shell.

use std::path::PathBuf;

use anyhow::{Context, Result};
use base64::prelude::*;
use dombridge_client::{Connection, DEFAULT_CLIENT, Endpoint};
use dombridge_protocol::mcp::{self, McpTool};
use dombridge_protocol::{Code, McpShape, Reply};
use serde_json::{Value, json};

use crate::output;

#[derive(clap::Args)]
pub struct Options {
    /// The tool's MCP name, such as browser_snapshot
    #[arg(value_parser = tool_named)]
    tool: &'static McpTool,
    /// Its arguments; a list or an object is JSON
    #[arg(value_name = "KEY=VALUE", value_parser = argument)]
    arguments: Vec<(String, Value)>,
    /// Prints the result as JSON, however large
    #[arg(long)]
    json: bool,
    /// Writes the image, or the text, to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Whose token to use
    #[arg(long, value_name = "NAME", default_value = DEFAULT_CLIENT, conflicts_with = "token")]
    client: String,
    /// The host's address [default: the config's]
    #[arg(long)]
    url: Option<String>,
    /// [default: the config's]
    #[arg(long)]
    token: Option<String>,
}

/// A failed call, which is printed with its code first, because scripts match on that.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Failure(dombridge_protocol::Error);

pub async fn run(options: Options) -> Result<()> {
    let reply = call(&options).await.map_err(Failure)?;
    let Options { tool, json, out, .. } = options;
    let whole = json!({ "value": reply.value, "notices": reply.notices });
    let result = tool.result(Ok(reply));
    let content = result["content"].as_array().into_iter().flatten();
    let text = match json {
        true => result.get("structuredContent").unwrap_or(&whole).to_string(),
        false => content.filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"),
    };
    let Some(out) = out else {
        output::line(text);
        return Ok(());
    };
    let bytes = match result["content"][0]["data"].as_str() {
        Some(image) => {
            let notices = whole["notices"].as_array().into_iter().flatten();
            notices.for_each(|notice| output::line(json!({ "notice": notice })));
            BASE64_STANDARD.decode(image)?
        }
        None => (text + "\n").into_bytes(),
    };
    std::fs::write(&out, bytes).with_context(|| format!("could not write {}", out.display()))
}

async fn call(
    Options { tool, arguments, json, out, client, url, token }: &Options,
) -> dombridge_protocol::Result<Reply> {
    let is_for_program = *json || out.is_some();
    if tool.shape == McpShape::Image && !is_for_program {
        return Err(Code::InvalidArgument.error("the result is an image; pass --out FILE"));
    }
    let connection = Connection::new(Endpoint::completed_for(client, url.clone(), token.clone())?)?;
    let reply = connection.call(tool, tool.request(arguments.iter().cloned().collect()).args).await?;
    if is_for_program { Ok(reply) } else { tool.fit_for_model(reply) }
}

fn tool_named(name: &str) -> Result<&'static McpTool, String> {
    mcp::tool(name).ok_or_else(|| {
        format!("use one of {}", mcp::tools().iter().map(|tool| tool.name).collect::<Vec<_>>().join(", "))
    })
}

/// The value stays text here. The tool's schema says which ones are numbers, lists and so on.
fn argument(pair: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = pair.split_once('=').ok_or("write it as KEY=VALUE, such as tab_id=3")?;
    Ok((key.to_owned(), value.into()))
}

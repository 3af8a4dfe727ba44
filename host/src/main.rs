//! The `dombridge` binary: the native host that serves MCP, and the commands around it.

mod assets;
mod call;
mod cli;
mod demo;
mod firefox;
mod install;
mod mcp;
mod output;
mod serve;
mod signals;
mod skill;
mod stdio;
mod surrogates;
mod tokens;

use std::process::ExitCode;

use anyhow::Result;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use cli::Command;
use install::{doctor, profiles, registration, setup, uninstall};

fn main() -> ExitCode {
    let command = Command::from_arguments();
    start_log();
    match block_on(command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            match error.downcast_ref::<call::Failure>() {
                Some(failure) => eprintln!("{failure}"),
                None => eprintln!("error: {}", output::reason(&error)),
            }
            ExitCode::FAILURE
        }
    }
}

fn block_on(command: Command) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(run(command));
    // An ordinary drop would wait for a read of stdin.
    runtime.shutdown_background();
    result
}

async fn run(command: Command) -> Result<()> {
    match command {
        Command::Demo { port } => demo::run(port).await,
        Command::Firefox(options) => firefox::run(options).await,
        Command::Connection { client, show_token, tools, .. } => {
            let mut connection = tokens::connection(&client, show_token)?;
            connection["url"] =
                [connection["url"].as_str().unwrap_or_default(), tools.query()].concat().into();
            output::line(format!("{connection:#}"));
            Ok(())
        }
        Command::Call(options) => call::run(options).await,
        Command::Skill => {
            output::line(skill::text());
            Ok(())
        }
        Command::Token(action) => tokens::run(action),
        Command::Setup(options) => setup::run(options).await,
        Command::InstallNative { executable, json } => {
            registration::install_native(executable.as_deref(), json)
        }
        Command::Uninstall { profile, json } => uninstall::run(profile.as_deref(), json),
        Command::Profiles { json } => profiles::list(json),
        Command::Doctor(options) => doctor::run(options).await,
        Command::Stdio { client, tools } => stdio::run(client, tools).await,
        Command::Licenses => assets::notices().map(output::line),
        Command::Serve => serve::run().await,
    }
}

fn start_log() {
    let asked: Option<Targets> = std::env::var("RUST_LOG").ok().and_then(|filter| filter.parse().ok());
    let filter = asked.unwrap_or_else(|| Targets::new().with_target("dombridge", Level::WARN));
    // Below this level rmcp logs whole messages, with what a client types into a password field.
    let private = Targets::new().with_default(Level::TRACE).with_target("rmcp", Level::ERROR);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(filter).with(private).init();
}

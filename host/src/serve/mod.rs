//! The native host. Firefox starts it, and it serves MCP on loopback until Firefox closes its stdin.

mod cancel;
mod frames;
mod guard;
mod http;
mod keep_alive;
mod link;
mod roster;
mod uploads;

use std::io::{self, IsTerminal};
use std::net::Ipv4Addr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use dombridge_client::{Config, Endpoint};
use dombridge_protocol::native::ToExtension;
use tokio::net::TcpListener;

use crate::output::reason;
use link::Link;
use roster::Roster;

/// How long a revoked token's calls and widgets can go on while no client calls.
const TOKEN_CHECK: Duration = Duration::from_millis(100);

pub async fn run() -> Result<()> {
    ensure!(
        !io::stdin().is_terminal(),
        "Firefox starts this command itself; run `dombridge setup` once, or try `dombridge firefox`"
    );
    let (listener, greeting, roster) = match listen().await {
        Ok(listening) => listening,
        Err(cause) => {
            frames::write(&mut io::stdout(), &ToExtension::Failed { reason: reason(&cause) })?;
            return Err(cause);
        }
    };
    frames::write(&mut io::stdout(), &greeting)?;
    let (link, closed) = Link::start(io::stdin(), io::stdout(), roster);
    tokio::select! {
        served = http::serve(listener, link.clone(), Config::path()?) => Ok(served?),
        () = follow_tokens(&link) => Ok(()),
        _ = closed => {
            tracing::info!("Firefox has closed the connection");
            // Lets the calls in flight take their errors to their clients.
            tokio::time::sleep(Duration::from_millis(50)).await;
            Ok(())
        }
    }
}

async fn follow_tokens(link: &Link) {
    loop {
        tokio::time::sleep(TOKEN_CHECK).await;
        link.check_tokens();
    }
}

async fn listen() -> Result<(TcpListener, ToExtension, Roster)> {
    let path = Config::path()?;
    let config = Config::read_or_create(&path)?;
    let listener =
        if config.port == 0 { pick_port(&path).await? } else { take_port(config.port, &path).await? };
    let url = Endpoint::url_for(listener.local_addr()?.port());
    tracing::info!("listening at {url}");
    let executable = std::env::current_exe()?.display().to_string();
    let roster = Roster::new(path, config);
    let (token, clients) = (roster.config.token.clone(), Some(roster.clients.clone()));
    let config_home = std::env::var("XDG_CONFIG_HOME").ok();
    Ok((listener, ToExtension::Listening { url, token, executable, config_home, clients }, roster))
}

async fn take_port(port: u16, config: &Path) -> Result<TcpListener> {
    match bind(port).await {
        Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => bail!(
            "port {port} is in use, perhaps by ff-mcp or by dombridge in another Firefox profile; stop that, \
             or set another \"port\" in {}",
            config.display()
        ),
        bound => {
            bound.with_context(|| format!("cannot listen on port {port}; change it in {}", config.display()))
        }
    }
}

/// Prefers the port that it had last time, so that clients carry on.
async fn pick_port(config: &Path) -> Result<TcpListener> {
    let listener = match bind(Config::picked_port(config).unwrap_or(0)).await {
        Ok(listener) => listener,
        Err(_) => bind(0).await?,
    };
    Config::record_picked_port(config, listener.local_addr()?.port())?;
    Ok(listener)
}

/// After a quick Stop and Start, the host before this one may need a moment to let go of the port.
async fn bind(port: u16) -> io::Result<TcpListener> {
    for _ in 0..20 {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
            Err(cause) if cause.kind() == io::ErrorKind::AddrInUse => {}
            bound => return bound,
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    Err(io::ErrorKind::AddrInUse.into())
}

//! Takes over ff-mcp's token and port, so that its clients need no new settings.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, ensure};
use dombridge_client::Config;

/// Returns what the user should know, if ff-mcp is there.
pub fn offer(config: &Path, agreed: bool) -> Result<Option<String>> {
    let theirs = Config::home()?.join("ff-mcp").join("config.json");
    ensure!(theirs.exists() || !agreed, "{} does not exist; leave out --import-ff-mcp", theirs.display());
    if !agreed {
        let Ok(found) = Config::read(&theirs) else { return Ok(None) };
        if Config::read(config).is_ok_and(|ours| ours.token == found.token) {
            return Ok(None);
        }
        if config.exists() || !ask()? {
            return Ok(Some(
                "ff-mcp is set up here. To take over its token and port, add --import-ff-mcp.".into(),
            ));
        }
    }
    let Config { token, port, allowed_origins, .. } = Config::read(&theirs)?;
    Config::update(config, |ours| {
        (ours.token, ours.port) = (token, port);
        for origin in allowed_origins {
            if !ours.allowed_origins.contains(&origin) {
                ours.allowed_origins.push(origin);
            }
        }
        Ok(())
    })?;
    Ok(Some(format!(
        "Took over ff-mcp's token and port. Press Stop in its popup, so that port {port} is free."
    )))
}

fn ask() -> Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(false);
    }
    eprint!("ff-mcp is set up here. Take over its token and port, so that its clients keep working? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

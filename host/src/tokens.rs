//! `dombridge token` and `dombridge connection`. The extension keeps the grants of each token apart.

use std::collections::BTreeSet;
use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::Result;
use dombridge_client::{Config, DEFAULT_CLIENT, Endpoint, random_hex};
use dombridge_protocol::Code;
use dombridge_protocol::native::Clients;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::output;

#[derive(clap::Subcommand)]
pub enum Action {
    /// Makes a token for a new client, and prints its connection
    Add {
        /// What the popup and the audit log call this client
        #[arg(value_parser = client_name)]
        name: String,
    },
    /// Lists the clients, without their tokens
    List {
        /// Prints JSON
        #[arg(long)]
        json: bool,
    },
    /// Ends a token at once; the client "default" gets a new one
    Revoke {
        /// The client's name
        name: String,
    },
}

pub fn run(action: Action) -> Result<()> {
    let path = Config::path()?;
    match action {
        Action::Add { name } => {
            Config::update(&path, |config| {
                if config.token_of(&name).is_ok() {
                    let advice =
                        format!("`dombridge connection --client {name} --show-token` prints its token");
                    return Err(
                        Code::InvalidArgument.error(format!("the client \"{name}\" exists; {advice}"))
                    );
                }
                config.clients.insert(name.clone(), random_hex(32)?);
                Ok(())
            })?;
            output::line(connection(&name, true)?);
        }
        Action::List { json } => {
            let config = Config::read_or_create(&path)?;
            let names: Vec<_> = config.tokens().map(|(name, _)| name).collect();
            output::line(if json { json!(names).to_string() } else { names.join("\n") });
        }
        Action::Revoke { name } => {
            Config::update(&path, |config| {
                config.token_of(&name)?;
                note_revoked(&path, &name)?;
                if name == DEFAULT_CLIENT {
                    config.token = random_hex(32)?;
                }
                config.clients.remove(&name);
                Ok(())
            })?;
            output::line(format!(
                "The token of \"{name}\" no longer works. Its calls, widgets and grants end, and the rules that \
                 name it are switched off."
            ));
            if name == DEFAULT_CLIENT {
                output::line("The popup and `dombridge connection --show-token` give the new token.");
            }
        }
    }
    Ok(())
}

/// Hides the token unless asked, because this output tends to end up in chats and bug reports.
pub fn connection(client: &str, show_token: bool) -> Result<Value> {
    let path = Config::path()?;
    if Config::read_or_create(&path)?.port == 0 && Config::picked_port(&path).is_none() {
        let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        Config::record_picked_port(&path, free)?;
    }
    let mut endpoint = Endpoint::configured(&path, client)?;
    if !show_token {
        endpoint.token = "<hidden; see dombridge connection --show-token>".to_owned();
    }
    Ok(endpoint.to_json())
}

/// What the extension needs to tell a new token from an old one of the same name.
pub fn clients(config: &Config, path: &Path) -> Clients {
    let fingerprint =
        |token| Sha256::digest(token).iter().take(16).map(|byte| format!("{byte:02x}")).collect();
    let fingerprints = config.tokens().map(|(name, token)| (name.to_owned(), fingerprint(token))).collect();
    Clients { fingerprints, ever_revoked: ever_revoked(path) }
}

fn revoked_file(config: &Path) -> PathBuf {
    config.with_file_name("revoked")
}

fn ever_revoked(config: &Path) -> BTreeSet<String> {
    fs::read_to_string(revoked_file(config)).unwrap_or_default().lines().map(str::to_owned).collect()
}

/// For an extension that has rules of the first release, and has never seen the token that they were for.
fn note_revoked(config: &Path, name: &str) -> dombridge_protocol::Result<()> {
    let (path, mut names) = (revoked_file(config), ever_revoked(config));
    names.insert(name.to_owned());
    fs::write(&path, names.into_iter().map(|name| name + "\n").collect::<String>())
        .map_err(|cause| Code::Unavailable.error(format!("{} cannot be written: {cause}", path.display())))
}

fn client_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
    if is_plain && (1..=40).contains(&name.chars().count()) {
        Ok(name.to_owned())
    } else {
        Err("use up to 40 letters, digits, dots, hyphens and underscores")
    }
}

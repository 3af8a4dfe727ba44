//! The config's tokens, as they were when last looked at.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use dombridge_client::Config;
use dombridge_protocol::native::{Clients, ToExtension};

use crate::tokens;

pub struct Roster {
    path: PathBuf,
    /// Comparing these spares a call the parsing and the hashing.
    bytes: Vec<u8>,
    pub config: Config,
    pub clients: Clients,
}

impl Roster {
    pub fn new(path: PathBuf, config: Config) -> Self {
        Self { clients: tokens::clients(&config, &path), config, bytes: Vec::new(), path }
    }

    /// If the tokens have changed, gives the clients whose token has ended. A broken config changes nothing:
    /// no request gets through meanwhile.
    pub fn refresh(&mut self) -> Option<BTreeSet<String>> {
        let bytes = fs::read(&self.path).ok().filter(|bytes| *bytes != self.bytes)?;
        let next = Self { bytes, ..Self::new(self.path.clone(), Config::read(&self.path).ok()?) };
        let (before, now) = (std::mem::replace(self, next).clients.fingerprints, &self.clients.fingerprints);
        let has_ended = |name: &&String| before.get(*name) != now.get(*name);
        (before != *now).then(|| before.keys().filter(has_ended).cloned().collect())
    }

    pub fn message(&self) -> ToExtension {
        ToExtension::Tokens { token: self.config.token.clone(), clients: self.clients.clone() }
    }
}

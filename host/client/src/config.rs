//! `dombridge/config.json`: the port, the tokens and the allowed origins.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};

use dombridge_protocol::{Arguments, Code, Error, Result};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::files;

/// The name of the client that holds the config's `token`.
pub const DEFAULT_CLIENT: &str = "default";
const FORMAT_VERSION: u32 = 1;
const DEFAULT_PORT: u16 = 8765;
const SHORTEST_TOKEN: usize = 32;

#[derive(Clone, PartialEq, Serialize)]
pub struct Config {
    version: u32,
    pub token: String,
    /// With 0 the host picks a free one, and records it for clients.
    pub port: u16,
    pub allowed_origins: Vec<String>,
    /// An upload may name files under these folders.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub upload_dirs: Vec<PathBuf>,
    /// More tokens, by the name of their client.
    pub clients: BTreeMap<String, String>,
    /// Keys that this version does not know. They survive a rewrite.
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Config {
    /// The folder that holds each program's settings.
    pub fn home() -> Result<PathBuf> {
        let variable = if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" };
        let named = std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let home = named.or_else(|| Some(std::env::home_dir()?.join(".config")));
        home.ok_or_else(|| Code::Unavailable.error(format!("there is no home folder; set {variable}")))
    }

    pub fn path() -> Result<PathBuf> {
        Ok(Self::home()?.join("dombridge").join("config.json"))
    }

    pub fn random() -> Result<Self> {
        Ok(Self {
            version: FORMAT_VERSION,
            token: random_hex(32)?,
            port: DEFAULT_PORT,
            allowed_origins: Vec::new(),
            upload_dirs: Vec::new(),
            clients: BTreeMap::new(),
            others: Map::new(),
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => fault(path, "does not exist; run `dombridge setup`"),
            _ => fault(path, format!("cannot be read: {cause}")),
        })?;
        let text = files::decode(&bytes).ok_or_else(|| fault(path, "is not UTF-8 text; save it as UTF-8"))?;
        let broken = |reason| fault(path, format!("{reason}; correct it, or delete the file"));
        let keys: Map<String, Value> = serde_json::from_str(&text)
            .map_err(|cause| broken(format!("is not a JSON object in UTF-8: {cause}")))?;
        let version = keys.get("version").and_then(Value::as_u64);
        if let Some(version) = version.filter(|version| *version > FORMAT_VERSION.into()) {
            return Err(fault(path, format!("has format version {version}; install a newer dombridge")));
        }
        Self::parse(keys).map_err(broken)
    }

    /// Never touches a file that exists, however broken.
    pub fn read_or_create(path: &Path) -> Result<Self> {
        if !path.exists() {
            Self::random()?.create(path)?;
        }
        Self::read(path)
    }

    pub fn create(&self, path: &Path) -> Result<()> {
        files::create(path, &self.to_json()).map_err(|cause| unwritable(path, cause))
    }

    /// Reads, changes and rewrites the file, one process at a time.
    pub fn update<T>(path: &Path, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        Self::read_or_create(path)?;
        let lock = File::create(path.with_extension("lock")).and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|cause| unwritable(path, cause))?;
        let mut config = Self::read(path)?;
        let changed = change(&mut config)?;
        files::replace(path, &config.to_json()).map_err(|cause| unwritable(path, cause))?;
        Ok(changed)
    }

    /// Each client's name and token.
    pub fn tokens(&self) -> impl Iterator<Item = (&str, &str)> {
        let named = self.clients.iter().map(|(name, token)| (name.as_str(), token.as_str()));
        [(DEFAULT_CLIENT, self.token.as_str())].into_iter().chain(named)
    }

    pub fn token_of(&self, client: &str) -> Result<&str> {
        self.tokens().find(|(name, _)| *name == client).map(|(_, token)| token).ok_or_else(|| {
            Code::InvalidArgument
                .error(format!("there is no client \"{client}\"; see `dombridge token list`"))
        })
    }

    /// Where clients find the host, for this config at `path`.
    pub fn port_in_use(&self, path: &Path) -> Option<u16> {
        Some(self.port).filter(|port| *port != 0).or_else(|| Self::picked_port(path))
    }

    /// The port that the host took last, if the config at `path` leaves the choice to it.
    pub fn picked_port(path: &Path) -> Option<u16> {
        files::read_text(&path.with_file_name("port")).ok()?.trim().parse().ok()
    }

    pub fn record_picked_port(path: &Path, port: u16) -> Result<()> {
        let path = path.with_file_name("port");
        files::replace(&path, port.to_string().as_bytes()).map_err(|cause| unwritable(&path, cause))
    }

    fn to_json(&self) -> Vec<u8> {
        (serde_json::to_string_pretty(self).unwrap_or_default() + "\n").into_bytes()
    }

    fn parse(mut others: Map<String, Value>) -> std::result::Result<Self, String> {
        let mut keys = Arguments::new("config", &mut others);
        let wrong = |key: &'static str, right: &'static str| move |_| format!("needs {right} as \"{key}\"");
        keys.take::<Option<u32>>("version").map_err(wrong("version", "a whole number"))?;
        let token = keys.take("token").map_err(wrong("token", "a string"))?;
        let port: Option<_> = keys.take("port").map_err(wrong("port", "a number from 0 to 65535"))?;
        let origins: Option<_> =
            keys.take("allowed_origins").map_err(wrong("allowed_origins", "a list of strings"))?;
        let folders = keys.take::<Option<Vec<PathBuf>>>("upload_dirs").ok().map(Option::unwrap_or_default);
        let is_whole = |folder: &PathBuf| folder.is_absolute() || folder.starts_with("~");
        let upload_dirs = folders
            .filter(|folders| folders.iter().all(is_whole))
            .ok_or("needs a list of whole paths as \"upload_dirs\"")?;
        let clients: Option<_> = keys.take("clients").map_err(wrong("clients", "tokens by name"))?;
        let config = Self {
            version: FORMAT_VERSION,
            token,
            port: port.unwrap_or(DEFAULT_PORT),
            allowed_origins: origins.unwrap_or_default(),
            upload_dirs,
            clients: clients.unwrap_or_default(),
            others,
        };
        config.token_fault().map_or(Ok(config), Err)
    }

    fn token_fault(&self) -> Option<String> {
        if self.clients.contains_key(DEFAULT_CLIENT) {
            return Some(format!(
                "lists \"{DEFAULT_CLIENT}\" in \"clients\", but that name goes with \"token\""
            ));
        }
        self.tokens().enumerate().find_map(|(index, (name, token))| {
            let fault = if token.len() < SHORTEST_TOKEN {
                format!("is too short, with fewer than {SHORTEST_TOKEN} characters")
            } else if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
                "holds a space or a character that is not ASCII".to_owned()
            } else {
                let (twin, _) = self.tokens().take(index).find(|(_, earlier)| *earlier == token)?;
                format!("is also that of \"{twin}\"")
            };
            Some(format!("has a token for the client \"{name}\" that {fault}"))
        })
    }
}

pub fn random_hex(bytes: usize) -> Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)
        .map_err(|cause| Code::Unavailable.error(format!("the system gives no random numbers: {cause}")))?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

fn fault(path: &Path, reason: impl Display) -> Error {
    Code::Unavailable.error(format!("{} {reason}", path.display()))
}

fn unwritable(path: &Path, cause: std::io::Error) -> Error {
    fault(path, format!("cannot be written: {cause}"))
}

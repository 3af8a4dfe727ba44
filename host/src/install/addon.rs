//! The extension's file in a profile.

use std::fmt;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dombridge_client::files;
use dombridge_protocol::native::EXTENSION_ID;
use serde_json::Value;
use zip::ZipArchive;

use super::installation::Installation;
use super::removal::remove_if_there;
use super::{manifests, preferences, unsigned};
use crate::assets;

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Absent,
    /// Its file is there, and Firefox has not taken it yet.
    Waiting,
    Disabled,
    Enabled,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Absent => "not installed",
            Self::Waiting => "waiting for Firefox's next start",
            Self::Disabled => "disabled",
            Self::Enabled => "enabled",
        })
    }
}

pub fn state(profile: &Path) -> State {
    if !file_in(profile).exists() {
        return State::Absent;
    }
    let known = manifests::read(&profile.join("extensions.json")).unwrap_or_default();
    match known["addons"].as_array().into_iter().flatten().find(|addon| addon["id"] == EXTENSION_ID) {
        Some(addon) if addon["active"] == true => State::Enabled,
        Some(_) => State::Disabled,
        None => State::Waiting,
    }
}

/// Firefox gives each extension that it loads an id of the profile's own, and takes that back at its removal.
/// It is the only trace of a temporary add-on.
pub fn has_been_loaded(profile: &Path) -> bool {
    preferences::saved(profile, "extensions.webextensions.uuids")
        .is_some_and(|ids| ids.contains(EXTENSION_ID))
}

/// Firefox grants this only if the extension runs at its installation. A file that the user has to enable
/// first never gets it.
pub fn may_reach_sites(profile: &Path) -> bool {
    let granted = manifests::read(&profile.join("extension-preferences.json")).unwrap_or_default();
    let mut origins = granted[EXTENSION_ID]["origins"].as_array().into_iter().flatten();
    origins.any(|origin| origin == "<all_urls>" || origin == "*://*/*")
}

pub struct Xpi {
    bytes: Vec<u8>,
    /// It holds a signature. Firefox checks whether that is valid.
    pub signed: bool,
}

impl Xpi {
    /// The file that was asked for, else the one inside this program.
    pub fn load(asked: Option<&Path>) -> Result<Self> {
        let Some(path) = asked else { return Self::check(assets::xpi()?) };
        let checked = std::fs::read(path).map_err(anyhow::Error::from).and_then(Self::check);
        checked.with_context(|| format!("--xpi {} is not dombridge's extension", path.display()))
    }

    fn check(bytes: Vec<u8>) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(&bytes))?;
        let manifest: Value = serde_json::from_reader(archive.by_name("manifest.json")?)?;
        let id = &manifest["browser_specific_settings"]["gecko"]["id"];
        ensure!(id == EXTENSION_ID, "its id is {id}, not \"{EXTENSION_ID}\"");
        let signed =
            ["META-INF/cose.sig", "META-INF/mozilla.rsa"].iter().any(|name| archive.by_name(name).is_ok());
        Ok(Self { bytes, signed })
    }

    /// Firefox picks the file up at its next start.
    pub fn install(&self, profile: &Path, firefox: Option<&Installation>) -> Result<PathBuf> {
        let path = file_in(profile);
        files::replace(&path, &self.bytes)
            .with_context(|| format!("cannot write {}; close Firefox and try again", path.display()))?;
        if self.signed { unsigned::forbid(profile) } else { unsigned::allow(profile, firefox) }?;
        Ok(path)
    }

    pub fn unpack(&self, folder: &Path) -> Result<()> {
        remove_if_there(folder.to_owned())?;
        ZipArchive::new(Cursor::new(&self.bytes))?
            .extract(folder)
            .with_context(|| format!("cannot unpack the extension into {}", folder.display()))
    }
}

/// Returns what was there to remove.
pub fn remove(profile: &Path) -> Result<Vec<PathBuf>> {
    unsigned::forbid(profile)?;
    let removals = [file_in(profile), unpacked_in(profile)].map(remove_if_there);
    removals.into_iter().filter_map(Result::transpose).collect()
}

fn file_in(profile: &Path) -> PathBuf {
    profile.join("extensions").join(format!("{EXTENSION_ID}.xpi"))
}

pub fn unpacked_in(profile: &Path) -> PathBuf {
    profile.join("dombridge-extension")
}

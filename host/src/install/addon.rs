//! The extension's file in a profile.

use std::fmt;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dombridge_client::files;
use dombridge_protocol::native::EXTENSION_ID;
use serde_json::Value;
use zip::ZipArchive;

use super::places::Places;
use super::profiles::Profile;
use super::removal::remove_if_there;
use super::{manifests, unsigned};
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
    pub fn install(&self, profile: &Profile) -> Result<PathBuf> {
        let path = file_in(&profile.path);
        files::replace(&path, &self.bytes)
            .with_context(|| format!("cannot write {}; close Firefox and try again", path.display()))?;
        if self.signed { unsigned::forbid(&profile.path) } else { unsigned::allow(&profile.path) }?;
        Ok(path)
    }

    pub fn unpack(&self, folder: &Path) -> Result<()> {
        remove_if_there(folder.to_owned())?;
        ZipArchive::new(Cursor::new(&self.bytes))?
            .extract(folder)
            .with_context(|| format!("cannot unpack the extension into {}", folder.display()))
    }
}

/// A sandboxed Firefox cannot read our folder, but can read its profile.
pub fn unpacked_folder(places: &Places, profile: Option<&Profile>) -> PathBuf {
    match profile.filter(|profile| profile.flavor.is_sandboxed()) {
        Some(profile) => unpacked_in(profile),
        None => places.settings.join("dombridge").join("extension"),
    }
}

/// Returns what was there to remove.
pub fn remove(profile: &Profile) -> Result<Vec<PathBuf>> {
    unsigned::forbid(&profile.path)?;
    let removals = [file_in(&profile.path), unpacked_in(profile)].map(remove_if_there);
    removals.into_iter().filter_map(Result::transpose).collect()
}

fn file_in(profile: &Path) -> PathBuf {
    profile.join("extensions").join(format!("{EXTENSION_ID}.xpi"))
}

fn unpacked_in(profile: &Profile) -> PathBuf {
    profile.path.join("dombridge-extension")
}

//! The user's Firefox profiles, and `dombridge profiles`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use dombridge_client::files;
use ini::{Ini, ParseOption};
use serde::Serialize;
use serde_json::json;

use super::addon::{self, State};
use super::installation::Installation;
use super::places::{Flavor, Places};
use super::preferences;
use crate::output;

#[derive(Clone, Serialize)]
pub struct Profile {
    pub name: String,
    pub path: PathBuf,
    /// Some installation of Firefox starts with it.
    pub default: bool,
    #[serde(rename = "browser")]
    pub(super) flavor: Flavor,
    pub(super) extension: State,
}

impl Profile {
    fn at(path: PathBuf, name: &str, default: bool, flavor: Flavor) -> Self {
        Self { name: name.to_owned(), extension: addon::state(&path), path, default, flavor }
    }

    /// The Firefox that used it last, and its version.
    pub(super) fn last_firefox(&self) -> Option<(Installation, String)> {
        let record = read_ini(&self.path.join("compatibility.ini"))?;
        let record = record.section(Some("Compatibility"))?;
        Some((
            Installation(record.get("LastPlatformDir")?.into()),
            record.get("LastVersion")?.split('_').next()?.to_owned(),
        ))
    }
}

/// Where a temporary add-on is kept. A sandboxed Firefox cannot read our folder, but can read its profile.
pub(super) fn unpacked_folder(places: &Places, profile: Option<&Profile>) -> PathBuf {
    match profile.filter(|profile| profile.flavor.is_sandboxed()) {
        Some(profile) => addon::unpacked_in(&profile.path),
        None => places.settings.join("dombridge").join("extension"),
    }
}

pub fn list(json: bool) -> Result<()> {
    let profiles = discover(&Places::of_user()?);
    let describe = |profile: &Profile| {
        let default = if profile.default { ", default" } else { "" };
        let Profile { name, flavor, extension, path, .. } = profile;
        format!("{name} ({flavor:?}{default}; the extension is {extension})\n  {}", path.display())
    };
    let mut lines: Vec<_> = profiles.iter().map(describe).collect();
    if lines.is_empty() {
        lines.push("There is no profile yet. Firefox makes one at its first start.".to_owned());
    }
    output::report(json, json!(profiles), &lines);
    Ok(())
}

pub(super) fn discover(places: &Places) -> Vec<Profile> {
    places.profile_roots().into_iter().flat_map(|(flavor, root)| listed_in(&root, flavor)).collect()
}

/// The profile with this name, or in this folder.
pub fn named(asked: &str, known: &[Profile]) -> Result<Profile> {
    let folder = Path::new(asked).canonicalize().ok().filter(|folder| folder.is_dir());
    let is_meant = |profile: &&Profile| {
        profile.name == asked || (folder.is_some() && profile.path.canonicalize().ok() == folder)
    };
    match (&known.iter().filter(is_meant).collect::<Vec<_>>()[..], folder) {
        ([only], _) => Ok((*only).clone()),
        ([], Some(folder)) => Ok(Profile::at(folder, asked, false, Flavor::Firefox)),
        ([], None) => bail!("there is no profile \"{asked}\"; `dombridge profiles` lists names and folders"),
        _ => {
            bail!("several profiles are called \"{asked}\"; give the folder that `dombridge profiles` shows")
        }
    }
}

fn listed_in(root: &Path, flavor: Flavor) -> Vec<Profile> {
    let Some(list) = read_ini(&root.join("profiles.ini")) else { return Vec::new() };
    let sections = |prefix: &'static str| {
        list.iter()
            .filter(move |(name, _)| name.is_some_and(|name| name.starts_with(prefix)))
            .map(|(_, keys)| keys)
    };
    // Each installation has a default of its own. `Default=1` counts only where none is listed.
    let defaults: Vec<_> = sections("Install").filter_map(|keys| keys.get("Default")).collect();
    let profiles = sections("Profile").filter_map(|keys| {
        let path = keys.get("Path")?;
        let default =
            if defaults.is_empty() { keys.get("Default") == Some("1") } else { defaults.contains(&path) };
        Some(Profile::at(root.join(path), keys.get("Name")?, default, flavor))
    });
    let mut profiles: Vec<_> = profiles.filter(|profile| profile.path.is_dir()).collect();
    let groups: Vec<_> = sections("Profile").filter_map(|keys| keys.get("StoreID")).collect();
    for folder in members_of(&groups, root) {
        if !profiles.iter().any(|listed| listed.path == folder) {
            let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
            profiles.push(Profile::at(folder, &name, false, flavor));
        }
    }
    profiles
}

/// Of a profile group, `profiles.ini` has only the member that ran last. Firefox makes the others in its
/// usual folder, and notes their group in their preferences.
fn members_of(groups: &[&str], root: &Path) -> Vec<PathBuf> {
    let is_member = |folder: &PathBuf| {
        let group = preferences::saved(folder, "toolkit.profiles.storeID");
        group.is_some_and(|group| groups.contains(&group.trim_matches('"')))
    };
    let listings = [root.read_dir(), root.join("Profiles").read_dir()].into_iter().flatten();
    let mut members: Vec<_> =
        listings.flatten().flatten().map(|entry| entry.path()).filter(is_member).collect();
    members.sort();
    members
}

fn read_ini(path: &Path) -> Option<Ini> {
    let literally = ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
    Ini::load_from_str_opt(&files::read_text(path).ok()?, literally).ok()
}

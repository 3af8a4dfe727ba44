//! Makes the host and its preset known to Firefox: `dombridge install-native`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::manifests::{self, Manifest};
use super::places::{Flavor, Places};
use super::profiles;
use super::removal::remove_if_there;
use crate::output;

pub fn install_native(executable: Option<&Path>, json: bool) -> Result<()> {
    let path = register(&Places::of_user()?, &host_program(executable)?)?;
    let text = format!("Registered the host in {}.", path.display());
    output::report(json, json!({ "native_manifest": path }), &[text]);
    Ok(())
}

pub fn host_program(asked: Option<&Path>) -> Result<PathBuf> {
    let Some(asked) = asked else { return Ok(std::env::current_exe()?) };
    let found = which::which(asked).ok();
    let found =
        found.with_context(|| format!("{} is not a program; correct --executable", asked.display()))?;
    Ok(std::path::absolute(found)?)
}

/// Returns the path of the host's manifest.
pub(super) fn register(places: &Places, executable: &Path) -> Result<PathBuf> {
    for flavor in flavors(places) {
        let path = Manifest::Host.path(places, flavor);
        manifests::write(&path, &manifests::host(executable))?;
        announce(Manifest::Host, &path)?;
    }
    Ok(Manifest::Host.path(places, Flavor::Firefox))
}

/// Has the extension start the host until the user presses Stop. Settings that are there already stay.
pub(super) fn preset_autostart(places: &Places) -> Result<()> {
    let paths = flavors(places).into_iter().map(|flavor| Manifest::Settings.path(places, flavor));
    for path in paths.filter(|path| !path.exists()) {
        manifests::write(&path, &autostart())?;
        announce(Manifest::Settings, &path)?;
    }
    Ok(())
}

pub(super) fn unregister(places: &Places, flavor: Flavor) -> Result<Vec<PathBuf>> {
    // Only the data counts, because another release may have written the rest.
    let found = manifests::read(&Manifest::Settings.path(places, flavor));
    let is_ours = found.is_ok_and(|found| found["data"] == autostart()["data"]);
    let mut removed = Vec::new();
    for manifest in [Manifest::Host].into_iter().chain(is_ours.then_some(Manifest::Settings)) {
        removed.extend(remove_if_there(manifest.path(places, flavor))?);
        if is_announced(manifest) {
            registry(&["delete", &manifest.registry_key(), "/f"]).ok();
        }
    }
    Ok(removed)
}

/// The builds that need manifests of their own.
pub(super) fn flavors(places: &Places) -> Vec<Flavor> {
    let has_librewolf = profiles::discover(places).iter().any(|profile| profile.flavor == Flavor::LibreWolf);
    [Flavor::Firefox].into_iter().chain(has_librewolf.then_some(Flavor::LibreWolf)).collect()
}

fn autostart() -> Value {
    manifests::settings(json!({ "autostart": true }))
}

fn announce(manifest: Manifest, path: &Path) -> Result<()> {
    registry(&["add", &manifest.registry_key(), "/ve", "/d", &path.to_string_lossy(), "/f"])
}

pub(super) fn is_announced(manifest: Manifest) -> bool {
    registry(&["query", &manifest.registry_key(), "/ve"]).is_ok()
}

/// Only Windows has one; elsewhere a manifest's place is enough.
fn registry(arguments: &[&str]) -> Result<()> {
    if cfg!(windows) {
        let done = Command::new("reg").args(arguments).output().context("cannot start reg.exe")?;
        ensure!(done.status.success(), "reg.exe failed: {}", String::from_utf8_lossy(&done.stderr).trim());
    }
    Ok(())
}

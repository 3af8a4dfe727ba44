//! `dombridge uninstall`.

use anyhow::Result;
use dombridge_client::Config;
use serde_json::json;

use super::places::{Flavor, Places};
use super::registration::unregister;
use super::removal::remove_if_there;
use super::{addon, profiles};
use crate::output;

pub fn run(profile: Option<&str>, json: bool) -> Result<()> {
    let places = Places::of_user()?;
    let mut chosen = profiles::discover(&places);
    if let Some(asked) = profile {
        chosen = vec![profiles::named(asked, &chosen)?];
    }
    let mut removed = Vec::new();
    for profile in &chosen {
        removed.extend(addon::remove(&profile.path)?);
    }
    let had_extension = !removed.is_empty();
    let all = profiles::discover(&places);
    // A temporary add-on leaves no trace in a closed profile, so its unpacked folder is the only sign of it.
    let mut unpacked =
        all.iter().map(Some).chain([None]).map(|other| profiles::unpacked_folder(&places, other));
    let others_need_host = all.iter().any(|other| other.extension != addon::State::Absent)
        || (profile.is_some() && unpacked.any(|folder| folder.exists()));
    if !others_need_host {
        removed.extend(remove_if_there(profiles::unpacked_folder(&places, None))?);
        for flavor in [Flavor::Firefox, Flavor::LibreWolf] {
            removed.extend(unregister(&places, flavor)?);
        }
    }
    let mut lines: Vec<_> = removed.iter().map(|path| format!("Removed {}", path.display())).collect();
    if removed.is_empty() && !others_need_host {
        lines.push("Nothing was installed.".to_owned());
    }
    let mut advice = Vec::new();
    if others_need_host {
        advice.push(
            "The host stays, since another profile may use it. Leave out --profile to remove it.".to_owned(),
        );
    }
    if had_extension {
        advice.push(
            "If Firefox is open, it keeps its preferences: in about:config, reset xpinstall.signatures.required, \
             extensions.autoDisableScopes and extensions.startupScanScopes, then restart it."
                .to_owned(),
        );
    }
    advice.extend(
        Some(Config::path()?)
            .filter(|path| path.exists())
            .map(|path| format!("Your tokens stay in {}.", path.display())),
    );
    output::report(json, json!({ "removed": removed, "notes": advice }), &[lines, advice].concat());
    Ok(())
}

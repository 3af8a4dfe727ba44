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
        removed.extend(addon::remove(profile)?);
    }
    let had_extension = !removed.is_empty();
    let others_need_host =
        profiles::discover(&places).iter().any(|other| other.extension != addon::State::Absent);
    if !others_need_host {
        removed.extend(remove_if_there(addon::unpacked_folder(&places, None))?);
        for flavor in [Flavor::Firefox, Flavor::LibreWolf] {
            removed.extend(unregister(&places, flavor)?);
        }
    }
    let mut lines: Vec<_> = removed.iter().map(|path| format!("Removed {}", path.display())).collect();
    if removed.is_empty() {
        lines.push("Nothing was installed.".to_owned());
    }
    let mut advice = Vec::new();
    if had_extension {
        advice.push(
            "If Firefox is open, it keeps its preferences: in about:config, reset \
             xpinstall.signatures.required and extensions.autoDisableScopes, then restart it."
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

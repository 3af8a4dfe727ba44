//! Firefox's preference files. They are bytes and not text here, so that the user's lines stay in any encoding.

use std::path::Path;

use anyhow::{Context, Result};

const USERS: &str = "user_pref(";
const DEFAULT: &str = "pref(";

/// The value that Firefox has saved in this profile, as it is written.
pub fn saved(profile: &Path, name: &str) -> Option<String> {
    value_in(&read(&profile.join("prefs.js")).ok()?, name).map(str::to_owned)
}

pub fn value_in<'a>(text: &'a [u8], name: &str) -> Option<&'a str> {
    last_value(text, USERS, name)
}

pub fn default_in<'a>(text: &'a [u8], name: &str) -> Option<&'a str> {
    last_value(text, DEFAULT, name)
}

pub fn setting(name: &str, value: &str) -> String {
    format!("{USERS}\"{name}\", {value});")
}

pub fn name_set_by(line: &str) -> Option<&str> {
    parse(line, USERS).map(|(name, _)| name)
}

pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

/// A file that does not exist is empty.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    match std::fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        read => read.with_context(|| format!("cannot read {}", path.display())),
    }
}

fn last_value<'a>(text: &'a [u8], opening: &str, name: &str) -> Option<&'a str> {
    let settings = lines(text).filter_map(|line| parse(line.utf8_chunks().next()?.valid(), opening));
    settings.filter(|(found, _)| *found == name).last().map(|(_, value)| value)
}

/// The name and the value that a line sets.
fn parse<'a>(line: &'a str, opening: &str) -> Option<(&'a str, &'a str)> {
    let (name, value) = line.trim().strip_prefix(opening)?.split_once(')')?.0.split_once(',')?;
    Some((name.trim().trim_matches(['"', '\'']), value.trim()))
}

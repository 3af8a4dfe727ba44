//! The preferences with which Firefox ESR runs an unsigned extension from its profile, and their undoing.

use std::path::Path;

use anyhow::{Context, Result};
use dombridge_client::files;

const SIGNATURES: &str = "xpinstall.signatures.required";
const DISABLED_SCOPES: &str = "extensions.autoDisableScopes";
const ALL_SCOPES: i32 = 15;
const PROFILE_SCOPE: i32 = 1;

const MARK: &str = " // dombridge setup";
/// Follows the mark, with the value that the user had in `prefs.js`.
const FORMER: &str = ", was ";

/// Adds to `user.js` what the user has not set already.
pub fn allow(profile: &Path) -> Result<()> {
    let path = profile.join("user.js");
    let (mut text, saved) = (read(&path)?, read(&profile.join("prefs.js"))?);
    let current = |name| value_in(&text, name).or_else(|| value_in(&saved, name));
    let scopes = current(DISABLED_SCOPES).and_then(|value| value.parse().ok()).unwrap_or(ALL_SCOPES);
    let mut added = String::new();
    for (name, value) in [(SIGNATURES, "false"), (DISABLED_SCOPES, &(scopes & !PROFILE_SCOPE).to_string())] {
        if current(name) != Some(value) {
            let former = value_in(&saved, name).map(|former| format!("{FORMER}{former}")).unwrap_or_default();
            added += &format!("{}{MARK}{former}\n", setting(name, value));
        }
    }
    if added.is_empty() {
        return Ok(());
    }
    if text.last().is_some_and(|last| *last != b'\n') {
        text.push(b'\n');
    }
    text.extend(added.into_bytes());
    write(&path, &text)
}

/// Takes back the lines that [`allow`] added, and Firefox's copies of them in `prefs.js`.
pub fn forbid(profile: &Path) -> Result<()> {
    let path = profile.join("user.js");
    for line in lines(&read(&path)?).filter_map(|line| str::from_utf8(line.trim_ascii()).ok()) {
        let Some(((ours, note), (name, _))) = line.split_once(MARK).zip(parse(line)) else { continue };
        let former = note.strip_prefix(FORMER).map(|value| setting(name, value) + "\n");
        replace_line(&profile.join("prefs.js"), ours, &former.unwrap_or_default())?;
        replace_line(&path, line, "")?;
    }
    Ok(())
}

fn setting(name: &str, value: &str) -> String {
    format!("user_pref(\"{name}\", {value});")
}

/// The name and the value that a line sets.
fn parse(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().strip_prefix("user_pref(")?.split_once(')')?.0.split_once(',')?;
    Some((name.trim().trim_matches(['"', '\'']), value.trim()))
}

fn value_in<'a>(text: &'a [u8], name: &str) -> Option<&'a str> {
    let settings = lines(text).filter_map(|line| parse(line.utf8_chunks().next()?.valid()));
    settings.filter(|(found, _)| *found == name).last().map(|(_, value)| value)
}

fn replace_line(path: &Path, old: &str, new: &str) -> Result<()> {
    let text = read(path)?;
    let changed =
        lines(&text).map(|line| if line.trim_ascii() == old.as_bytes() { new.as_bytes() } else { line });
    let changed = changed.collect::<Vec<_>>().concat();
    if changed == text { Ok(()) } else { write(path, &changed) }
}

/// Bytes and not text, so that the user's own lines stay as they are in any encoding.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

fn read(path: &Path) -> Result<Vec<u8>> {
    match std::fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        read => read.with_context(|| format!("cannot read {}", path.display())),
    }
}

fn write(path: &Path, text: &[u8]) -> Result<()> {
    files::replace(path, text).with_context(|| format!("cannot write {}", path.display()))
}

//! The preferences with which Firefox runs an unsigned extension from its profile, and their undoing.

use std::path::Path;

use anyhow::{Context, Result};
use dombridge_client::files;

use super::installation::Installation;
use super::preferences::{lines, name_set_by, read, setting, value_in};

const SIGNATURES: &str = "xpinstall.signatures.required";
const DISABLED_SCOPES: &str = "extensions.autoDisableScopes";
/// The default of Mozilla's builds. Debian's is 3, so that its packaged extensions run.
const ALL_SCOPES: i32 = 15;
/// Where Firefox looks for new files as it starts. One that it finds later needs a second start, and gets no sites.
const SCANNED_SCOPES: &str = "extensions.startupScanScopes";
const PROFILE_SCOPE: i32 = 1;

const MARK: &str = " // dombridge setup";
/// Follows the mark, with the value that the user had in `prefs.js`.
const FORMER: &str = ", was ";

/// Adds to `user.js` what the user has not set already.
pub fn allow(profile: &Path, firefox: Option<&Installation>) -> Result<()> {
    // The lines of an earlier run must not pass for the user's choice.
    forbid(profile)?;
    let path = profile.join("user.js");
    let (mut text, saved) = (read(&path)?, read(&profile.join("prefs.js"))?);
    let current = |name| value_in(&text, name).or_else(|| value_in(&saved, name));
    let scopes = |name| {
        let default = firefox.and_then(|firefox| firefox.default_of(name));
        current(name).or(default).and_then(|value| value.parse::<i32>().ok())
    };
    let disabled = (scopes(DISABLED_SCOPES).unwrap_or(ALL_SCOPES) & !PROFILE_SCOPE).to_string();
    let scanned = (scopes(SCANNED_SCOPES).unwrap_or_default() | PROFILE_SCOPE).to_string();
    let mut added = String::new();
    for (name, value) in [(SIGNATURES, "false"), (DISABLED_SCOPES, &disabled), (SCANNED_SCOPES, &scanned)] {
        if current(name).as_deref() != Some(value) {
            let former = value_in(&saved, name).map(|former| format!("{FORMER}{former}")).unwrap_or_default();
            added += &format!("{}{MARK}{former}\n", setting(name, value));
        }
    }
    if added.is_empty() {
        return Ok(());
    }
    if text.last().is_some_and(|last| !b"\r\n".contains(last)) {
        text.push(b'\n');
    }
    text.extend(added.into_bytes());
    write(&path, &text)
}

/// Takes back the lines that [`allow`] added, and Firefox's copies of them in `prefs.js`.
pub fn forbid(profile: &Path) -> Result<()> {
    let path = profile.join("user.js");
    for line in lines(&read(&path)?).filter_map(|line| str::from_utf8(line.trim_ascii()).ok()) {
        let Some(((ours, note), name)) = line.split_once(MARK).zip(name_set_by(line)) else { continue };
        let former = note.strip_prefix(FORMER).map(|value| setting(name, value) + "\n");
        replace_line(
            &profile.join("prefs.js"),
            ours.trim_start_matches('\u{feff}'),
            &former.unwrap_or_default(),
        )?;
        replace_line(&path, line, "")?;
    }
    Ok(())
}

fn replace_line(path: &Path, old: &str, new: &str) -> Result<()> {
    let text = read(path)?;
    let changed =
        lines(&text).map(|line| if line.trim_ascii() == old.as_bytes() { new.as_bytes() } else { line });
    let changed = changed.collect::<Vec<_>>().concat();
    if changed == text { Ok(()) } else { write(path, &changed) }
}

fn write(path: &Path, text: &[u8]) -> Result<()> {
    files::replace(path, text).with_context(|| format!("cannot write {}", path.display()))
}

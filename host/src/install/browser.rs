//! Finds the Firefox program, and tells which one it is.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::installation::Installation;
use super::profiles::Profile;

const OLDEST_VERSION: u32 = 150;
const PROGRAM_NAMES: [&str; 3] = ["firefox", "firefox-esr", "librewolf"];
const USUAL: &[&str] = &[
    "firefox",
    "firefox-esr",
    "firefox-devedition",
    "firefox-developer-edition",
    "firefox-nightly",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "/Applications/Firefox Developer Edition.app/Contents/MacOS/firefox",
    "/Applications/Firefox Nightly.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
    r"C:\Program Files\Firefox Developer Edition\firefox.exe",
    r"C:\Program Files\Firefox Nightly\firefox.exe",
];

/// The program that a flag or `FIREFOX_BINARY` names, if one does.
pub fn asked_for(flag: Option<&Path>) -> Result<Option<PathBuf>> {
    let variable = std::env::var_os("FIREFOX_BINARY").filter(|name| !name.is_empty()).map(PathBuf::from);
    let source = if flag.is_some() { "--firefox-binary" } else { "FIREFOX_BINARY" };
    let find = |name| {
        which::which(name)
            .ok()
            .with_context(|| format!("{} is not a program; correct {source}", Path::display(name)))
    };
    flag.or(variable.as_deref()).map(find).transpose()
}

/// The program that used this profile last, else one from the usual places.
pub fn usual(profile: Option<&Profile>) -> Result<PathBuf> {
    let folder = profile.and_then(Profile::last_firefox).map(|(last, _)| last.program_folder());
    let beside = folder.iter().flat_map(|folder| PROGRAM_NAMES.map(|name| folder.join(name)));
    beside.chain(USUAL.iter().map(PathBuf::from)).find_map(|name| which::which(name).ok()).with_context(|| {
        format!("Firefox was not found; install Firefox {OLDEST_VERSION} or later, or point FIREFOX_BINARY at it")
    })
}

pub struct Browser {
    pub program: PathBuf,
    /// Such as `153.9.0esr`.
    pub version: String,
}

impl Browser {
    /// Refuses one that is too old for the extension.
    pub fn identify(program: PathBuf) -> Result<Self> {
        let shown = program.display();
        let answer = Command::new(&program).arg("--version").output();
        let answer = answer.with_context(|| format!("cannot start {shown}"))?.stdout;
        let answer = String::from_utf8_lossy(&answer);
        let numbered =
            answer.split_whitespace().find_map(|word| Some((word, word.split_once('.')?.0.parse().ok()?)));
        let (version, major): (_, u32) =
            numbered.with_context(|| format!("{shown} does not tell its version; name a Firefox program"))?;
        ensure!(
            major >= OLDEST_VERSION,
            "{shown} is version {version}; install Firefox {OLDEST_VERSION} or later"
        );
        Ok(Self { version: version.to_owned(), program })
    }

    /// ESR, Nightly, Developer Edition and some forks can keep an unsigned extension.
    pub fn can_keep_unsigned(&self, profile: Option<&Profile>) -> bool {
        self.version.ends_with("esr")
            || is_nightly(&self.version)
            || self.installation(profile).is_some_and(|files| files.can_waive_signing())
    }

    /// Behind a wrapper script, only a profile that it has used tells where it is.
    pub(super) fn installation(&self, profile: Option<&Profile>) -> Option<Installation> {
        let own = Installation::around(&self.program).filter(Installation::exists);
        own.or_else(|| Some(profile.filter(|profile| self.has_used(profile))?.last_firefox()?.0))
    }

    /// A wrapper script hides the program's folder, so the version has to do there.
    pub fn has_used(&self, profile: &Profile) -> bool {
        let Some((last, last_version)) = profile.last_firefox() else { return false };
        // A profile records `158.0b3` as `158.0`, and `153.9.0esr` as `153.9.0`.
        let version = self.version.trim_end_matches("esr").split('b').next();
        match Installation::around(&self.program) {
            Some(own) if own.is_same(&last) => true,
            Some(own) if own.exists() => false,
            _ => version == Some(&last_version),
        }
    }
}

pub(super) fn is_nightly(version: &str) -> bool {
    version.ends_with("a1")
}

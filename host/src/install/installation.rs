//! The folder with a Firefox's own files. They tell what its version does not: Developer Edition has the
//! version of Beta, and distributions change defaults.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::preferences;

/// On macOS the program is in `Contents/MacOS`, and its files are beside that.
const PROGRAM_FOLDER: &str = "MacOS";
const FILES_FOLDER: &str = "Resources";

pub struct Installation(pub PathBuf);

impl Installation {
    /// A guess, since `program` may be a wrapper script; see [`Self::exists`].
    pub fn around(program: &Path) -> Option<Self> {
        let folder = program.canonicalize().ok()?.parent()?.to_owned();
        Some(Self(if folder.ends_with(PROGRAM_FOLDER) {
            folder.with_file_name(FILES_FOLDER)
        } else {
            folder
        }))
    }

    pub fn exists(&self) -> bool {
        self.0.join("omni.ja").exists()
    }

    /// Windows spells a resolved path in a way of its own, so both are resolved.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.canonicalize().is_ok_and(|own| other.0.canonicalize().is_ok_and(|other| own == other))
    }

    pub fn program_folder(&self) -> PathBuf {
        if self.0.ends_with(FILES_FOLDER) { self.0.with_file_name(PROGRAM_FOLDER) } else { self.0.clone() }
    }

    /// Whether it was built to heed `xpinstall.signatures.required`.
    pub fn can_waive_signing(&self) -> bool {
        let constants = self.unpack("omni.ja", "modules/AppConstants.sys.mjs").unwrap_or_default();
        String::from_utf8_lossy(&constants).lines().any(|line| line.trim() == "MOZ_REQUIRE_SIGNING: false,")
    }

    pub fn default_of(&self, preference: &str) -> Option<String> {
        let defaults = self.unpack("browser/omni.ja", "defaults/preferences/firefox.js")?;
        preferences::default_in(&defaults, preference)
    }

    fn unpack(&self, archive: &str, name: &str) -> Option<Vec<u8>> {
        let mut archive = ZipArchive::new(BufReader::new(File::open(self.0.join(archive)).ok()?)).ok()?;
        let mut bytes = Vec::new();
        archive.by_name(name).ok()?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

//! Zip archives that come out the same for the same files: the XPI, and the assets inside the binary.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::shell::Profile;

pub const XPI: &str = "build/dombridge.xpi";
pub const NOTICES: &str = "build/NOTICES.txt";
pub const ASSETS: &str = "build/assets.zip";

pub fn xpi(profile: Profile) -> Result<()> {
    let folder = Path::new("build/extension");
    write(XPI, folder, &files(folder)?, profile)
}

pub fn assets(profile: Profile) -> Result<()> {
    let contents =
        [files(Path::new("build/web"))?, files(Path::new("page-demo"))?, vec![XPI.into(), NOTICES.into()]];
    write(ASSETS, Path::new(""), &contents.concat(), profile)
}

/// Every file below `folder`, in order.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))? {
        let path = entry?.path();
        if !path.is_dir() {
            found.push(path);
        } else if !path.ends_with("node_modules") {
            found.extend(files(&path)?);
        }
    }
    found.sort();
    Ok(found)
}

fn write(archive: &str, base: &Path, files: &[PathBuf], profile: Profile) -> Result<()> {
    let method =
        if profile == Profile::Release { CompressionMethod::Deflated } else { CompressionMethod::Stored };
    let options = SimpleFileOptions::default()
        .compression_method(method)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        zip.start_file(file.strip_prefix(base)?.to_string_lossy().replace('\\', "/"), options)?;
        zip.write_all(&fs::read(file)?)?;
    }
    let bytes = zip.finish()?.into_inner();
    // A newer file would make cargo rebuild the binary that embeds it.
    if fs::read(archive).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    Ok(fs::write(archive, bytes)?)
}

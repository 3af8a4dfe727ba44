use std::path::PathBuf;

use anyhow::{Context, Result};

/// Removes a file or a folder, and returns its path if it was there.
pub(super) fn remove_if_there(path: PathBuf) -> Result<Option<PathBuf>> {
    if !path.exists() {
        return Ok(None);
    }
    let removal = if path.is_dir() { std::fs::remove_dir_all(&path) } else { std::fs::remove_file(&path) };
    removal.with_context(|| format!("cannot remove {}; close Firefox and try again", path.display()))?;
    Ok(Some(path))
}

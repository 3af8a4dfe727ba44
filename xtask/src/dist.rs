//! Writes everything that a release ships.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::assets::{self, Part};
use crate::shell::{Profile, run, step};
use crate::{archive, host, notices, tools};

const NOTICES: &str = "NOTICES.txt";

/// Builds the web assets and the extension, each with its notices, and the archive of both.
pub fn assets(profile: Profile) -> Result<()> {
    assets::build(Part::ALL, profile)?;
    step("Collecting licences");
    let in_browser = notices::in_browser()?;
    for folder in ["build/web", "build/extension"] {
        notices::write(&Path::new(folder).join(NOTICES), &in_browser)?;
    }
    notices::write(Path::new(archive::NOTICES), &(&in_browser | &notices::native("dombridge")?))?;
    archive::xpi(profile)?;
    archive::assets(profile)
}

pub fn pack(folder: &Path, profile: Profile) -> Result<()> {
    assets(profile)?;
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    for file in archive::files(Path::new("build/web"))? {
        copy(&file, &folder.join(file.strip_prefix("build")?))?;
    }
    let binary = host::build_standalone(profile)?;
    for file in [&binary, Path::new(archive::XPI), Path::new(archive::NOTICES)] {
        copy(file, &folder.join(file.file_name().unwrap_or_default()))?;
    }
    step("Packing for npm");
    run(Command::new("node").arg("xtask/npm-package.mjs").arg(env!("CARGO_PKG_VERSION")).arg(folder))?;
    wheel(folder, profile)
}

fn wheel(folder: &Path, profile: Profile) -> Result<()> {
    let mut maturin =
        Command::new(tools::python_environment("maturin", "xtask/requirements-wheel.txt")?.join("maturin"));
    step("Building the wheel");
    // maturin takes licence files only from beside pyproject.toml.
    let notices = Path::new("worker/python").join(NOTICES);
    notices::write(&notices, &notices::native("dombridge-python")?)?;
    maturin.args(["build", "--profile", if profile == Profile::Release { "release" } else { "dev" }]);
    let built = run(maturin.arg("--out").arg(std::path::absolute(folder)?).current_dir("worker/python"));
    fs::remove_file(notices)?;
    built
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    Ok(fs::copy(from, to).map(drop)?)
}

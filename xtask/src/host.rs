//! Builds and runs the `dombridge` binary.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::assets::{self, Part};
use crate::shell::{Profile, cargo, root, run, step, target_dir};
use crate::{archive, tools};

/// A debug build, which reads the assets from this checkout.
pub fn build() -> Result<PathBuf> {
    compile(&mut cargo(), Profile::Dev)
}

/// A build that carries [`archive::ASSETS`] inside.
pub fn build_standalone(profile: Profile) -> Result<PathBuf> {
    compile(cargo().env("DOMBRIDGE_ASSETS", root().join(archive::ASSETS)), profile)
}

fn compile(cargo: &mut Command, profile: Profile) -> Result<PathBuf> {
    step("Compiling the host");
    let release = profile == Profile::Release;
    // Cargo's own config could put the binary somewhere else.
    cargo.args(["build", "--package", "dombridge", "--target-dir"]).arg(target_dir());
    run(cargo.args(release.then_some("--release")))?;
    let binary = target_dir().join(if release { "release" } else { "debug" }).join("dombridge");
    Ok(binary.with_extension(std::env::consts::EXE_EXTENSION))
}

pub fn demo(port: Option<u16>) -> Result<()> {
    assets::build(Part::ALL, Profile::Dev)?;
    let binary = build()?;
    if let Some(firefox) = tools::firefox()? {
        step("For an MCP client, run this with the address below. It prints the URL and headers to use:");
        eprintln!("    FIREFOX_BINARY=\"{}\" \"{}\" firefox ADDRESS", firefox.display(), binary.display());
    }
    run(Command::new(binary).arg("demo").args(port.map(|port| format!("--port={port}"))))
}

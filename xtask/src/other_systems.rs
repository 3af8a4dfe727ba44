//! Checks the host's code for the systems that no test runs on. Clippy links nothing, so it needs no SDK.

use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{run, step, target_dir};
use crate::tools;

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

pub fn clippy() -> Result<()> {
    let programs = tools::conda_environment("other-systems", "xtask/other-systems.yml")?;
    let programs =
        programs.context("checking the host for Windows and macOS needs micromamba; install it")?;
    step("Checking the host for Windows and macOS");
    // Not `cargo clippy`, which would prefer the one in cargo's home folder.
    let mut clippy = Command::new(programs.join("cargo-clippy"));
    clippy.env("CARGO", programs.join("cargo")).env("RUSTC", programs.join("rustc"));
    clippy.args(["clippy", "--locked", "--all-targets", "--package=dombridge", "--package=dombridge-client"]);
    // A folder of its own, because this cargo may be another version than the one that builds the rest.
    clippy.arg("--target-dir").arg(target_dir().join("other-systems"));
    run(clippy.args(TARGETS.map(|target| format!("--target={target}"))).args(["--", "--deny", "warnings"]))
}

//! Paths and child processes.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Dev,
    Release,
}

/// The checkout. Cargo names it at run time, so a target folder that was moved still works.
pub fn root() -> PathBuf {
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).parent().map(Path::to_owned).unwrap_or_default()
}

pub fn target_dir() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from)
}

pub fn step(what: &str) {
    eprintln!("==> {what}");
}

pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("could not start {program}"))?;
    let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
    ensure!(status.success(), "`{program} {}` failed ({status})", arguments.join(" "));
    Ok(())
}

/// The cargo that started xtask.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// A program from an npm package of this workspace.
pub fn npm_program(name: &str) -> Result<Command> {
    let program = which::which_in(name, Some(root().join("node_modules/.bin")), root());
    Ok(Command::new(program.with_context(|| format!("{name} is not in node_modules; run `npm ci`"))?))
}

/// Runs `make` unless it has already succeeded for this `input`, as recorded in the file `stamp`.
pub fn unless_done(stamp: &Path, input: &[u8], make: impl FnOnce() -> Result<()>) -> Result<()> {
    let digest = digest(input);
    if std::fs::read_to_string(stamp).is_ok_and(|recorded| recorded == digest) {
        return Ok(());
    }
    make()?;
    Ok(std::fs::write(stamp, digest)?)
}

pub fn digest(input: &[u8]) -> String {
    use std::hash::{DefaultHasher, Hasher};
    let mut hasher = DefaultHasher::new();
    hasher.write(input);
    format!("{:016x}", hasher.finish())
}

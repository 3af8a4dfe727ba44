//! Starts Firefox in the scratch folder, away from the user's own.

use std::fs::File;
use std::path::Path;

use anyhow::Result;
use tokio::process::Command;

use super::scratch::Scratch;
use crate::install::process::Firefox;

pub fn start(program: &Path, scratch: &Scratch, headless: bool) -> Result<Firefox> {
    let mut command = Command::new(program);
    command.args(["--new-instance", "--remote-debugging-port", "0", "--profile"]).arg(scratch.profile());
    command.args(headless.then_some("--headless"));
    // The host's log comes out through Firefox.
    if std::env::var_os("RUST_LOG").is_some() {
        command.stdout(std::io::stderr());
    } else {
        let log = File::create(scratch.log())?;
        command.stdout(log.try_clone()?).stderr(log);
    }
    // CFFIXED_USER_HOME is HOME to macOS.
    command.envs(["HOME", "CFFIXED_USER_HOME", "TMPDIR"].map(|name| (name, scratch.home())));
    for kind in ["CONFIG", "CACHE", "DATA", "STATE"] {
        command.env_remove(format!("XDG_{kind}_HOME"));
    }
    // X11's credentials stay in the real home.
    if let (None, Some(home)) = (std::env::var_os("XAUTHORITY"), std::env::home_dir()) {
        command.env("XAUTHORITY", home.join(".Xauthority"));
    }
    command.env("MOZ_CRASHREPORTER_DISABLE", "1");
    Firefox::spawn(command)
}

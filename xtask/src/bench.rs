//! Measures release builds beside the peers.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{Profile, run};
use crate::{checks, dist, host, model, tools};

pub fn run_parts(parts: &[String]) -> Result<()> {
    let firefox = tools::firefox()?;
    let geckodriver = tools::installed_or_conda("GECKODRIVER_BINARY", &["geckodriver"])?;
    let mut node = Command::new("node");
    node.env("FIREFOX_BINARY", firefox.context("install Firefox, or point FIREFOX_BINARY at it")?)
        .env(
            "CHROMIUM_BINARY",
            tools::chromium().context("install Chromium, or point CHROMIUM_BINARY at it")?,
        )
        .env("GECKODRIVER_BINARY", geckodriver.context("install geckodriver, which one peer needs")?);
    if parts.iter().any(|part| part == "games") {
        node.env("DOMBRIDGE_MODEL", model::prepare(model::FOR_GAMES)?);
        node.env("LLAMA_SERVER_BINARY", model::server()?.context("install llama.cpp's server")?);
    }
    if parts.is_empty() || parts.iter().any(|part| part == "jobs") {
        node.env("GITEA_BINARY", checks::gitea()?.context("install micromamba, which fetches Gitea")?);
        node.env("DOMBRIDGE_APPS", checks::python_apps()?);
    }
    // One peer's install script would download a driver of its own.
    tools::npm_install(Path::new("tests/bench"), &["--ignore-scripts"])?;
    dist::assets(Profile::Release)?;
    node.env("DOMBRIDGE_BINARY", host::build_standalone(Profile::Release)?);
    // The MCP SDK's HTTP client leaves a listener behind for each call, which Node would warn of each time.
    node.arg("--disable-warning=MaxListenersExceededWarning");
    run(node.arg("tests/bench/main.mjs").args(parts))
}

//! Linters and tests.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::assets::{self, Part};
use crate::shell::{Profile, cargo, npm_program, root, run, step};
use crate::{archive, dist, host, imports, model, other_systems, tools};

pub fn lint() -> Result<()> {
    // The type checker reads the bindings that the build makes.
    assets::build(Part::ALL, Profile::Dev)?;
    step("Checking Rust");
    imports::check()?;
    run(cargo().args(["fmt", "--all", "--check"]))?;
    run(cargo().args(["clippy", "--workspace", "--all-targets", "--locked", "--", "--deny", "warnings"]))?;
    step("Checking JavaScript and TypeScript");
    run(npm_program("biome")?.args(["check", "--error-on-warnings"]))?;
    run(&mut npm_program("tsc")?)?;
    step("Checking the extension");
    let mut web_ext = npm_program("web-ext")?;
    run(web_ext
        .args(["lint", "--self-hosted", "--source-dir", "build/extension"])
        .env("NO_UPDATE_NOTIFIER", "1"))?;
    if let Some(programs) = tools::conda_environment("actionlint", "xtask/actionlint.yml")? {
        step("Checking the workflows");
        run(&mut Command::new(programs.join("actionlint")))?;
    }
    step("Checking Python");
    let python = tools::python_programs()?;
    run(Command::new(python.join("ruff")).args(["format", "--check"]))?;
    run(Command::new(python.join("ruff")).arg("check"))?;
    run(&mut Command::new(python.join("mypy")))
}

pub fn test(full: bool, files: &[String]) -> Result<()> {
    let mut node = Command::new("node");
    let firefox = tools::firefox()?;
    let chromium = tools::chromium();
    provide(&mut node, "FIREFOX_BINARY", firefox, "Firefox 150 or later")?;
    provide(&mut node, "CHROMIUM_BINARY", chromium, "Chromium")?;
    provide(
        &mut node,
        "FIREFOX_ESR_BINARY",
        tools::installed("FIREFOX_ESR_BINARY", &["firefox-esr"]),
        "Firefox ESR",
    )?;
    let with_sdk = tools::python_environment("mcp", "tests/host/requirements.txt")?;
    node.env("DOMBRIDGE_PYTHON", with_sdk.join("python"));
    node.env("PYODIDE_WHEELS", tools::pyodide_wheels("tests/page/wheels.txt")?);
    if full {
        node.env("DOMBRIDGE_FULL", "1");
    }
    if full || std::env::var("BROWSERS").is_ok_and(|names| names.contains("webkit")) {
        let driver = tools::installed("WEBKIT_DRIVER_BINARY", &["WebKitWebDriver"]);
        provide(&mut node, "WEBKIT_DRIVER_BINARY", driver, "WebKitGTK's driver, Xvfb and xauth")?;
    }
    if full && (files.is_empty() || files.iter().any(|file| file.contains("host"))) {
        other_systems::clippy()?;
    }
    let includes = |folder| files.is_empty() || files.iter().any(|file| file.contains(folder));
    if full && includes("jobs") {
        provide(&mut node, "GITEA_BINARY", gitea()?, "micromamba")?;
        node.env("DOMBRIDGE_APPS", python_apps()?);
    }
    if full && includes("sites") {
        tools::npm_install(Path::new("tests/sites"), &["--ignore-scripts"])?;
        node.env("DOMBRIDGE_GENERATORS", tools::python_environment("sites", "tests/sites/requirements.txt")?);
    }
    if includes("pictures") {
        let with_matplotlib = tools::python_environment("matplotlib", "tests/page/matplotlib.txt")?;
        node.env("DOMBRIDGE_MATPLOTLIB", with_matplotlib.join("python"));
    }
    if includes("model") {
        let gguf = model::prepare(model::FOR_TESTS).inspect_err(|cause| eprintln!("warning: {cause:#}")).ok();
        provide(&mut node, "DOMBRIDGE_MODEL", gguf, "the test model with `cargo xtask model`")?;
        if full {
            provide(&mut node, "LLAMA_SERVER_BINARY", model::server()?, "llama.cpp's server")?;
        }
        if full && cfg!(target_os = "linux") {
            provide(&mut node, "DOMBRIDGE_SOFTWARE_GPU", model::software_gpu()?, "micromamba")?;
        }
    }
    if includes("packages") {
        let packages = root().join("build/dist");
        dist::pack(&packages, if full { Profile::Release } else { Profile::Dev })?;
        node.env("DOMBRIDGE_DIST", packages);
    } else {
        assets::build(Part::ALL, Profile::Dev)?;
    }
    if files.is_empty() {
        step("Running Rust tests");
        run(cargo().args(["test", "--workspace", "--locked"]))?;
    }
    node.env("DOMBRIDGE_BINARY", host::build()?);
    step("Running browser tests");
    let files: Vec<_> = if files.is_empty() {
        archive::files(Path::new("tests"))?
            .into_iter()
            .filter(|file| file.to_string_lossy().ends_with(".test.mjs"))
            .collect()
    } else {
        files.iter().map(PathBuf::from).collect()
    };
    let only = std::env::var("ONLY").map(|pattern| format!("--test-name-pattern={pattern}"));
    // A file spends much of its time waiting, so three keep two cores busy.
    run(node.args(["--test", "--test-reporter=spec", "--test-concurrency=3"]).args(only).args(files))
}

/// `None` without micromamba.
pub fn gitea() -> Result<Option<PathBuf>> {
    Ok(tools::conda_environment("gitea", "tests/jobs/gitea.yml")?.map(|bin| bin.join("gitea")))
}

/// The folder with the programs of Django and JupyterLab.
pub fn python_apps() -> Result<PathBuf> {
    tools::python_environment("apps", "tests/jobs/requirements.txt")
}

/// Tests skip what needs a missing program, except in CI.
fn provide(tests: &mut Command, variable: &str, program: Option<PathBuf>, name: &str) -> Result<()> {
    let advice = format!("install {name}, or point {variable} at it");
    match program {
        Some(program) => drop(tests.env(variable, program)),
        None if std::env::var("CI").is_ok_and(|ci| ci == "true") => bail!("CI skips no test: {advice}"),
        None => eprintln!("warning: some tests will be skipped: {advice}"),
    }
    Ok(())
}

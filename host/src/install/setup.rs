//! `dombridge setup`: the config, the manifests and the extension, in one go.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use dombridge_client::{Config, DEFAULT_CLIENT};
use serde_json::json;

use super::addon::Xpi;
use super::browser::{self, Browser};
use super::places::Places;
use super::process::{Firefox, poll};
use super::profiles::{self, Profile};
use super::{ff_mcp, registration};
use crate::{output, tokens};

#[derive(clap::Args)]
pub struct Options {
    /// A profile's name or folder [default: the one that Firefox starts with]
    #[arg(long)]
    profile: Option<String>,
    /// A signed XPI, which any Firefox keeps [default: the unsigned one inside this program]
    #[arg(long, value_name = "FILE")]
    xpi: Option<PathBuf>,
    /// The Firefox to set up [default: FIREFOX_BINARY, else the profile's, else the one on PATH]
    #[arg(long, value_name = "PROGRAM")]
    firefox_binary: Option<PathBuf>,
    /// The host that Firefox starts [default: this program]
    #[arg(long, value_name = "PROGRAM")]
    executable: Option<PathBuf>,
    /// Takes over ff-mcp's token and port without asking
    #[arg(long)]
    import_ff_mcp: bool,
    /// Prints JSON
    #[arg(long)]
    json: bool,
    /// ff-mcp's scripts pass this; here it is always so.
    #[arg(long, hide = true)]
    install_addon: bool,
}

pub async fn run(options: Options) -> Result<()> {
    // What can be wrong with the flags shows before anything is written.
    let places = Places::of_user()?;
    let executable = registration::host_program(options.executable.as_deref())?;
    let xpi = Xpi::load(options.xpi.as_deref())?;
    let known = profiles::discover(&places);
    let (browser, mut profile) = choose(&options, &known)?;
    let stays = xpi.signed || browser.can_keep_unsigned(profile.as_ref());
    if stays && profile.is_none() && !known.is_empty() {
        bail!(
            "it is not clear which profile is meant; add --profile with one from `dombridge profiles`, \
 or start this Firefox once so that it has its own"
        );
    }

    let config = Config::path()?;
    let mut notes = Vec::from_iter(ff_mcp::offer(&config, options.import_ff_mcp)?);
    let connection = tokens::connection(DEFAULT_CLIENT, false)?;
    if stays && profile.is_none() {
        profile = Some(first_profile(&browser, &places).await?);
    }
    let manifest = registration::register(&places, &executable)?;
    registration::preset_autostart(&places)?;

    let extension = match profile.as_ref().filter(|_| stays) {
        Some(profile) => xpi.install(&profile.path, browser.installation(Some(profile)).as_ref())?,
        None => {
            let folder = profiles::unpacked_folder(&places, profile.as_ref());
            xpi.unpack(&folder)?;
            folder.join("manifest.json")
        }
    };
    let advice = match (stays, xpi.signed) {
        (true, true) => {
            "Restart Firefox, and enable dombridge in about:addons. Then press \"Ask Firefox\" in its popup, so \
             that it may work on sites."
        }
        (true, false) => {
            "This XPI is unsigned, so the profile's user.js now lets it run unsigned extensions; \
             `dombridge uninstall` takes that back.\nRestart Firefox, and the host starts with it."
        }
        (false, _) => {
            "Release Firefox keeps only signed extensions. Open about:debugging#/runtime/this-firefox, press \
             \"Load Temporary Add-on\" and pick the manifest.json above. It lasts until Firefox closes.\n\
             For good, use Firefox ESR, Developer Edition or Nightly, or pass a signed --xpi."
        }
    };
    notes.extend(advice.lines().map(str::to_owned));
    notes.push("`dombridge connection --show-token` prints your MCP client's settings.".into());
    notes.push("`dombridge doctor` checks each link.".into());

    let facts = format!(
        "Firefox    {} ({})\nConfig     {}\nManifest   {}\nExtension  {}\n",
        browser.program.display(),
        browser.version,
        config.display(),
        manifest.display(),
        extension.display()
    );
    let summary = json!({
        "config": config,
        "native_manifest": manifest,
        "connection": connection,
        "firefox": { "path": browser.program, "version": browser.version },
        "selected_profile": profile,
        "extension": { "path": extension, "signed": xpi.signed, "temporary": !stays },
        "notes": notes,
    });
    output::report(options.json, summary, &[vec![facts], notes].concat());
    Ok(())
}

/// Each of the two helps to find the other.
fn choose(options: &Options, known: &[Profile]) -> Result<(Browser, Option<Profile>)> {
    let only_default = |fits: &dyn Fn(&Profile) -> bool| {
        let mut defaults = known.iter().filter(|profile| profile.default && fits(profile));
        defaults.next().filter(|_| defaults.next().is_none()).cloned()
    };
    let named = options.profile.as_deref().map(|asked| profiles::named(asked, known)).transpose()?;
    let (program, profile) = match browser::asked_for(options.firefox_binary.as_deref())? {
        Some(program) => (program, named),
        None => {
            let profile = named.or_else(|| only_default(&|_| true));
            (browser::usual(profile.as_ref())?, profile)
        }
    };
    let browser = Browser::identify(program)?;
    let profile = profile.or_else(|| only_default(&|profile| browser.has_used(profile)));
    Ok((browser, profile))
}

/// Only Firefox can make the profile that it will start with. It does so before it opens anything.
async fn first_profile(browser: &Browser, places: &Places) -> Result<Profile> {
    let mut command = tokio::process::Command::new(&browser.program);
    command
        .args(["--headless", "--new-instance"])
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null());
    let mut firefox = Firefox::spawn(command)?;
    let made = poll(async || {
        profiles::discover(places)
            .into_iter()
            .find(|profile| profile.default && profile.last_firefox().is_some())
    });
    let made = tokio::select! {
        made = tokio::time::timeout(Duration::from_secs(60), made) => made.ok(),
        _ = firefox.wait() => None,
    };
    firefox.end().await;
    made.context("Firefox has no profile yet; start it once, then run this again")
}

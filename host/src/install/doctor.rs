//! `dombridge doctor`: checks each link from the config to the extension, and changes nothing.

use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use dombridge_client::{Config, Connection, DEFAULT_CLIENT, Endpoint};
use dombridge_protocol::native::EXTENSION_ID;
use serde_json::json;

use super::addon::{self, State};
use super::browser::{self, Browser};
use super::manifests::{self, Manifest};
use super::places::{Flavor, Places};
use super::profiles::{self, Profile};
use super::registration;
use crate::output;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub struct Options {
    /// A profile's name or folder [default: the one with the extension]
    #[arg(long)]
    profile: Option<String>,
    /// The Firefox to check [default: FIREFOX_BINARY, else the profile's, else the one on PATH]
    #[arg(long, value_name = "PROGRAM")]
    firefox_binary: Option<std::path::PathBuf>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(options: Options) -> Result<()> {
    let places = Places::of_user()?;
    let mut known = profiles::discover(&places);
    known.sort_by_cached_key(|Profile { extension, path, default, .. }| {
        (*extension != State::Enabled, !addon::has_been_loaded(path), *extension == State::Absent, !default)
    });
    let named = options.profile.as_deref().map(|asked| profiles::named(asked, &known)).transpose()?;
    let profile = named.as_ref().or(known.first());
    let flavor = profile.map_or(Flavor::Firefox, |profile| profile.flavor);

    let path = Config::path()?;
    let host = host(&path).await;
    let calls = match &host {
        Ok((connection, _)) => calls(connection).await,
        Err(_) => Err(anyhow!("not tried, since they go through the host")),
    };
    let works = calls.is_ok();
    // Calls that get through outweigh the files, but say nothing for a profile that was asked about.
    let unless_working = |finding: Result<String>| match finding {
        Err(_) if works && named.is_none() => {
            Ok("not found in the usual places, but it is running".to_owned())
        }
        other => other,
    };
    let extension = extension(profile, works);
    let sites = profile.filter(|_| extension.is_ok()).map(sites);
    let mut findings = vec![
        ("config", config(&path)),
        ("manifest", manifest(&places, flavor)),
        ("firefox", unless_working(firefox(options.firefox_binary.as_deref(), profile))),
        ("extension", unless_working(extension)),
    ];
    findings.extend(sites.map(|finding| ("sites", finding)));
    findings
        .extend(sandbox(flavor).filter(|_| host.is_err()).map(|advice| ("sandbox", Err(anyhow!(advice)))));
    findings.extend([("host", host.map(|(_, found)| found)), ("calls", calls)]);
    report(findings, options.json)
}

fn report(findings: Vec<(&str, Result<String>)>, json: bool) -> Result<()> {
    let broken = findings.iter().find(|(_, finding)| finding.is_err()).map(|(link, _)| *link);
    let (mut checks, mut lines) = (Vec::new(), Vec::new());
    for (link, finding) in findings {
        let (ok, detail) = (finding.is_ok(), finding.unwrap_or_else(|fault| output::reason(&fault)));
        lines.push(format!("{:<4}  {link:<9}  {detail}", if ok { "ok" } else { "FAIL" }));
        checks.push(json!({ "link": link, "ok": ok, "detail": detail }));
    }
    output::report(json, json!({ "broken": broken, "checks": checks }), &lines);
    broken.map_or(Ok(()), |link| bail!("the first broken link is \"{link}\""))
}

fn config(path: &Path) -> Result<String> {
    Config::read(path)?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&path.metadata()?) & 0o077 != 0 {
        return Ok(format!("{}; other users may read its tokens, so run `chmod 600` on it", path.display()));
    }
    Ok(path.display().to_string())
}

fn manifest(places: &Places, flavor: Flavor) -> Result<String> {
    let path = Manifest::Host.path(places, flavor);
    let (shown, advice) = (path.display(), "run `dombridge install-native`");
    let reader = if flavor == Flavor::LibreWolf { "LibreWolf" } else { "Firefox" };
    ensure!(path.exists(), "{shown}, where {reader} looks for the host, does not exist; {advice}");
    ensure!(registration::is_announced(Manifest::Host), "the registry does not point at {shown}; {advice}");
    let found = manifests::read(&path).unwrap_or_default();
    let admits_us =
        found["allowed_extensions"].as_array().is_some_and(|ids| ids.contains(&EXTENSION_ID.into()));
    let program = found["path"].as_str().filter(|_| admits_us);
    let program = program.with_context(|| format!("{shown} is damaged; {advice}"))?;
    ensure!(which::which(program).is_ok(), "{shown} names {program}, which is not a program; {advice}");
    Ok(format!("{shown} starts {program}"))
}

fn firefox(flag: Option<&Path>, profile: Option<&Profile>) -> Result<String> {
    let program = match browser::asked_for(flag)? {
        Some(program) => program,
        None => match (browser::usual(profile), profile.and_then(Profile::last_firefox)) {
            // A Flatpak's program is out of sight.
            (Err(_), Some((_, version))) => return Ok(format!("version {version} has used the profile")),
            (found, _) => found?,
        },
    };
    let Browser { program, version } = Browser::identify(program)?;
    Ok(format!("{} is version {version}", program.display()))
}

fn extension(profile: Option<&Profile>, calls_work: bool) -> Result<String> {
    let Profile { name, extension, path, .. } = profile.context(
        "Firefox has no profile yet; on release Firefox, start it and load the extension in about:debugging, \
         as `dombridge setup` explains; on ESR, Developer Edition or Nightly, run `dombridge setup`",
    )?;
    let advice = match extension {
        State::Enabled => return Ok(format!("enabled in the profile \"{name}\"")),
        State::Absent | State::Waiting if calls_work && addon::has_been_loaded(path) => {
            return Ok(format!("loaded in the profile \"{name}\""));
        }
        State::Absent => {
            "run `dombridge setup`; on release Firefox, load it in about:debugging after each start"
        }
        State::Waiting => {
            "restart Firefox; if that does not help, it has refused the file, so run `dombridge setup`"
        }
        State::Disabled => "enable it in about:addons",
    };
    let other = if calls_work { ", and the host that answers is another profile's" } else { "" };
    bail!("in the profile \"{name}\" it is {extension}{other}; {advice}")
}

fn sites(profile: &Profile) -> Result<String> {
    let advice = "press \"Ask Firefox\" in the dombridge popup";
    if profile.last_firefox().is_some_and(|(_, version)| browser::is_nightly(&version)) {
        return Ok(format!(
            "not checked, since Nightly keeps permissions in a database; if it is offered, {advice}"
        ));
    }
    ensure!(addon::may_reach_sites(&profile.path), "Firefox does not let the extension into sites; {advice}");
    Ok("Firefox lets the extension into sites".to_owned())
}

fn sandbox(flavor: Flavor) -> Option<&'static str> {
    match flavor {
        Flavor::Snap => Some(
            "this Firefox is a Snap, which starts a host only through the WebExtensions portal; install \
             xdg-desktop-portal and allow the prompt that Start brings up, or use Mozilla's own package",
        ),
        Flavor::Flatpak => Some(
            "this Firefox is a Flatpak, which starts a host only from version 157 and with \
             xdg-native-messaging-proxy installed; get both, or use Mozilla's own package",
        ),
        Flavor::Firefox | Flavor::LibreWolf => None,
    }
}

async fn host(path: &Path) -> Result<(Connection, String)> {
    let config = Config::read(path).ok().context("not tried, since it needs the config")?;
    let endpoint = Endpoint::configured(path, DEFAULT_CLIENT)?;
    let port = config.port_in_use(path).unwrap_or_default();
    let url = endpoint.url.clone();
    let connection = Connection::new(endpoint)?;
    match connection.greet().await {
        Ok(version) if version == VERSION => Ok((connection, format!("listens at {url}"))),
        Ok(version) => {
            Ok((connection, format!("listens at {url}; it is version {version}, and this is {VERSION}")))
        }
        Err(_) if TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok() => bail!(
            "port {port} is in use by another program, such as ff-mcp or a dombridge with another config; \
             stop that, or set another \"port\" in {}",
            path.display()
        ),
        Err(_) => bail!("nothing listens at {url}; start Firefox, and press Start in the dombridge popup"),
    }
}

async fn calls(connection: &Connection) -> Result<String> {
    Ok(format!("the extension answers; open tabs: {}", connection.count_tabs().await?))
}

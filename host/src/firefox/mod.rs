//! `dombridge firefox`: a throwaway Firefox with the extension and the host, for trying and for testing.

mod bidi;
mod launch;
mod options;
mod scratch;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use dombridge_client::{Connection, DEFAULT_CLIENT, Endpoint};

pub use options::Options;

use crate::install::browser;
use crate::install::process::poll;
use crate::{output, signals};
use bidi::Session;
use scratch::Scratch;

const START_LIMIT: Duration = Duration::from_secs(180);

pub async fn run(options: Options) -> Result<()> {
    ensure!(
        cfg!(unix),
        "on Windows, Firefox finds hosts in the registry, which has no scratch copy; use `dombridge setup`"
    );
    let stopped = signals::stop_requested()?;
    let program = browser::asked_for(None)?.map_or_else(|| browser::usual(None), Ok)?;
    options.check_port()?;
    let scratch = Scratch::create(&options)?;
    let mut firefox = launch::start(&program, &scratch, options.headless)?;
    let mut ready = false;
    let serving = async {
        let endpoint = tokio::time::timeout(START_LIMIT, prepare(&scratch, &options)).await.ok().context(
            "Firefox did not get ready; a Snap or Flatpak cannot use a scratch profile, so point \
             FIREFOX_BINARY at another Firefox",
        )??;
        output::line(endpoint.to_json());
        ready = true;
        std::future::pending().await
    };
    let ended = tokio::select! {
        failed = serving => failed,
        status = firefox.wait() => status.map(Some),
        () = stopped => Ok(None),
    };
    firefox.end().await;
    let log = scratch.log_tail();
    scratch.remove().await?;
    match ended? {
        Some(status) if !ready => {
            bail!("Firefox ended at its start ({status}); without a display, add --headless{log}")
        }
        Some(status) if !status.success() => bail!("Firefox has crashed or was killed ({status})"),
        _ => Ok(()),
    }
}

async fn prepare(scratch: &Scratch, options: &Options) -> Result<Endpoint> {
    let mut session = Session::open(&poll(async || scratch.remote_address()).await).await?;
    session
        .install(&scratch.xpi())
        .await
        .context("Firefox refused the extension, which needs version 150")?;
    let endpoint = poll(async || answering(scratch).await).await;
    session.load(&options.urls).await?;
    // An open session would dismiss the page's dialogs.
    session.end().await?;
    Ok(endpoint)
}

/// The endpoint, once a call gets through to the extension and back.
async fn answering(scratch: &Scratch) -> Option<Endpoint> {
    let endpoint = Endpoint::configured(&scratch.config(), DEFAULT_CLIENT).ok()?;
    Connection::new(endpoint.clone()).ok()?.count_tabs().await.ok()?;
    Some(endpoint)
}

//! The Firefox process and all that it starts.

use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::process::{Child, Command};

pub struct Firefox {
    child: Child,
    /// `firefox` is often a shell script, so ending the child alone would leave the browser running.
    #[cfg(unix)]
    group: Option<rustix::process::Pid>,
}

impl Firefox {
    pub fn spawn(mut command: Command) -> Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        let child = command.stdin(Stdio::null()).kill_on_drop(true).spawn();
        let child =
            child.with_context(|| format!("cannot start {}", command.as_std().get_program().display()))?;
        Ok(Self {
            #[cfg(unix)]
            group: child.id().and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)),
            child,
        })
    }

    pub async fn wait(&mut self) -> Result<ExitStatus> {
        Ok(self.child.wait().await?)
    }

    /// Abrupt, and so only for a profile that holds nothing of the user's.
    pub async fn end(mut self) {
        #[cfg(unix)]
        if let Some(group) = self.group {
            rustix::process::kill_process_group(group, rustix::process::Signal::KILL).ok();
        }
        self.child.kill().await.ok();
        #[cfg(unix)]
        if let Some(group) = self.group {
            // Bounded, since a container without an init never reaps the dead.
            let gone = poll(async || rustix::process::test_kill_process_group(group).err());
            tokio::time::timeout(Duration::from_secs(1), gone).await.ok();
        }
    }
}

pub async fn poll<T>(attempt: impl AsyncFn() -> Option<T>) -> T {
    loop {
        if let Some(found) = attempt().await {
            return found;
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

//! What Firefox says about tabs. It asks nothing of their pages, so it works for one that hangs or is restricted.

use dombridge_authority::{Address, Place};
use dombridge_protocol::catalogue::browser::{TabList, TabStatus};
use dombridge_protocol::{Code, Error, Result, excerpt};
use futures_util::future::join;

use crate::browser::{TabInfo, Target};
use crate::context::Core;
use crate::documents;

pub async fn get(core: &Core, tab: i32) -> Result<TabInfo> {
    core.browser().tab(tab).await.map_err(|_| missing(tab))
}

pub async fn loaded(core: &Core, tab: i32) -> Result<TabInfo> {
    Some(get(core, tab).await?).filter(|found| found.listed.status != TabStatus::Unloaded).ok_or_else(|| {
        Code::Unavailable.error(format!("Firefox has unloaded tab {tab}; ask the user to switch to it once"))
    })
}

/// A tab with a page that a content script may be able to enter.
pub async fn scriptable(core: &Core, tab: i32) -> Result<TabInfo> {
    let found = loaded(core, tab).await?;
    let is_ordinary = Address::parse(&found.listed.url).is_some_and(|address| address.is_content());
    if is_ordinary { Ok(found) } else { Err(restricted(tab)) }
}

pub fn place(core: &Core, TabInfo { listed, is_private }: &TabInfo) -> Result<Place> {
    let address = Address::parse(&listed.url).ok_or_else(|| restricted(listed.id))?;
    let known = documents::find(core, Target::top(listed.id)).and_then(|port| documents::place(core, port));
    let document =
        known.filter(|known| known.address.site() == address.site()).and_then(|known| known.document);
    Ok(Place { tab: listed.id, document, address, is_foreign_frame: false, is_private: *is_private })
}

/// The window that the user was in last comes first.
pub async fn list(core: &Core) -> Result<TabList> {
    let (tabs, front) = join(core.browser().tabs(), core.browser().last_focused_window()).await;
    let mut tabs: Vec<_> = tabs.map_err(refused)?.into_iter().map(|tab| tab.listed).collect();
    tabs.sort_by_key(|tab| front != Ok(tab.window_id));
    Ok(TabList { tabs })
}

pub fn missing(tab: i32) -> Error {
    Code::NoSuchTab.error(format!("there is no tab {tab}; browser_tabs lists the open ones"))
}

fn restricted(tab: i32) -> Error {
    Code::RestrictedPage.error(format!(
        "tab {tab} shows one of Firefox's own pages, which extensions cannot enter; use a tab with a web page, \
         or open one with browser_open_tab"
    ))
}

pub fn refused(reason: String) -> Error {
    Code::Unavailable.error(format!("Firefox refused ({}); check the arguments", excerpt(&reason)))
}

//! What Firefox says about tabs. It asks nothing of their pages, so it works for one that hangs or is restricted.

use dombridge_authority::{Address, Place};
use dombridge_protocol::catalogue::browser::{TabList, TabStatus};
use dombridge_protocol::{Code, Error, Result, excerpt};
use futures_util::future::join;

use crate::browser::{LoadEvent, Stage, TabInfo, Target};
use crate::context::Core;
use crate::documents;
use crate::state::{LastLoad, State};

pub const BLANK: &str = "about:blank";

pub const CLOSED: &str = "the tab has closed";

pub async fn get(core: &Core, tab: i32) -> Result<TabInfo> {
    core.browser().tab(tab).await.map_err(|_| missing(tab))
}

pub async fn loaded(core: &Core, tab: i32) -> Result<TabInfo> {
    Some(get(core, tab).await?)
        .filter(|found| found.listed.status != TabStatus::Unloaded)
        .ok_or_else(|| unloaded(tab))
}

pub fn note_load(core: &Core, LoadEvent { target, stage, url, firefox_id }: &LoadEvent) {
    if !target.is_top() || url == BLANK {
        return;
    }
    core.state(|State { last_loads, .. }| match stage {
        Stage::Committed => {
            last_loads.insert(target.tab, LastLoad { url: url.clone(), firefox_id: firefox_id.clone() });
        }
        // An error page comes without an event of its own.
        Stage::Failed { .. } => {
            last_loads.get_mut(&target.tab).into_iter().for_each(|last| last.firefox_id = None)
        }
        _ => {}
    });
}

/// A tab with a page that a content script may be able to enter.
pub async fn scriptable(core: &Core, tab: i32) -> Result<TabInfo> {
    let found = loaded(core, tab).await?;
    let is_ordinary = Address::parse(&found.listed.url).is_some_and(|address| address.is_content());
    if is_ordinary { Ok(found) } else { Err(restricted(tab)) }
}

/// A tab that a crash has blanked counts as the page that it has lost.
pub fn place(core: &Core, TabInfo { listed, is_private }: &TabInfo) -> Result<Place> {
    let lost = core.state(|state| state.last_loads.get(&listed.id).filter(|_| listed.url == BLANK).cloned());
    let address = Address::parse(lost.as_ref().map_or(&listed.url, |lost| &lost.url))
        .ok_or_else(|| restricted(listed.id))?;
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

pub fn unloaded(tab: i32) -> Error {
    Code::Unavailable.error(format!(
        "Firefox has unloaded tab {tab}, and no rule or tab_session grant of yours covers loading it again for \
         this call; open its address with browser_open_tab, or ask the user to switch to it once"
    ))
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

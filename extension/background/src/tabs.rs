//! Tools about tabs. None of them raises a window or changes the active tab.

use dombridge_authority::{Address, Ask, Place, Verdict};
use dombridge_protocol::catalogue::browser::{Navigate, Navigation, Tab, TabList, TabStatus};
use dombridge_protocol::{Code, Error, Notice, NoticeKind, Outcome, Reply, Result, Tool, excerpt};
use futures_util::future::join;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::access;
use crate::call::Call;
use crate::firefox::api;
use crate::links::{self, Target};
use crate::loads::{Load, Watch};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FirefoxTab {
    id: i32,
    window_id: i32,
    pub title: String,
    pub url: String,
    active: bool,
    pinned: bool,
    incognito: bool,
    discarded: bool,
    status: String,
}

impl FirefoxTab {
    pub fn summary(self) -> Tab {
        let Self { id, window_id, title, url, active, pinned, .. } = self;
        let status = match self.status.as_str() {
            _ if self.discarded => TabStatus::Unloaded,
            "loading" => TabStatus::Loading,
            _ => TabStatus::Complete,
        };
        Tab { id, window_id, title, url, active, pinned, status }
    }

    /// Asks nothing of the page, so it works for one that hangs or that Firefox restricts.
    pub fn place(&self) -> Result<Place> {
        let address = Address::parse(&self.url).ok_or_else(|| restricted(self.id))?;
        let known = links::find(Target::top(self.id)).and_then(|link| link.place());
        let document =
            known.filter(|known| known.address.site() == address.site()).and_then(|known| known.document);
        Ok(Place { tab: self.id, document, address, is_foreign_frame: false, is_private: self.incognito })
    }
}

pub async fn get(tab: i32) -> Result<FirefoxTab> {
    api("tabs.get", json!([tab])).await.map_err(|_| missing(tab))
}

pub async fn loaded(tab: i32) -> Result<FirefoxTab> {
    Some(get(tab).await?).filter(|found| !found.discarded).ok_or_else(|| {
        Code::Unavailable.error(format!("Firefox has unloaded tab {tab}; ask the user to switch to it once"))
    })
}

/// A tab with a page that a content script may be able to enter.
pub async fn scriptable(tab: i32) -> Result<FirefoxTab> {
    let found = loaded(tab).await?;
    let is_ordinary =
        ["http:", "https:", "file:", "blob:", "about:blank"].iter().any(|start| found.url.starts_with(start));
    if is_ordinary { Ok(found) } else { Err(restricted(tab)) }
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

fn refused(reason: String) -> Error {
    Code::Unavailable.error(format!("Firefox refused ({}); check the arguments", excerpt(&reason)))
}

/// The window that the user was in last comes first.
pub async fn list() -> Result<TabList> {
    let (tabs, front) =
        join(api("tabs.query", json!([{}])), api::<Value>("windows.getLastFocused", json!([]))).await;
    let (mut tabs, front): (Vec<FirefoxTab>, _) = (tabs.map_err(refused)?, front.unwrap_or_default());
    tabs.sort_by_key(|tab| front["id"] != tab.window_id);
    Ok(TabList { tabs: tabs.into_iter().map(FirefoxTab::summary).collect() })
}

pub async fn navigate(call: &Call, Navigate { tab_id, url }: Navigate) -> Outcome {
    Address::parse_web(&url)?;
    call.authorize(&loaded(tab_id).await?.place()?)?;
    let mut watch = Watch::new(tab_id);
    api::<Value>("tabs.update", json!([tab_id, { "url": url.trim() }])).await.map_err(refused)?;
    call.commit();
    let load = watch.follow(&[], call).await?;
    if load.describe().is_none() {
        let problem =
            "the page would not be left; a dialog may be open in that tab, which the user has to close";
        return Err(Code::Timeout.error(problem));
    }
    arrival(tab_id, load).await
}

pub async fn open(call: &Call, url: &str) -> Outcome {
    let ask = Ask::new_tab(&call.client, url)?;
    call.details.borrow_mut().origin = Some(ask.subject.address().site());
    match access::put_to_user(&ask)? {
        Verdict::Granted { id, .. } => call.details.borrow_mut().grants.extend(id),
        Verdict::Denied { .. } => return Err(Code::Denied.error("the user refused to open this address")),
        Verdict::Pending { .. } => {
            return Err(Code::Pending.error(
                "no INTERACT rule covers this address, so the user has been asked in the dombridge popup; call \
                 again once they have answered",
            ));
        }
    }
    let (tab, load) = create(call, json!({ "url": url.trim(), "active": false })).await?;
    arrival(tab, load.map_err(|error| error.code.error(format!("in the new tab {tab}, {}", error.message)))?)
        .await
}

/// Opens the tab that a link or `window.open` asked for, in its opener's window.
pub async fn open_for_page(call: &Call, opener: i32, url: &str) -> Notice {
    let opened = async {
        Address::parse_web(url)?;
        let window = get(opener).await?.window_id;
        create(call, json!({ "url": url, "active": false, "openerTabId": opener, "windowId": window })).await
    };
    let message = match opened.await {
        Ok((tab, Ok(load))) => format!("tab {tab} was opened with {}", load.url.as_deref().unwrap_or(url)),
        Ok((tab, Err(error))) => format!("tab {tab} was opened, but {}", error.message),
        Err(error) => format!("the page asked for a new tab and got none: {}", error.message),
    };
    Notice { kind: NoticeKind::NewTab, message }
}

async fn create(call: &Call, properties: Value) -> Result<(i32, Result<Load>)> {
    let created =
        async { Ok(api::<FirefoxTab>("tabs.create", json!([properties])).await.map_err(refused)?.id) };
    let mut watch = Watch::of_new_tab(created).await?;
    Ok((watch.tab(), watch.follow(&[], call).await))
}

async fn arrival(tab_id: i32, load: Load) -> Outcome {
    let is_plain = load.url.is_some() && !load.is_unfinished;
    let message = load.describe().filter(|_| !is_plain);
    let notices =
        message.map(|message| Notice { kind: NoticeKind::Navigated, message }).into_iter().collect();
    Ok(Reply { value: Navigate::encode(Navigation { tab_id, url: get(tab_id).await?.url }), notices })
}

pub async fn close(call: &Call, tab: i32) -> Result<bool> {
    call.authorize(&get(tab).await?.place()?)?;
    api::<Value>("tabs.remove", json!([tab])).await.map_err(refused)?;
    match get(tab).await {
        Ok(_) => Err(Code::Denied.error("the page asked whether to leave, and the user chose to stay")),
        Err(_) => Ok(true),
    }
}

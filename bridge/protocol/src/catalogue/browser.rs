use serde_json::{Map, Value};

use crate::McpShape::{Fields, Image, Text, Wrapped};
use crate::{Capability, Effect, Locator, McpName, Seconds, Spec};

tools! {
    /// Tools that the extension's background handles, because they are about tabs and access.
    BrowserCall on Background;

    /// Lists the open tabs. Reads no page.
    Tabs() -> TabList
        = Spec::new("tabs", Effect::None).only_looks().mcp_only(&[McpName("browser_tabs", Fields)]);

    /// Asks the user for access to a tab, or with `origin` to its frames from there. Waits up to `wait`
    /// seconds for the answer.
    ///
    /// The user may grant less than was asked for; `capabilities` and `mode` in the result say what.
    RequestAccess(
        tab_id: i32,
        capabilities: Vec<Capability>,
        lifetime: Lifetime = Lifetime::Document,
        reason: Option<String>,
        mode: GrantMode = GrantMode::Loose,
        origin: Option<String>,
        wait: Seconds = Seconds(0.0),
    ) -> Access
        = Spec::new("request_access", Effect::None)
            .waits()
            .mcp_only(&[McpName("browser_request_access", Fields)]);

    /// Lists your grants and unanswered requests.
    Grants() -> GrantList
        = Spec::new("grants", Effect::None).only_looks().mcp_only(&[McpName("browser_grants", Fields)]);

    /// Gives up one of your grants or requests.
    Revoke(grant_id: String) -> Revocation
        = Spec::new("revoke", Effect::None).mcp_only(&[McpName("browser_revoke", Fields)]);

    /// Your entries in the audit log, newest first.
    Audit(limit: u32 = 100) -> AuditEvents
        = Spec::new("audit", Effect::None).only_looks().mcp_only(&[McpName("browser_audit", Fields)]);

    /// Loads an http or https address in a tab, and answers once it has loaded.
    Navigate(tab_id: i32, url: String) -> Navigation
        = Spec::new("navigate", Effect::Navigate).mcp_only(&[McpName("browser_navigate", Fields)]);

    /// Goes back or forward in a tab, or reloads it.
    ///
    /// It answers as `browser_navigate` does.
    History(tab_id: i32, action: HistoryAction) -> Navigation
        = Spec::new("history", Effect::Navigate).mcp_only(&[McpName("browser_history", Fields)]);

    /// Opens an http or https address in a new background tab. Grants nothing.
    ///
    /// Without an INTERACT rule for the address it asks the user and fails with `pending`. Call it again once
    /// they have answered.
    OpenTab(url: String) -> Navigation
        = Spec::new("open_tab", Effect::Navigate).mcp_only(&[McpName("browser_open_tab", Fields)]);

    /// Closes a tab.
    CloseTab(tab_id: i32) -> bool
        = Spec::new("close_tab", Effect::Navigate).mcp_only(&[McpName("browser_close_tab", Wrapped)]);

    /// Sets the answer to the next alert, confirm or prompt that an action raises. Others are dismissed.
    Dialog(tab_id: i32, accept: bool, text: Option<String>) -> bool
        = Spec::new("dialog", Effect::Input).mcp_only(&[McpName("browser_dialog", Wrapped)]);

    /// A picture of the viewport, the first match or the whole page.
    ///
    /// It is scaled down, and then cut, to 2,000 pixels a side. `quality`, from 1 to 100, is for JPEG.
    Screenshot(
        tab_id: i32,
        format: ImageFormat = ImageFormat::Png,
        quality: u32 = 90,
        selector: Option<Locator>,
        full_page: bool = false,
    ) -> Picture
        = Spec::new("screenshot", Effect::Screenshot).mcp_only(&[McpName("browser_screenshot", Image)]);

    /// Runs JavaScript and returns the value of its last expression, awaited.
    ///
    /// `USER_SCRIPT` is a world apart from the page's scripts. Needs Firefox 153 or later.
    Evaluate(tab_id: i32, code: String, world: World = World::Main) -> Evaluation
        = Spec::new("evaluate", Effect::Script).mcp_only(&[McpName("browser_evaluate", Fields)]);

    /// The newest console messages and uncaught errors, from when INSPECT was granted.
    ///
    /// It gives those at `level` or above, errors and warnings with their file and line.
    Console(tab_id: i32, level: Level = Level::Log, limit: u32 = 50) -> String
        = Spec::new("console", Effect::Inspect).mcp_only(&[McpName("browser_console", Text)]);

    /// The newest requests, from when INSPECT was granted. With id, one response's headers and body.
    ///
    /// A line has the id, method, address, status, type and time. `find` keeps the lines that hold a text.
    Network(tab_id: i32, find: Option<String>, limit: u32 = 50, id: Option<u32>) -> String
        = Spec::new("network", Effect::Inspect).mcp_only(&[McpName("browser_network", Text)]);
}

choice! {
    /// From the least grave.
    #[derive(PartialOrd, Ord)]
    pub enum Level { Log, Warn, Error }
}

record! {
    pub struct TabList {
        pub tabs: Vec<Tab>,
    }
}

record! {
    #[serde(rename_all = "camelCase")]
    pub struct Tab {
        pub id: i32,
        pub window_id: i32,
        pub title: String,
        pub url: String,
        pub active: bool,
        pub pinned: bool,
        pub status: TabStatus,
    }
}

choice! {
    pub enum TabStatus { Loading, Complete, Unloaded }
}

choice! {
    /// From the shortest to the longest.
    #[derive(PartialOrd, Ord)]
    pub enum Lifetime { Once, Document, TabSession, Persistent }
}

choice! {
    /// From the narrower to the wider.
    #[derive(Default, PartialOrd, Ord)]
    pub enum GrantMode { Strict, #[default] Loose }
}

record! {
    #[serde(rename_all = "camelCase")]
    pub struct Access {
        pub status: AccessStatus,
        /// Null if the access was there already.
        pub request_id: Option<String>,
        pub capabilities: Vec<Capability>,
        /// Null unless granted.
        pub mode: Option<GrantMode>,
    }
}

choice! {
    pub enum AccessStatus { Granted, Pending, Denied }
}

record! {
    pub struct GrantList {
        pub grants: Vec<Map<String, Value>>,
        pub pending: Vec<Map<String, Value>>,
    }
}

record! {
    pub struct Revocation {
        pub revoked: bool,
    }
}

record! {
    pub struct AuditEvents {
        pub events: Vec<Map<String, Value>>,
    }
}

record! {
    #[serde(rename_all = "camelCase")]
    pub struct Navigation {
        pub tab_id: i32,
        pub url: String,
    }
}

choice! {
    pub enum HistoryAction { Back, Forward, Reload }
}

choice! {
    pub enum ImageFormat { Png, Jpeg }
}

record! {
    #[serde(rename_all = "camelCase")]
    pub struct Picture {
        /// Base64.
        pub data: String,
        pub mime_type: String,
    }
}

choice! {
    pub enum World {
        #[serde(rename = "MAIN")]
        Main,
        #[serde(rename = "USER_SCRIPT")]
        UserScript,
    }
}

record! {
    pub struct Evaluation {
        pub world: World,
        pub results: Vec<Evaluated>,
    }
}

record! {
    pub struct Evaluated {
        pub result: Value,
    }
}

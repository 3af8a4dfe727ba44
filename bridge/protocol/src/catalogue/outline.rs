use serde_json::Value;

use crate::McpShape::{Text, Wrapped};
use crate::{Effect, Locator, McpName, Seconds, Spec};

tools! {
    /// Tools that see a page as a person does.
    OutlineCall on Document;

    /// An outline of the visible page, or of the first match, with a ref such as @e12 on each control.
    ///
    /// One node a line. A cut ends with the `offset` that continues it. `max_chars` goes up to 200,000.
    Snapshot(selector: Option<Locator>, max_chars: u32 = 30_000, offset: u32 = 0, include_links: bool = true)
        -> String = Spec::new("snapshot", Effect::Read);

    /// An outline of the visible page, or of the first match. Each control has a ref such as @e12 that any
    /// tool takes as its selector. A cut ends with the offset that continues it.
    ///
    /// With `format="json"`: `{url, title, language, text, headings, forms, links, viewport}`.
    TabSnapshot(
        selector: Option<Locator>,
        max_chars: u32 = 30_000,
        offset: u32 = 0,
        include_links: bool = true,
        format: SnapshotFormat = SnapshotFormat::Outline,
    ) -> Value = Spec::new("tab_snapshot", Effect::Read).mcp_only(&[McpName("browser_snapshot", Text)]);

    /// Waits up to `timeout` seconds until the selector or the text is visible, or gone.
    ///
    /// With both, it waits for the text inside a match.
    WaitFor(selector: Option<Locator>, text: Option<String>, gone: bool = false, timeout: Seconds = Seconds(10.0)) -> bool
        = Spec::new("wait_for", Effect::Read).waits().mcp(&[McpName("browser_wait_for", Wrapped)]);
}

choice! {
    pub enum SnapshotFormat { Outline, Json }
}

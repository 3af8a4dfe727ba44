use serde_json::Value;

use crate::McpShape::{Text, Wrapped};
use crate::{Effect, Locator, McpName, Seconds, Spec};

tools! {
    /// Tools that see a page as a person does.
    OutlineCall on Document;

    /// An outline of the visible page, or of the first match, with a ref such as @e12 on each control.
    ///
    /// One node a line. A cut ends with the `offset` that continues it. `max_chars` goes up to 200,000.
    /// `find` keeps the lines that hold a text, or one of `a|b`, with their ancestors and descendants. `changes` keeps what differs
    /// from your last snapshot, as lines that start with `+` or `-`.
    Snapshot(
        selector: Option<Locator>,
        max_chars: u32 = 30_000,
        offset: u32 = 0,
        include_links: bool = true,
        find: Option<String>,
        changes: bool = false,
    ) -> String = Spec::new("snapshot", Effect::Read);

    /// An outline of the page, or of one element. Any tool's selector is CSS, a ref (@e12) or a line of it:
    /// button "Save", "some text", row "Ada" >> button "Delete". find: only lines with this text (or a|b). changes: only
    /// what differs from your last snapshot.
    ///
    /// A cut ends with the offset that continues it. With `format="json"`: `{url, title, language, text, headings, forms, links, viewport}`.
    TabSnapshot(
        selector: Option<Locator>,
        max_chars: u32 = 30_000,
        offset: u32 = 0,
        include_links: bool = true,
        format: SnapshotFormat = SnapshotFormat::Outline,
        find: Option<String>,
        changes: bool = false,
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

use serde_json::Value;

use crate::McpShape::{Performed, Text, Wrapped};
use crate::{Effect, Locator, McpName, Seconds, Spec};

tools! {
    /// Tools that see and operate a page as a person does.
    InteractionCall on Document;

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

    /// Scrolls the first match into view.
    ScrollTo(selector: Locator) -> bool
        = Spec::new("scroll_to", Effect::Scroll).mcp(&[McpName("dom_scroll_to", Wrapped)]);

    /// Scrolls the window, or the first match, by x and y pixels.
    Scroll(x: f64 = 0.0, y: f64 = 0.0, selector: Option<Locator>) -> bool
        = Spec::new("scroll", Effect::Scroll).mcp_only(&[McpName("browser_scroll", Performed)]);

    /// Clicks the first match as a person would.
    Click(selector: Locator) -> bool
        = Spec::new("click", Effect::Input)
            .mcp(&[McpName("dom_click", Wrapped), McpName("browser_click", Performed)]);

    /// Moves the pointer onto the first match.
    ///
    /// Scripts see it; CSS `:hover` does not.
    Hover(selector: Locator) -> bool
        = Spec::new("hover", Effect::Input).mcp(&[McpName("browser_hover", Wrapped)]);

    /// Focuses the first match.
    Focus(selector: Locator) -> bool
        = Spec::new("focus", Effect::Input).mcp(&[McpName("dom_focus", Wrapped)]);

    /// Types into a field or editor, or picks a select's option by label or value. clear=false appends.
    ///
    /// Dates are spelt `2031-12-24`. A `value_differs` notice tells if the field ends up with another value.
    TypeText(selector: Locator, text: String, clear: bool = true) -> bool
        = Spec::new("type", Effect::Input).mcp(&[McpName("browser_type", Performed)]);

    /// Presses a key on the focused element, such as Enter, ArrowDown, a or Control+a.
    PressKey(key: String) -> bool
        = Spec::new("press_key", Effect::Input).mcp(&[McpName("browser_press_key", Wrapped)]);
}

choice! {
    pub enum SnapshotFormat { Outline, Json }
}

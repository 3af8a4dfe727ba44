use crate::McpShape::{Performed, Wrapped};
use crate::{Effect, Locator, McpName, Spec};

tools! {
    /// Tools that operate a page as a person does.
    InteractionCall on Document;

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

use serde_json::{Map, Value};

use crate::McpShape::{Fields, Wrapped};
use crate::{Effect, Locator, McpName, Spec};

tools! {
    /// Tools that read and change what a document holds.
    ContentCall on Document;

    /// Text of the first match, or a field's current value. Null without a match.
    Read(selector: Locator) -> Option<String>
        = Spec::new("read", Effect::Read).mcp(&[McpName("dom_read", Wrapped)]);

    /// Inner HTML of the first match, or null.
    Html(selector: Locator) -> Option<String>
        = Spec::new("html", Effect::Read).mcp(&[McpName("dom_html", Wrapped)]);

    /// An attribute of the first match, or null.
    Attr(selector: Locator, name: String) -> Option<String>
        = Spec::new("attr", Effect::Read).mcp(&[McpName("dom_attr", Wrapped)]);

    /// Text, absolute href, attributes, tag and id of every match.
    QueryAll(selector: Locator) -> Vec<Match>
        = Spec::new("query_all", Effect::Read).mcp(&[McpName("dom_query_all", Wrapped)]);

    /// Whether anything matches.
    Exists(selector: Locator) -> bool
        = Spec::new("exists", Effect::Read).mcp(&[McpName("dom_exists", Wrapped)]);

    /// Short descriptions of the first matches, 200 at most.
    Query(selector: Locator, limit: u32 = 50) -> Queried
        = Spec::new("query", Effect::Read).mcp_only(&[McpName("browser_query", Fields)]);

    /// Sets the text, or a field's value, of every match. Returns the count.
    SetText(selector: Locator, text: String) -> usize
        = Spec::new("set_text", Effect::Write).mcp(&[McpName("dom_set_text", Wrapped)]);

    /// Sets the inner HTML of every match. Returns the count.
    SetHtml(selector: Locator, html: String) -> usize
        = Spec::new("set_html", Effect::Write).takes_markup().mcp(&[McpName("dom_set_html", Wrapped)]);

    /// Adds a class to every match. Returns the count.
    AddClass(selector: Locator, name: String) -> usize
        = Spec::new("add_class", Effect::Write).mcp(&[McpName("dom_add_class", Wrapped)]);

    /// Removes a class from every match. Returns the count.
    RemoveClass(selector: Locator, name: String) -> usize
        = Spec::new("remove_class", Effect::Write).mcp(&[McpName("dom_remove_class", Wrapped)]);

    /// Sets inline CSS properties on every match. Returns the count.
    ///
    /// A property is spelt `font-size`, `fontSize` or `--custom`. An empty value removes it.
    SetStyle(selector: Locator, styles: Map<String, Value>) -> usize
        = Spec::new("set_style", Effect::Write).takes_markup().mcp(&[McpName("dom_set_style", Wrapped)]);

    /// Inserts HTML beside or inside every match. Returns the count.
    Inject(selector: Locator, position: Position, html: String) -> usize
        = Spec::new("inject", Effect::Write).takes_markup().mcp(&[McpName("dom_inject", Wrapped)]);

    /// Removes every match. Returns the count.
    Remove(selector: Locator) -> usize
        = Spec::new("remove", Effect::Write).mcp(&[McpName("dom_remove", Wrapped)]);

    /// Takes back your last write, or all of them, without a reload. Returns how many.
    Undo(all: bool = false) -> usize
        = Spec::new("undo", Effect::Write).mcp(&[McpName("dom_undo", Wrapped)]);

    /// Answers, then reloads the page.
    Reset() -> bool
        = Spec::new("reset", Effect::Navigate).mcp(&[McpName("dom_reset", Wrapped)]);
}

choice! {
    /// Where new nodes go, as in `insertAdjacentHTML`.
    pub enum Position { Beforebegin, Afterbegin, Beforeend, Afterend }
}

record! {
    pub struct Match {
        pub text: String,
        /// Absolute. Null for an element without one.
        pub href: Option<String>,
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, String>"))]
        pub attrs: Map<String, Value>,
        /// Lower case.
        pub tag: String,
        pub id: String,
    }
}

record! {
    pub struct Queried {
        pub elements: Vec<QueriedElement>,
    }
}

record! {
    pub struct QueriedElement {
        pub tag: String,
        /// Trimmed, with white space collapsed.
        pub text: String,
        #[cfg_attr(feature = "schema", schemars(with = "std::collections::BTreeMap<String, String>"))]
        pub attributes: Map<String, Value>,
        pub disabled: bool,
        pub checked: bool,
    }
}

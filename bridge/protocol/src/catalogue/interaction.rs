use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::McpShape::{Performed, Wrapped};
use crate::{Effect, Locator, McpName, Spec};

tools! {
    /// Tools that operate a page as a person does.
    InteractionCall on Document;

    /// Scrolls the first match into view.
    ScrollTo(selector: Locator) -> bool
        = Spec::new("scroll_to", Effect::Scroll).mcp(&[McpName("dom_scroll_to", Wrapped)]);

    /// Scrolls the match, or else what the wheel would, by x and y pixels.
    Scroll(x: f64 = 0.0, y: f64 = 0.0, selector: Option<Locator>) -> bool
        = Spec::new("scroll", Effect::Scroll).mcp_only(&[McpName("browser_scroll", Performed)]);

    /// Clicks as a person would. x and y count from the top left corner.
    ///
    /// `count=2` is a double click. A `file_picker` notice tells if the page asks for a file.
    Click(
        selector: Locator,
        count: u32 = 1,
        button: Button = Button::Left,
        modifiers: Vec<Modifier> = Vec::new(),
        x: Option<f64>,
        y: Option<f64>,
    ) -> bool
        = Spec::new("click", Effect::Input)
            .mcp(&[McpName("dom_click", Wrapped), McpName("browser_click", Performed)]);

    /// Moves the pointer onto the first match.
    ///
    /// CSS `:hover` applies until the pointer moves on.
    Hover(selector: Locator) -> bool
        = Spec::new("hover", Effect::Input).mcp(&[McpName("browser_hover", Wrapped)]);

    /// Drags onto the element `to`, or by x and y pixels.
    ///
    /// With `to`, x and y are a point in that element, from its top left corner.
    Drag(selector: Locator, to: Option<Locator>, x: Option<f64>, y: Option<f64>) -> bool
        = Spec::new("drag", Effect::Input).mcp(&[McpName("browser_drag", Wrapped)]);

    /// Gives files to a file input, its button or a drop zone. A file has a name and text or base64, or a path.
    ///
    /// Only the host reads a `path`, for an MCP client and under its `upload_dirs`. All files may take 16 MiB as sent.
    Upload(selector: Locator, files: Vec<UploadFile>) -> bool
        = Spec::new("upload", Effect::Input).mcp(&[McpName("browser_upload", Wrapped)]);

    /// Focuses the first match.
    Focus(selector: Locator) -> bool
        = Spec::new("focus", Effect::Input).mcp(&[McpName("dom_focus", Wrapped)]);

    /// Types into a field or editor, picks a select's option, or sets a checkbox to true or false. clear=false appends.
    ///
    /// An option goes by its label or value, and dates are spelt `2031-12-24`.
    /// A `value_differs` notice tells if the field ends up with another value.
    TypeText(selector: Locator, text: Typed, clear: bool = true) -> bool
        = Spec::new("type", Effect::Input).mcp(&[McpName("browser_type", Performed)]);

    /// Presses a key on the focused element, such as Enter, ArrowDown, a or Control+a.
    PressKey(key: String) -> bool
        = Spec::new("press_key", Effect::Input).mcp(&[McpName("browser_press_key", Wrapped)]);
}

choice! {
    pub enum Button { Left, Right, Middle }
}

choice! {
    pub enum Modifier {
        #[serde(rename = "Control", alias = "control", alias = "Ctrl", alias = "ctrl")]
        Control,
        #[serde(rename = "Alt", alias = "alt")]
        Alt,
        #[serde(rename = "Shift", alias = "shift")]
        Shift,
        #[serde(rename = "Meta", alias = "meta", alias = "Cmd", alias = "cmd")]
        Meta,
    }
}

record! {
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct UploadFile {
        pub name: Option<String>,
        pub r#type: Option<String>,
        pub text: Option<String>,
        pub base64: Option<String>,
        pub path: Option<String>,
    }
}

/// What `type` takes. Callers who set a checkbox often send `true` without quotes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transparent, description = ""))]
pub struct Typed(pub String);

impl<'de> Deserialize<'de> for Typed {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        match Value::deserialize(source)? {
            Value::Bool(state) => Ok(Self(state.to_string())),
            other => String::deserialize(other).map(Self).map_err(serde::de::Error::custom),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::limits::UPLOAD_BYTES;
    use crate::{Code, Request};

    fn parse(tool: &str, args: Value) -> Result<InteractionCall, Code> {
        let mut request = Request { tool: tool.into(), args: serde_json::from_value(args).unwrap() };
        InteractionCall::parse(&mut request).map(Option::unwrap).map_err(|error| error.code)
    }

    #[test]
    fn a_state_may_come_without_quotes_but_a_number_may_not() {
        let typed = |text| parse("type", json!({ "selector": "a", "text": text }));
        assert_eq!(typed(json!(true)).unwrap(), typed(json!("true")).unwrap());
        assert_eq!(typed(json!(1)), Err(Code::InvalidArgument));
    }

    #[test]
    fn files_may_fill_a_call() {
        let upload = |bytes| {
            let file = json!({ "name": "a", "text": "x".repeat(bytes) });
            parse("upload", json!({ "selector": "a", "files": [file, file] })).map(drop)
        };
        assert_eq!(upload(UPLOAD_BYTES / 2 - 100), Ok(()));
        assert_eq!(upload(UPLOAD_BYTES / 2 + 1), Err(Code::TooLarge));
    }

    #[test]
    fn a_drag_names_both_of_its_ends() {
        assert_eq!(parse("drag", json!({ "selector": "a", "to": "@e2" })).unwrap().locators().len(), 2);
    }
}

//! A call as an MCP client makes it: the tool's own arguments, and those that say where it goes.

use std::time::Duration;

use super::browser::BrowserCall;
use super::{Call, spec};
use crate::{Arguments, Code, Locator, Request, Result, Side, Spec, excerpt};

#[derive(Clone, Debug, PartialEq)]
pub enum ClientCall {
    Background(BrowserCall),
    Document {
        tab: i32,
        /// HTML and styles are to go in as given.
        raw: bool,
        call: Call,
    },
}

impl ClientCall {
    /// The tool of this name, if MCP offers it.
    pub fn offered(name: &str) -> Result<&'static Spec> {
        spec(name).filter(|tool| !tool.mcp.is_empty()).ok_or_else(|| unknown(name))
    }

    pub fn parse(mut request: Request) -> Result<Self> {
        let tool = Self::offered(&request.tool)?;
        if tool.side == Side::Background {
            return BrowserCall::parse(&mut request)?.map(Self::Background).ok_or_else(|| unknown(tool.name));
        }
        let mut arguments = Arguments::new(tool.name, &mut request.args);
        let raw = tool.takes_markup && arguments.take::<Option<_>>("raw")? == Some(true);
        Ok(Self::Document { tab: arguments.take("tab_id")?, raw, call: Call::parse(request)? })
    }

    pub fn is_raw(&self) -> bool {
        matches!(self, Self::Document { raw: true, .. })
    }

    pub fn locators(&self) -> Vec<&Locator> {
        match self {
            Self::Background(call) => call.locators(),
            Self::Document { call, .. } => call.locators(),
        }
    }

    pub fn patience(&self) -> Duration {
        match self {
            Self::Background(call) => call.patience(),
            Self::Document { call, .. } => call.patience(),
        }
    }
}

fn unknown(name: &str) -> crate::Error {
    let name = excerpt(name);
    Code::InvalidArgument.error(format!("the extension has no tool \"{name}\"; update it to match the host"))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Ref;

    fn parse(tool: &str, args: Value) -> Result<ClientCall> {
        ClientCall::parse(serde_json::from_value(json!({ "tool": tool, "args": args })).unwrap())
    }

    #[test]
    fn a_call_tells_its_locators_whatever_their_arguments_are_named() {
        let anchors = |tool, args| -> Vec<_> {
            parse(tool, args).unwrap().locators().iter().map(|locator| locator.anchor()).collect()
        };
        assert_eq!(anchors("click", json!({ "tab_id": 1, "selector": "@e3" })), [Some(Ref(3))]);
        assert_eq!(anchors("widget_status", json!({ "tab_id": 1, "ref": "@e4" })), [Some(Ref(4))]);
        assert_eq!(anchors("screenshot", json!({ "tab_id": 1, "selector": "p" })), [None]);
        assert_eq!(anchors("wait_for", json!({ "tab_id": 1, "text": "@e5" })), []);
    }

    #[test]
    fn a_call_tells_how_long_it_may_wait() {
        let seconds = |tool, args| parse(tool, args).unwrap().patience().as_secs();
        assert_eq!(seconds("wait_for", json!({ "tab_id": 1, "text": "a" })), 10);
        assert_eq!(seconds("wait_for", json!({ "tab_id": 1, "text": "a", "timeout": -1 })), 0);
        assert_eq!(seconds("wait_for", json!({ "tab_id": 1, "text": "a", "timeout": 1e300 })), 86_400);
        assert_eq!(seconds("request_access", json!({ "tab_id": 1, "capabilities": [], "wait": 45 })), 45);
        assert_eq!(seconds("scroll", json!({ "tab_id": 1, "y": 500 })), 0);
    }

    #[test]
    fn only_a_tool_that_takes_markup_takes_raw() {
        let html = json!({ "tab_id": 1, "selector": "p", "html": "", "raw": true });
        assert!(parse("set_html", html).unwrap().is_raw());
        let text = json!({ "tab_id": 1, "selector": "p", "text": "", "raw": true });
        assert_eq!(parse("set_text", text).unwrap_err().code, Code::InvalidArgument);
    }

    #[test]
    fn a_tool_that_mcp_does_not_offer_is_refused() {
        assert_eq!(parse("storage.keys", json!({ "tab_id": 1 })).unwrap_err().code, Code::InvalidArgument);
    }
}

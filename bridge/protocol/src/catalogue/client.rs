//! A call as an MCP client makes it: the tool's own arguments, and those that say where it goes.

use std::time::Duration;

use super::batch::{Batch, Step};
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
    Batch(Batch),
}

impl ClientCall {
    /// The tool of this name, if MCP offers it.
    pub fn offered(name: &str) -> Result<&'static Spec> {
        spec(name).filter(|tool| !tool.mcp.is_empty()).ok_or_else(|| unknown(name))
    }

    pub fn parse(mut request: Request) -> Result<Self> {
        let tool = Self::offered(&request.tool)?;
        if let Some(batch) = Batch::parse(&mut request)? {
            return Ok(Self::Batch(batch));
        }
        if tool.side == Side::Background {
            return BrowserCall::parse(&mut request)?.map(Self::Background).ok_or_else(|| unknown(tool.name));
        }
        let mut arguments = Arguments::new(tool.public_name(), &mut request.args);
        let raw = tool.takes_markup && arguments.take::<Option<_>>("raw")? == Some(true);
        Ok(Self::Document { tab: arguments.take("tab_id")?, raw, call: Call::parse(request)? })
    }

    /// The reverse of [`Self::parse`].
    pub fn into_request(self) -> Request {
        match self {
            Self::Background(call) => call.into_request(),
            Self::Batch(batch) => batch.into_request(),
            Self::Document { tab, raw, call } => {
                let mut request = call.into_request();
                request.args.insert("tab_id".into(), tab.into());
                request.args.extend(raw.then(|| ("raw".into(), true.into())));
                request
            }
        }
    }

    /// The calls that go to a document: this one, or those among its steps, each with its step's index.
    pub fn document_calls_mut(&mut self) -> Vec<(Option<usize>, &mut Call)> {
        match self {
            Self::Background(_) => Vec::new(),
            Self::Document { call, .. } => vec![(None, call)],
            Self::Batch(batch) => (batch.steps.iter_mut().enumerate())
                .filter_map(|(index, step)| match step {
                    Step::Document(call) => Some((Some(index), call)),
                    Step::Background(_) => None,
                })
                .collect(),
        }
    }

    pub fn is_raw(&self) -> bool {
        matches!(self, Self::Document { raw: true, .. })
    }

    pub fn locators(&self) -> Vec<&Locator> {
        match self {
            Self::Background(call) => call.locators(),
            Self::Document { call, .. } => call.locators(),
            Self::Batch(batch) => batch.steps.iter().flat_map(Step::locators).collect(),
        }
    }

    pub fn patience(&self) -> Duration {
        match self {
            Self::Background(call) => call.patience(),
            Self::Document { call, .. } => call.patience(),
            Self::Batch(batch) => batch.steps.iter().map(Step::time_limit).sum(),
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
        let steps = json!([{ "do": "scroll" }, { "do": "wait_for", "text": "a", "timeout": 200 }]);
        assert_eq!(seconds("do", json!({ "tab_id": 1, "steps": steps })), 260);
    }

    #[test]
    fn a_call_can_be_changed_and_sent_on() {
        let steps = json!([{ "do": "history", "action": "back" }, { "do": "read", "selector": "p" }]);
        for (tool, args, indexes) in [
            ("tabs", json!({}), vec![]),
            ("set_html", json!({ "tab_id": 1, "selector": "p", "html": "", "raw": true }), vec![None]),
            ("do", json!({ "tab_id": 1, "steps": steps }), vec![Some(1)]),
        ] {
            let mut call = parse(tool, args).unwrap();
            assert_eq!(
                Vec::from_iter(call.document_calls_mut().into_iter().map(|(index, _)| index)),
                indexes
            );
            assert_eq!(ClientCall::parse(call.clone().into_request()).unwrap(), call);
        }
    }

    #[test]
    fn only_a_tool_that_takes_markup_takes_raw() {
        let html = json!({ "tab_id": 1, "selector": "p", "html": "", "raw": true });
        assert!(parse("set_html", html).unwrap().is_raw());
        let text = json!({ "tab_id": 1, "selector": "p", "text": "", "raw": true });
        assert_eq!(parse("set_text", text).unwrap_err().code, Code::InvalidArgument);
    }

    #[test]
    fn a_wrong_argument_is_told_under_the_name_that_the_client_knows() {
        for args in [json!({}), json!({ "tab_id": 1, "offset": "a" }), json!({ "tab_id": 1, "other": 1 })] {
            let message = parse("tab_snapshot", args).unwrap_err().message;
            assert!(message.contains("browser_snapshot") && !message.contains("tab_snapshot"), "{message}");
        }
    }

    #[test]
    fn a_tool_that_mcp_does_not_offer_is_refused() {
        assert_eq!(parse("storage.keys", json!({ "tab_id": 1 })).unwrap_err().code, Code::InvalidArgument);
    }
}

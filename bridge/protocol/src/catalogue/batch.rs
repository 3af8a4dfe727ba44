//! Several calls in one.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Call;
use super::browser::BrowserCall;
use crate::McpShape::Text;
use crate::{Code, Effect, Error, Locator, McpName, Request, Result, Spec, Tool, excerpt};

const MAX_STEPS: usize = 50;

/// What a step may take on top of its `timeout`: as long as a single call.
const STEP_TIME: Duration = Duration::from_secs(30);

/// As in Firefox.
const NO_TAB: i32 = -1;

const STEP_TOOLS: [&str; 15] = [
    "navigate",
    "history",
    "click",
    "type",
    "press_key",
    "hover",
    "scroll",
    "drag",
    "upload",
    "dialog",
    "wait_for",
    "read",
    "page_call",
    "console",
    "network",
];

tools! {
    /// The tool that runs other tools.
    BatchCall on Background;

    /// Runs up to 50 steps across page loads, waits for the page, then shows what changed. Prefer it to single
    /// calls. A step is a tool's name and arguments: {"do":"type","selector":"textbox 'Name'","text":"Ada"}.
    /// read gives a match's text; history takes action; dialog goes before the step that raises one. Stops at the first failure.
    /// url in place of tab_id opens a new tab first. find and include_links are as in browser_snapshot.
    /// What is marked unchanged is as on the last page; name its elements.
    ///
    /// Each step needs what its tool needs. The answer has a line for each step with a value or a notice, and then
    /// the snapshot, which is left out without READ.
    Do(
        tab_id: Option<i32>,
        url: Option<String>,
        steps: Option<Vec<StepFields>>,
        snapshot: LastLook = LastLook::Changes,
        find: Option<String>,
        include_links: bool = true,
        max_chars: u32 = 6000,
    ) -> String = Spec::new("do", Effect::None).waits().mcp_only(&[McpName("browser_do", Text)]);
}

choice! {
    pub enum LastLook { Changes, Full, None }
}

/// A step as it is sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepFields(Value);

/// A [`Do`] whose steps have been checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    pub start: Start,
    pub steps: Vec<Step>,
    pub snapshot: LastLook,
    pub find: Option<String>,
    pub include_links: bool,
    pub max_chars: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    Tab(i32),
    /// The address for a new tab, which each step has yet to be [given](Step::in_tab).
    NewTab(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Background(BrowserCall),
    Document(Call),
}

impl Batch {
    /// `None` for another tool.
    pub(super) fn parse(request: &mut Request) -> Result<Option<Self>> {
        // The limit on an argument's size is for those of each step, as in a single call.
        let steps = request.args.get_mut("steps").filter(|_| request.tool == Do::SPEC.name);
        let steps = steps.and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
        let Some(BatchCall::Do(Do { tab_id, url, snapshot, find, include_links, max_chars, .. })) =
            BatchCall::parse(request)?
        else {
            return Ok(None);
        };
        if max_chars < 100 {
            return Err(Code::InvalidArgument.error("max_chars is too small; pass 100 to 200000"));
        }
        let start = match (tab_id, url) {
            (Some(tab), None) => Start::Tab(tab),
            (None, Some(url)) => Start::NewTab(url),
            _ => {
                let problem = "browser_do takes either tab_id, or url for a new tab; to load an address in a tab \
                    that you have, use a navigate step";
                return Err(Code::InvalidArgument.error(problem));
            }
        };
        if find.is_some() && snapshot == LastLook::None {
            return Err(Code::InvalidArgument.error("find narrows the snapshot; leave snapshot or find out"));
        }
        if steps.is_empty() && tab_id.is_some() {
            let problem = r#"steps is empty; give one such as {"do":"click","selector":"@e1"}"#;
            return Err(Code::InvalidArgument.error(problem));
        }
        if steps.len() > MAX_STEPS {
            return Err(Code::TooLarge.error(format!("there are over {MAX_STEPS} steps; use several calls")));
        }
        let parse = |(index, fields)| Step::parse(fields, tab_id).map_err(|error| malformed(index, &error));
        let steps = steps.into_iter().enumerate().map(parse).collect::<Result<_>>()?;
        Ok(Some(Self { start, steps, snapshot, find, include_links, max_chars }))
    }

    pub(super) fn into_request(self) -> Request {
        let Self { start, steps, snapshot, find, include_links, max_chars } = self;
        let steps = Some(steps.into_iter().map(Step::into_fields).collect());
        let (tab_id, url) = match start {
            Start::Tab(tab) => (Some(tab), None),
            Start::NewTab(url) => (None, Some(url)),
        };
        BatchCall::Do(Do { tab_id, url, steps, snapshot, find, include_links, max_chars }).into_request()
    }
}

/// For a fault that was found before the first step.
pub fn malformed(index: usize, error: &Error) -> Error {
    error.code.error(format!("step {}: {}. No step was run", index + 1, error.message))
}

impl Step {
    fn parse(fields: Value, tab: Option<i32>) -> Result<Self> {
        let mut args = if let Value::Object(args) = fields { args } else { Map::new() };
        let given = args.shift_remove("do").unwrap_or_default();
        let given = given.as_str().unwrap_or_default();
        let tool = given.trim_start_matches("browser_").trim_start_matches("dom_");
        if !STEP_TOOLS.contains(&tool) {
            let (given, known) = (excerpt(given), STEP_TOOLS.join(", "));
            let problem = format!("a step is an object whose \"do\" is one of {known}, not \"{given}\"");
            return Err(Code::InvalidArgument.error(problem));
        }
        if args.shift_remove("tab_id").is_some_and(|own| tab.is_none_or(|tab| own != tab)) {
            return Err(Code::InvalidArgument.error("all steps run in one tab; leave this step's tab_id out"));
        }
        let mut request = Request { tool: tool.to_owned(), args };
        request.args.insert("tab_id".into(), tab.unwrap_or(NO_TAB).into());
        if let Some(call) = BrowserCall::parse(&mut request)? {
            return Ok(Self::Background(call));
        }
        request.args.shift_remove("tab_id");
        Call::parse(request).map(Self::Document)
    }

    pub fn in_tab(self, tab: i32) -> Result<Self> {
        Self::parse(self.into_fields().0, Some(tab))
    }

    fn into_fields(self) -> StepFields {
        let Request { tool, mut args } = match self {
            Self::Background(call) => call.into_request(),
            Self::Document(call) => call.into_request(),
        };
        args.shift_remove("tab_id");
        args.insert("do".into(), tool.into());
        StepFields(args.into())
    }

    pub fn spec(&self) -> &'static Spec {
        match self {
            Self::Background(call) => call.spec(),
            Self::Document(call) => call.spec(),
        }
    }

    pub fn locators(&self) -> Vec<&Locator> {
        match self {
            Self::Background(call) => call.locators(),
            Self::Document(call) => call.locators(),
        }
    }

    pub fn time_limit(&self) -> Duration {
        STEP_TIME + if let Self::Document(call) = self { call.patience() } else { Duration::ZERO }
    }
}

/// The arguments of all the steps' tools side by side, since many clients cannot read a `oneOf`.
#[cfg(feature = "schema")]
impl schemars::JsonSchema for StepFields {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let mut properties = Map::new();
        properties.insert("do".into(), serde_json::json!({ "type": "string", "enum": STEP_TOOLS }));
        let tools = super::describe_single().into_iter().filter(|tool| STEP_TOOLS.contains(&tool.spec.name));
        for parameter in tools.flat_map(|tool| tool.parameters).filter(|each| each.name != "tab_id") {
            properties.entry(parameter.name).or_insert(parameter.schema);
        }
        schemars::json_schema!({ "title": "Step", "type": "object", "properties": properties, "required": ["do"] })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(steps: Value) -> Result<Batch> {
        let request = json!({ "tool": "do", "args": { "tab_id": 7, "steps": steps } });
        Batch::parse(&mut serde_json::from_value(request).unwrap()).map(Option::unwrap)
    }

    #[test]
    fn a_malformed_step_is_named() {
        for (step, words) in [
            (json!("click"), "a step is an object"),
            (json!({ "do": "evaluate", "code": "1" }), "not \"evaluate\""),
            (json!({ "do": "do", "steps": [] }), "not \"do\""),
            (json!({ "do": "click" }), "needs the argument \"selector\""),
            (json!({ "do": "click", "selector": "a", "raw": true }), "no argument \"raw\""),
            (json!({ "do": "history", "action": "up" }), "unknown value"),
            (json!({ "do": "navigate", "url": "http://a.test/", "tab_id": 8 }), "one tab"),
        ] {
            let Error { code, message } =
                parse(json!([{ "do": "read", "selector": "p" }, step])).unwrap_err();
            assert!(message.starts_with("step 2: ") && message.contains(words), "{message}");
            assert_eq!(code, Code::InvalidArgument);
        }
    }

    #[test]
    fn there_are_1_to_50_steps() {
        let count = |count| parse(vec![json!({ "do": "scroll" }); count].into()).map_err(|error| error.code);
        assert_eq!(count(0), Err(Code::InvalidArgument));
        assert_eq!(count(50).unwrap().steps.len(), 50);
        assert_eq!(count(51), Err(Code::TooLarge));
    }

    #[test]
    fn a_batch_has_a_tab_or_an_address_for_one() {
        let parse = |args| {
            Batch::parse(&mut Request { tool: "do".into(), args: serde_json::from_value(args).unwrap() })
        };
        let (url, steps) = ("http://a.test/", json!([{ "do": "console" }]));
        for args in [
            json!({ "steps": steps }),
            json!({ "tab_id": 7, "url": url, "steps": steps }),
            json!({ "url": url, "steps": [{ "do": "console", "tab_id": 7 }] }),
            json!({ "url": url, "snapshot": "none", "find": "a" }),
        ] {
            assert_eq!(parse(args).unwrap_err().code, Code::InvalidArgument);
        }
        let batch = parse(json!({ "url": url, "steps": steps })).unwrap().unwrap();
        assert_eq!(Batch::parse(&mut batch.clone().into_request()).unwrap().unwrap(), batch);
        assert_eq!([batch.steps[0].clone().in_tab(7).unwrap()], self::parse(steps).unwrap().steps[..]);
        assert_eq!(parse(json!({ "url": url })).unwrap().unwrap().start, Start::NewTab(url.into()));
    }

    #[test]
    fn a_batch_can_be_sent_on() {
        let steps = json!([
            { "do": "browser_history", "action": "back" },
            { "do": "wait_for", "text": "a", "timeout": 100, "tab_id": 7 },
        ]);
        let batch = parse(steps).unwrap();
        assert_eq!(batch.steps.iter().map(|step| step.time_limit().as_secs()).collect::<Vec<_>>(), [30, 130]);
        assert_eq!(parse(batch.clone().into_request().args["steps"].take()).unwrap(), batch);
    }
}

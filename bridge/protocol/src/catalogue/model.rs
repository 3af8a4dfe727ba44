use serde_json::{Map, Value};

use crate::{Effect, Error, Outcome, Spec};

const fn plumbing(name: &'static str) -> Spec {
    Spec::new(name, Effect::None).waits()
}

tools! {
    /// What Python's `llm` is made of. These are in no list of tools, and users never call them.
    ModelCall on Widget;

    /// Makes a model ready, with a download if it takes one.
    Load(name: String) -> Loaded = plumbing("llm.load");

    /// The models that have a name or are in the cache.
    List() -> Vec<Listed> = plumbing("llm.list");

    /// Takes a model out of the cache. Returns whether it was there.
    Delete(name: String) -> bool = plumbing("llm.delete");

    /// The model's whole answer. `stream` is a name drawn at random, which no other caller can guess.
    Chat(stream: Option<String>, name: String, messages: Vec<Message>, sampling: Sampling, schema: Option<Map<String, Value>>)
        -> Said = plumbing("llm.chat");

    /// What a running chat has written since the last call. Null once it has ended.
    Next(stream: String) -> Option<String> = plumbing("llm.next");

    /// What the model does after `steps`. The caller runs the tool, under its own rights.
    Act(
        name: String,
        prompt: String,
        tools: Vec<Offer>,
        steps: Vec<Step>,
        max_steps: usize,
        confirm: bool,
        sampling: Sampling,
    ) -> Move = plumbing("llm.act");
}

/// What the models' wasm tells the page's wasm during a call.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Update {
    Progress { label: String, fraction: Option<f64> },
    Idle,
    Note(String),
    Question { text: String, yes: String, no: String },
    Done(Outcome),
}

choice! {
    pub enum Processor { Webgpu, Cpu, Endpoint }
}

record! {
    pub struct Loaded {
        pub device: Processor,
        /// In tokens. An endpoint does not tell.
        pub context: Option<u32>,
    }
}

record! {
    pub struct Listed {
        pub name: String,
        pub title: String,
        /// In bytes, where it is known.
        pub size: Option<u64>,
        pub cached: bool,
    }
}

/// A whole answer. One that misses its schema is no failure of the call, so that Python can tell the two apart.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Said {
    pub text: String,
    #[cfg_attr(feature = "schema", schemars(with = "Value"))]
    pub misfit: Option<Error>,
}

choice! {
    pub enum Role { System, User, Assistant }
}

record! {
    pub struct Message {
        pub role: Role,
        pub content: String,
    }
}

record! {
    #[derive(Default)]
    pub struct Sampling {
        pub temperature: Option<f64>,
        pub max_tokens: Option<u32>,
        pub seed: Option<i64>,
    }
}

record! {
    /// A tool for the model. One without a schema is looked up in the catalogue.
    pub struct Offer {
        pub name: String,
        #[serde(default)]
        pub description: String,
        #[serde(alias = "inputSchema")]
        pub schema: Option<Value>,
    }
}

record! {
    pub struct Step {
        pub tool: String,
        pub arguments: Value,
        pub result: Value,
        pub error: Option<String>,
    }
}

record! {
    /// A step to run, one that has already failed, or else the closing text.
    pub struct Move {
        pub step: Option<Step>,
        pub text: String,
    }
}

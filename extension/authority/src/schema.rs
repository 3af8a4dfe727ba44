//! The JSON shapes of rules and expressions, for the views' TypeScript types.
#![expect(dead_code, reason = "only the schemas of these types are used")]

use std::borrow::Cow;

use dombridge_protocol::Capability;
use dombridge_protocol::catalogue::browser::GrantMode;
use schemars::{JsonSchema, Schema, SchemaGenerator};

#[derive(JsonSchema)]
struct Rule {
    id: String,
    name: String,
    enabled: bool,
    expression: String,
    capabilities: Vec<Capability>,
    mode: GrantMode,
    #[serde(skip_serializing_if = "Option::is_none")]
    client: Option<String>,
    #[serde(rename = "fromApproval", skip_serializing_if = "std::ops::Not::not")]
    from_approval: bool,
}

#[derive(JsonSchema)]
#[serde(untagged)]
enum Node {
    Group { operator: Operator, children: Vec<Node> },
    Condition { predicate: Predicate, value: String },
}

#[derive(JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
enum Operator {
    And,
    Or,
    Nand,
    Nor,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Predicate {
    Host,
    Glob,
    Regex,
    Scheme,
}

#[derive(JsonSchema)]
struct Fault {
    problem: String,
    position: usize,
}

macro_rules! shaped_as {
    ($($type:ty: $shape:ty),*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                <$shape>::schema_name()
            }

            fn schema_id() -> Cow<'static, str> {
                <$shape>::schema_id()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$shape>::json_schema(generator)
            }
        }
    )*};
}

shaped_as!(crate::Rule: Rule, crate::expression::Node: Node, crate::expression::Fault: Fault);

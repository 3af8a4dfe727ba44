//! The catalogue as data, from which schemas, bindings and the reference page are made.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::{Locator, Seconds, Spec};

#[derive(Clone, Debug)]
pub struct Description {
    pub spec: &'static Spec,
    /// The doc comment. Models get its first paragraph; the reference page gets all of it.
    pub doc: String,
    pub parameters: Vec<Parameter>,
    /// JSON Schema of the result.
    pub result: Value,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub schema: Value,
    pub default: Option<Value>,
}

impl Description {
    pub fn summary(&self) -> String {
        self.doc.split("\n\n").next().unwrap_or_default().replace('\n', " ")
    }

    /// A flat schema of the arguments, without `$ref` or combinators, which many clients cannot read.
    pub fn input_schema(&self) -> Value {
        let properties: Map<_, _> = self.parameters.iter().map(|p| (p.name.to_owned(), p.flat())).collect();
        let required: Vec<_> = self.parameters.iter().filter(|p| p.is_required()).map(|p| p.name).collect();
        json!({ "type": "object", "properties": properties, "required": required })
    }
}

impl Parameter {
    pub fn is_required(&self) -> bool {
        self.default.is_none() && !is_nullable(&self.schema)
    }

    fn flat(&self) -> Value {
        let mut schema = self.schema.clone();
        simplify(&mut schema);
        if let Some(default) = &self.default {
            schema["default"] = default.clone();
        }
        schema
    }
}

pub fn is_nullable(schema: &Value) -> bool {
    schema["type"].as_array().is_some_and(|types| types.contains(&json!("null")))
}

/// Drops what costs a model tokens and tells it nothing. An optional argument is left out, not null.
fn simplify(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !matches!(keyword.as_str(), "title" | "description" | "format" | "minimum"));
    for (keyword, value) in keywords {
        match (keyword.as_str(), &mut *value) {
            ("type", Value::Array(types)) => {
                types.retain(|name| name != "null");
                if let [only] = types.as_slice() {
                    *value = only.clone();
                }
            }
            ("enum", Value::Array(choices)) => choices.retain(|choice| !choice.is_null()),
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(simplify),
            ("items" | "additionalProperties", nested) => simplify(nested),
            _ => {}
        }
    }
}

/// A record's schema names it in `title`, which generated bindings use as the type's name.
pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().subschema_for::<T>().to_value()
}

/// Callers see these as the plain values that they send.
macro_rules! sent_as {
    ($($type:ty: $plain:ty),*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                <$plain>::schema_name()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$plain>::json_schema(generator)
            }
        }
    )*};
}

sent_as!(Locator: String, Seconds: f64);

pub(crate) fn join_doc(lines: &[&str]) -> String {
    lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n")
}

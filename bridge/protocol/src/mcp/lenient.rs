//! Models often quote numbers, booleans and even lists.

use serde_json::{Map, Value};

pub fn unquote_fields(fields: &mut Map<String, Value>, schema: &Value) {
    for (name, value) in fields {
        unquote(value, &schema["properties"][name]);
    }
}

/// Leaves alone what does not fit the schema even then, so that the error quotes what the client sent.
fn unquote(value: &mut Value, schema: &Value) {
    let Some(expected) = schema["type"].as_str() else { return };
    if let Some(quoted) = value.as_str() {
        let unquoted = match expected {
            "integer" | "number" => quoted.parse().ok().filter(Value::is_number),
            "boolean" => quoted.to_ascii_lowercase().parse().ok().filter(Value::is_boolean),
            "array" => quoted.parse().ok().filter(Value::is_array),
            "object" => quoted.parse().ok().filter(Value::is_object),
            _ => None,
        };
        let Some(unquoted) = unquoted else { return };
        *value = unquoted;
    }
    match value {
        Value::Object(fields) => unquote_fields(fields, schema),
        Value::Array(items) => items.iter_mut().for_each(|item| unquote(item, &schema["items"])),
        Value::Number(number) if expected == "integer" && number.is_f64() => {
            let whole = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 1e15);
            *number = whole.map_or_else(|| number.clone(), |float| (float as i64).into());
        }
        _ => {}
    }
}

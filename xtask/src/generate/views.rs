//! TypeScript types for the messages of the extension's popup and options page.

use serde_json::Value;

pub fn module() -> String {
    let mut text =
        String::from("// Made from extension/messages/src/view.rs by `cargo xtask generate`. Do not edit.\n");
    for (name, schema) in dombridge_messages::view::schemas() {
        text += &format!("\n{}export type {name} = {};\n", comment(&schema, ""), spell(&schema, ""));
    }
    text
}

fn comment(schema: &Value, indent: &str) -> String {
    let line = |doc: &str| format!("{indent}/** {} */\n", doc.replace('\n', " "));
    schema["description"].as_str().map(line).unwrap_or_default()
}

fn spell(schema: &Value, indent: &str) -> String {
    alternatives(schema, indent).join(" | ")
}

fn alternatives(schema: &Value, indent: &str) -> Vec<String> {
    if let Some((_, name)) = schema["$ref"].as_str().and_then(|path| path.rsplit_once('/')) {
        return vec![name.to_owned()];
    }
    if let Some(only) = schema.get("const") {
        return vec![only.to_string()];
    }
    if let Value::Array(choices) = &schema["enum"] {
        return choices.iter().map(Value::to_string).collect();
    }
    if let Some(shapes) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        return shapes.iter().flat_map(|shape| alternatives(shape, indent)).collect();
    }
    let kinds = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    let plain = |kind: &Value| match kind.as_str() {
        Some("integer") => "number".to_owned(),
        Some("array") => format!("Array<{}>", spell(&schema["items"], indent)),
        Some("object") => object(schema, indent),
        other => other.unwrap_or("unknown").to_owned(),
    };
    kinds.iter().map(plain).collect()
}

fn object(schema: &Value, outer: &str) -> String {
    let indent = format!("{outer}  ");
    let mut text = String::from("{\n");
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let is_required =
            schema["required"].as_array().is_some_and(|all| all.iter().any(|each| each == name));
        let mut types = alternatives(field, &indent);
        // A field that may be left out is left out, and never null.
        types.retain(|each| is_required || each != "null");
        let mark = if is_required { "" } else { "?" };
        text += &format!("{}{indent}{name}{mark}: {};\n", comment(field, &indent), types.join(" | "));
    }
    text + outer + "}"
}

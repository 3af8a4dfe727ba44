//! Rules as they are stored, exported and imported.

use dombridge_protocol::{Capability, excerpt};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::rules::check;
use crate::{Rule, RuleFault, RuleSet};

const VERSION: u64 = 1;

pub fn write(rules: &RuleSet) -> Value {
    json!({ "version": VERSION, "rules": rules.iter().collect::<Vec<_>>() })
}

/// Takes `{version, rules}`, and also `{rules}` and a bare list, as ff-mcp stores them.
pub fn read(file: &Value) -> Result<Vec<Rule>, RuleFault> {
    let numbered = |(index, entry): (usize, &Value)| {
        let name = entry["name"].as_str().map(str::trim).filter(|name| !name.is_empty());
        let name = name.map(|name| format!(", “{}”", excerpt(name))).unwrap_or_default();
        read_one(entry).map_err(|problem| RuleFault(format!("Rule {}{name}: {problem}.", index + 1)))
    };
    entries(file)?.iter().enumerate().map(numbered).collect()
}

/// The valid rules of a file that is refused as a whole. Rules only allow, so losing one widens nothing.
pub fn salvage(file: &Value) -> Vec<Rule> {
    entries(file).into_iter().flatten().filter_map(|entry| read_one(entry).ok()).collect()
}

/// Takes UTF-8, or whatever a byte order mark announces.
pub fn import(bytes: &[u8]) -> Result<Vec<Rule>, RuleFault> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(RuleFault("This file is not UTF-8 text. Save it as UTF-8.".into()));
    }
    read(&serde_json::from_str(&text).map_err(|cause| {
        if cause.is_eof() {
            return RuleFault("This file is empty or cut off. Export the rules again.".into());
        }
        let (line, column) = (cause.line(), cause.column());
        RuleFault(format!(
            "This file stops being JSON at line {line}, column {column}. Check the commas, quotes and brackets \
             there, and save it as UTF-8."
        ))
    })?)
}

fn entries(file: &Value) -> Result<&Vec<Value>, RuleFault> {
    if let Some(version) = file.get("version").filter(|version| **version != VERSION) {
        let is_newer = version.as_u64() > Some(VERSION);
        let advice = if is_newer { "Update dombridge" } else { "Write it as a plain whole number" };
        return Err(RuleFault(format!(
            "These rules have format version {version}, and this dombridge reads {VERSION}. {advice}."
        )));
    }
    let rules = file.get("rules").unwrap_or(file).as_array();
    rules.ok_or_else(|| RuleFault("There is no list of rules in this file.".into()))
}

fn read_one(entry: &Value) -> Result<Rule, String> {
    let mut fields = entry.as_object().cloned().ok_or("write it as an object, between { and }")?;
    // ff-mcp keeps its editor's tree beside the expression.
    fields.shift_remove("visual");
    let mut rule = Rule::deserialize(&fields).map_err(|_| explain(&fields))?;
    check(&mut rule).map_err(|(field, problem)| format!("in \"{field}\", {problem}"))?;
    Ok(rule)
}

/// serde names no field in its errors, so each is tried alone in a rule that is otherwise sound.
fn explain(fields: &Map<String, Value>) -> String {
    let fits = |name: &str, value: &Value| {
        let mut sound = json!({ "expression": "", "capabilities": [] });
        sound[name] = value.clone();
        Rule::deserialize(sound).is_ok()
    };
    let Some((name, value)) = fields.iter().find(|(name, value)| !fits(name, value)) else {
        let missing = if fields.contains_key("expression") { "capabilities" } else { "expression" };
        return format!("\"{missing}\" is missing; add it");
    };
    let wanted = match name.as_str() {
        "id" | "name" | "expression" | "client" => "text in double quotes".to_owned(),
        "enabled" | "fromApproval" => "true or false, without quotes".to_owned(),
        "mode" => "\"loose\" or \"strict\"".to_owned(),
        "capabilities" => format!("a list with some of {}", json!(Capability::ALL)),
        _ => {
            return format!(
                "a rule has no field \"{}\"; it has id, name, enabled, expression, capabilities, mode and client",
                excerpt(name)
            );
        }
    };
    format!("\"{name}\" is {}, but must be {wanted}", excerpt(&value.to_string()))
}

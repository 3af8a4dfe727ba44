//! Rules as they are stored, exported and imported.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::rules::check;
use crate::{Rule, RuleFault, RuleSet};

const VERSION: u64 = 1;

pub fn write(rules: &RuleSet) -> Value {
    json!({ "version": VERSION, "rules": rules.iter().collect::<Vec<_>>() })
}

/// Takes `{version, rules}`, and also `{rules}` and a bare list, as ff-mcp stores them.
pub fn read(file: &Value) -> Result<Vec<Rule>, RuleFault> {
    let numbered =
        |(index, entry)| read_one(entry).map_err(|cause| RuleFault(format!("Rule {}: {cause}.", index + 1)));
    entries(file)?.iter().enumerate().map(numbered).collect()
}

/// The valid rules of a file that is refused as a whole. Rules only allow, so losing one widens nothing.
pub fn salvage(file: &Value) -> Vec<Rule> {
    let rules = entries(file).into_iter().flatten().filter_map(|entry| read_one(entry).ok());
    rules.filter_map(|mut rule| check(&mut rule).is_ok().then_some(rule)).collect()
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

fn read_one(entry: &Value) -> serde_json::Result<Rule> {
    let mut entry = entry.clone();
    // ff-mcp keeps its editor's tree beside the expression.
    entry.as_object_mut().and_then(|keys| keys.remove("visual"));
    Rule::deserialize(entry)
}

/// Reads a file however an editor saved it: UTF-8 or UTF-16, with or without a byte order mark.
pub fn import(bytes: &[u8]) -> Result<Vec<Rule>, RuleFault> {
    let text = match bytes {
        [0xFF, 0xFE, ..] | [_, 0, ..] => from_utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, _, ..] => from_utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).ok(),
    };
    let text = text.ok_or_else(|| RuleFault("This file is not UTF-8 text. Save it as UTF-8.".into()))?;
    let file = serde_json::from_str(text.trim_start_matches('\u{FEFF}'));
    read(&file.map_err(|cause| RuleFault(format!("This file is not valid JSON: {cause}.")))?)
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16(&units).ok()
}

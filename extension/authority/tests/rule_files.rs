#![cfg(test)]

use dombridge_authority::rule_file;
use serde_json::json;

const SAVED: &str = "\u{FEFF}[{\"name\": \"Bücher\", \"expression\": \"TRUE\",\r\n\"capabilities\": [\"read\"], \"visual\": {}}]\r\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    rule_file::import(file.as_ref()).unwrap_err().0
}

#[test]
fn utf8_is_read_and_so_is_what_a_byte_order_mark_announces() {
    let plain = SAVED[3..].into();
    for bytes in [plain, SAVED.into(), utf16(SAVED, u16::to_le_bytes), utf16(SAVED, u16::to_be_bytes)] {
        assert_eq!(rule_file::import(&bytes).unwrap()[0].name, "Bücher");
    }
}

#[test]
fn other_bytes_are_refused_with_the_way_out() {
    let latin1 = SAVED[3..].chars().map(|letter| letter as u8).collect();
    for bytes in [latin1, utf16(&SAVED[3..], u16::to_le_bytes), utf16("[]", u16::to_be_bytes)] {
        assert!(refusal(bytes).ends_with("ave it as UTF-8."));
    }
}

#[test]
fn a_file_needs_a_known_version_and_a_list() {
    for (file, words) in [
        (r#"{"version": 2, "rules": []}"#, "version 2, and this dombridge reads 1. Update"),
        (r#"{"version": "1", "rules": []}"#, "plain whole number"),
        ("{}", "no list"),
        ("", "empty or cut off"),
        ("[{", "empty or cut off"),
        ("[\n{},]", "line 2, column 4"),
        ("[1]", "Rule 1: write it as an object"),
        (r#"[{"capabilities": ["READ"]}]"#, r#"Rule 1: "expression" is missing"#),
        (r#"[{"expression": "TRUE"}]"#, r#"Rule 1: "capabilities" is missing"#),
    ] {
        assert!(refusal(file).contains(words), "{}", refusal(file));
    }
}

#[test]
fn a_refusal_names_the_rule_and_the_field() {
    let sound = json!({ "name": "Shop", "expression": "TRUE", "capabilities": ["READ"] });
    for (field, value, words) in [
        ("clientId", json!("me"), r#"a rule has no field "clientId"; it has id, name"#),
        ("Mode", json!("strict"), r#"a rule has no field "Mode""#),
        ("mode", json!("hybrid"), r#""mode" is "hybrid", but must be "loose" or "strict""#),
        ("enabled", json!("yes"), r#""enabled" is "yes", but must be true or false"#),
        ("id", json!(7), r#""id" is 7, but must be text"#),
        (
            "capabilities",
            json!("READ"),
            r#""capabilities" is "READ", but must be a list with some of ["READ","#,
        ),
        (
            "capabilities",
            json!(["READ", "CLICK"]),
            r#""capabilities" is ["READ","CLICK"], but must be a list"#,
        ),
        ("capabilities", json!([]), r#"in "capabilities", choose at least one"#),
        ("expression", json!("host("), r#"in "expression", expected a value in straight double quotes (at"#),
    ] {
        let mut faulty = sound.clone();
        faulty[field] = value;
        let file = json!([sound, faulty]);
        let refusal = refusal(file.to_string());
        assert!(refusal.starts_with(&format!("Rule 2, “Shop”: {words}")), "{refusal}");
        assert_eq!(rule_file::salvage(&file).len(), 1);
    }
}

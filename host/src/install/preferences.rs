//! Firefox's preference files. They are bytes and not text here, so that the user's lines stay in any encoding.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::Regex;

const USERS: &str = "user_pref";
const DEFAULT: &str = "pref";

/// A comment, or a setting with its keyword, name and value.
#[expect(clippy::expect_used, reason = "the pattern is fixed")]
static PART: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"/\*.*?(?:\*/|\z)|(?://|#)[^\r\n]*";
    let value = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[-+\w]+"#;
    Regex::new(&format!(r#"(?s){comment}|(\w+)\s*\(\s*["']([^"']*)["']\s*,\s*({value})"#))
        .expect("the pattern is valid")
});

/// The value that Firefox has saved in this profile, as it is written.
pub fn saved(profile: &Path, name: &str) -> Option<String> {
    value_in(&read(&profile.join("prefs.js")).ok()?, name)
}

pub fn value_in(text: &[u8], name: &str) -> Option<String> {
    last_value(text, USERS, name)
}

pub fn default_in(text: &[u8], name: &str) -> Option<String> {
    last_value(text, DEFAULT, name)
}

pub fn setting(name: &str, value: &str) -> String {
    format!("{USERS}(\"{name}\", {value});")
}

pub fn name_set_by(line: &str) -> Option<&str> {
    settings(line, USERS).next().map(|(name, _)| name)
}

/// Each with its end, which is CR, LF or both.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|byte, next| *byte != b'\n' && (*byte != b'\r' || *next == b'\n'))
}

/// A file that does not exist is empty.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    match std::fs::read(path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        read => read.with_context(|| format!("cannot read {}", path.display())),
    }
}

fn last_value(text: &[u8], keyword: &str, name: &str) -> Option<String> {
    let text = String::from_utf8_lossy(text);
    settings(&text, keyword).filter(|(found, _)| *found == name).last().map(|(_, value)| value.to_owned())
}

/// The names and values that are set outside comments.
fn settings<'a>(text: &'a str, keyword: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    PART.captures_iter(text).filter_map(move |part| {
        let group = |index| part.get(index).map(|group| group.as_str());
        group(2).zip(group(3)).filter(|_| group(1) == Some(keyword))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_as_firefox_reads_it() {
        for (text, expected) in [
            ("user_pref(\"a\", 1);\nuser_pref(\"a\", -2);\n", Some("-2")),
            ("\u{feff}user_pref(\"a\", false);", Some("false")),
            ("// note\ruser_pref(\"b\", 1);\ruser_pref(\"a\", 2);\r", Some("2")),
            ("user_pref(\"b\", 1); user_pref ( 'a' ,\r\n 2 ) ;", Some("2")),
            ("user_pref(\"b\", \"https://*/*\\\"\"); user_pref(\"a\", \"(x), y\");", Some("\"(x), y\"")),
            ("user_pref(\"a\", 1); /* off:\nuser_pref(\"a\", 2);\n***/", Some("1")),
            ("// user_pref(\"a\", 1);\n# user_pref(\"a\", 2);\n/* user_pref(\"a\", 3);", None),
            ("pref(\"a\", 1); user_pref(\"ab\", 1);", None),
        ] {
            assert_eq!(value_in(text.as_bytes(), "a").as_deref(), expected, "{text:?}");
        }
        assert_eq!(default_in(b"pref(\"a\", 3, locked); user_pref(\"a\", 4);", "a").as_deref(), Some("3"));
    }
}

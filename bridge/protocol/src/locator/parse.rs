//! From a selector's text to its parts. Whatever is no line of an outline is left to the browser as CSS.

use super::{Part, Pattern, Ref, role};

/// Each part of a chain, and each string of a line, is a pass over the page.
const MOST_PIECES: usize = 32;

/// `None` for what can only be CSS.
pub fn parts(selector: &str) -> Option<Vec<Part>> {
    let texts = split(selector)?;
    let is_chain = texts.len() > 1;
    let part = |text: &str| match line(text) {
        Some(part) => Some(part),
        None if !is_chain || text.is_empty() => None,
        None if role::is_role(text) => {
            Some(Part::Line(Pattern { role: Some(text.into()), ..Pattern::default() }))
        }
        None => Some(Part::Css(text.into())),
    };
    texts.into_iter().map(|text| part(text.trim())).collect()
}

/// At each `>>` that is outside strings, brackets and comments.
fn split(selector: &str) -> Option<Vec<&str>> {
    let bytes = selector.as_bytes();
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    let (mut quote, mut depth) = (None, 0_usize);
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        match (quote, rest) {
            (_, [b'\\', ..]) => at += 1,
            (Some(open), [byte, ..]) if open == *byte => quote = None,
            (Some(_), _) => {}
            (None, [byte @ (b'"' | b'\''), ..]) => quote = Some(*byte),
            (None, [b'/', b'*', ..]) => at += selector[at + 2..].find("*/").map_or(rest.len(), |end| end + 3),
            (None, [b'(' | b'[', ..]) => depth += 1,
            (None, [b')' | b']', ..]) => depth = depth.saturating_sub(1),
            (None, [b'>', b'>', ..]) if depth == 0 => {
                parts.push(&selector[start..at]);
                (start, at) = (at + 2, at + 1);
            }
            _ => {}
        }
        at += 1;
    }
    parts.push(&selector[start..]);
    (parts.len() <= MOST_PIECES).then_some(parts)
}

/// A role, strings, a ref and states, in that order. It takes a string, a ref or a value to tell it from CSS.
fn line(text: &str) -> Option<Part> {
    let mut rest = text;
    let role = word(&mut rest, |letter| letter.is_ascii_alphabetic()).map(str::to_ascii_lowercase);
    let mut pattern = Pattern { role, ..Pattern::default() };
    while let Some(name) = string(&mut rest) {
        pattern.names.push(name);
    }
    let anchor = anchor(&mut rest);
    let is_described = pattern.role.is_some() || pattern.names.iter().any(|name| !name.trim().is_empty());
    while is_described && let Some(key) = word(&mut rest, |letter| letter.is_ascii_lowercase()) {
        let value = match rest.strip_prefix('=') {
            Some(after) => {
                rest = after;
                let plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
                Some(string(&mut rest).or_else(|| word(&mut rest, plain).map(Into::into))?)
            }
            None => None,
        };
        pattern.states.push((key.into(), value));
    }
    if !rest.trim().is_empty() || pattern.names.len() + pattern.states.len() > MOST_PIECES {
        return None;
    }
    let is_no_css = !pattern.names.is_empty() || pattern.states.iter().any(|(_, value)| value.is_some());
    anchor.map(Part::Ref).or((is_described && is_no_css).then_some(Part::Line(pattern)))
}

fn word<'a>(rest: &mut &'a str, belongs: fn(char) -> bool) -> Option<&'a str> {
    let text = rest.trim_start();
    let (word, after) = text.split_at(text.find(|letter| !belongs(letter)).unwrap_or(text.len()));
    (!word.is_empty()).then(|| {
        *rest = after;
        word
    })
}

fn anchor(rest: &mut &str) -> Option<Ref> {
    let mut after =
        rest.trim_start().strip_prefix("@e").filter(|after| !after.starts_with(char::is_whitespace))?;
    let number = word(&mut after, |digit| digit.is_ascii_digit())?.parse().ok()?;
    *rest = after;
    Some(Ref(number))
}

/// A JSON string, or one in single quotes. A backslash that starts no escape stands for itself.
fn string(rest: &mut &str) -> Option<String> {
    let mut letters = rest.trim_start().chars();
    let quote = letters.next().filter(|first| matches!(first, '"' | '\''))?;
    let mut units = Vec::new();
    loop {
        let letter = match letters.next()? {
            letter if letter == quote => break,
            '\\' => match escape(letters.as_str()) {
                Some((unit, length)) => {
                    units.push(unit);
                    letters = letters.as_str()[length..].chars();
                    continue;
                }
                None => '\\',
            },
            letter => letter,
        };
        units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
    }
    *rest = letters.as_str();
    Some(String::from_utf16_lossy(&units))
}

/// The UTF-16 unit that the text after a backslash stands for, and how many bytes spell it.
fn escape(after: &str) -> Option<(u16, usize)> {
    let byte = match *after.as_bytes().first()? {
        b'u' => return Some((u16::from_str_radix(after.get(1..5)?, 16).ok()?, 5)),
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'b' => 0x08,
        b'f' => 0x0c,
        byte @ (b'"' | b'\'' | b'\\' | b'/') => byte,
        _ => return None,
    };
    Some((byte.into(), 1))
}

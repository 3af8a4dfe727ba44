//! A selector such as `[value^="a"]` would read a secret out, one guess at a time.

use std::borrow::Cow;

use cssparser::Token;
use dombridge_protocol::{Code, Result};

use super::{SELECTOR, is_any_revealed, mirrors_value};
use crate::node::css::{inside, lex, listed};

/// A caller's CSS selector, changed so that what it matches does not depend on a secret.
pub(crate) fn blind(selector: &str) -> Result<Cow<'_, str>> {
    let probes = probes(selector)?;
    if probes.is_empty() {
        return Ok(selector.into());
    }
    if is_any_revealed() {
        return Err(Code::Denied.error(
            "no mode lets a selector test values while a password is shown as text; select by id, name or ref",
        ));
    }
    Ok(guard(selector, &probes, &format!(":not({SELECTOR},:is({SELECTOR}) *)")).into())
}

/// Where each part of the selector that tests a value or a choice begins.
fn probes(selector: &str) -> Result<Vec<usize>> {
    if !selector.contains(['[', ':']) {
        return Ok(Vec::new());
    }
    let all = lex(selector).ok_or_else(|| {
        Code::InvalidSelector.error("the selector is too long or nested too deeply; use a simpler one")
    })?;
    let tests_value = |index: usize| match all[index].token {
        Token::SquareBracketBlock => {
            let mut names = inside(&all, index).map_while(|token| match token {
                Token::Ident(name) => Some(&**name),
                Token::Delim('*' | '|') => Some(""),
                _ => None,
            });
            names.any(|name| mirrors_value(name) || name.eq_ignore_ascii_case("selected"))
        }
        Token::Colon => {
            matches!(all.get(index + 1).map(|next| &next.token), Some(Token::Ident(name)) if listed("checked default", name))
        }
        _ => false,
    };
    Ok((0..all.len()).filter(|&index| tests_value(index)).map(|index| all[index].start).collect())
}

/// The guard goes before its probe, because CSS lets the last bracket or string stay open.
fn guard(selector: &str, probes: &[usize], guard: &str) -> String {
    let starts = std::iter::once(0).chain(probes.iter().copied());
    let ends = probes.iter().copied().chain([selector.len()]);
    starts.zip(ends).map(|(start, end)| &selector[start..end]).collect::<Vec<_>>().join(guard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_probe_is_guarded_and_nothing_else() {
        for expected in [
            "input§[value^=a]",
            "§[ VALUE $= 'a' i ]",
            r"§[\76 alue*=a]",
            "§[*|value=a]",
            "§[/**/data-initial-value|=a",
            "form:has(> :not(§[value='ä']))§[value]",
            "option§:checked, option§[selected], §:DEFAULT",
            "a[title='[value=a]'][name=value] /* [value] */ .value",
            r"#a\[value\]:hover",
        ] {
            let selector = expected.replace('§', "");
            assert_eq!(guard(&selector, &probes(&selector).unwrap(), "§"), expected);
        }
    }

    #[test]
    fn an_absurd_selector_is_an_error() {
        assert_eq!(probes(&"[value]".repeat(100_000)).unwrap_err().code, Code::InvalidSelector);
        assert_eq!(probes(&":is(".repeat(100_000)).unwrap_err().code, Code::InvalidSelector);
    }
}

//! What is masked by its name, whatever its value.

use crate::secrets::MASK;

/// Anywhere in the name of a header or a parameter.
const PARTS: [&str; 18] = [
    "cookie",
    "authorization",
    "authentication-info",
    "token",
    "secret",
    "passw",
    "pwd",
    "session",
    "sessid",
    "csrf",
    "xsrf",
    "apikey",
    "accesskey",
    "jwt",
    "credential",
    "signature",
    "assertion",
    "saml",
];
/// As a word of such a name, so that `author` and `keyword` are shown.
const WORDS: [&str; 7] = ["auth", "key", "sid", "sig", "otp", "pass", "ticket"];
/// The same for parameters alone. In a header, a code is an error's.
const PARAMETER_WORDS: [&str; 2] = ["code", "pin"];

fn is_credential(name: &str, more_words: &[&str]) -> bool {
    let mut spaced = String::new();
    for (index, character) in name.char_indices() {
        let is_hump = character.is_ascii_uppercase() && name[..index].ends_with(char::is_lowercase);
        spaced.extend(is_hump.then_some(' '));
        spaced.push(character.to_ascii_lowercase());
    }
    let spaced = ["%5b", "%5d", "%5f", "%2d"].iter().fold(spaced, |text, escape| text.replace(escape, " "));
    let mut words = spaced.split(|each: char| !each.is_ascii_alphabetic());
    let name = name.to_ascii_lowercase();
    PARTS.iter().any(|part| name.contains(part))
        || words.any(|word| WORDS.contains(&word) || more_words.contains(&word))
}

/// A line for each header. A cookie has none.
pub fn header_lines(headers: &[(String, String)]) -> String {
    let shown = headers.iter().filter(|(name, _)| !name.to_ascii_lowercase().starts_with("set-cookie"));
    let line = |(name, value): &(String, String)| {
        let is_secret = is_credential(name, &[]);
        let name = name.to_ascii_lowercase();
        let is_masked = is_secret && !name.starts_with("access-control-");
        format!("{name}: {}", if is_masked { MASK.into() } else { address(value).replace('\n', ", ") })
    };
    shown.map(line).collect::<Vec<_>>().join("\n")
}

/// Without a user and a password before the host, and without the values of parameters such as `token`.
pub fn address(url: &str) -> String {
    let url = mask_parameters(url);
    let Some((scheme, rest)) = url.split_once("://") else { return url };
    match rest.split(['/', '?', '#']).next().and_then(|authority| authority.rfind('@')) {
        Some(end) => format!("{scheme}://{}", &rest[end + 1..]),
        None => url,
    }
}

/// Those of the query, the fragment and the path (`;jsessionid=`), and of an address that is a parameter's value.
fn mask_parameters(url: &str) -> String {
    let (mut masked, mut rest) = (String::new(), url);
    let (mut is_past_path, mut last_sign) = (false, "");
    while let Some((at, sign)) =
        find_sign(rest, &["=", "%3d", "?", "%3f", "&", "%26", "#", "%23", ";", "%3b", "/", "%2f", " "])
    {
        let (name, (passed, after)) = (&rest[..at], rest.split_at(at + sign.len()));
        masked += passed;
        rest = after;
        let ends: &[&str] = match sign {
            "=" if last_sign == ";" && !is_past_path => &["/", ";", "?", "#", ">"],
            "=" => &["&", "#", ">"],
            "%3d" => &["&", "#", ">", "%26"],
            _ => &[],
        };
        if !ends.is_empty() && is_credential(name, &PARAMETER_WORDS) {
            masked += MASK;
            rest = find_sign(rest, ends).map_or("", |(end, _)| &rest[end..]);
        }
        is_past_path |= matches!(sign, "?" | "#");
        last_sign = sign;
    }
    masked + rest
}

/// The first of the signs in the text, in either case, and where it is.
fn find_sign<'a>(text: &str, signs: &[&'a str]) -> Option<(usize, &'a str)> {
    (0..text.len()).find_map(|at| {
        let is_here = |sign: &&&str| {
            text.get(at..at + sign.len()).is_some_and(|found| found.eq_ignore_ascii_case(sign))
        };
        Some((at, *signs.iter().find(is_here)?))
    })
}

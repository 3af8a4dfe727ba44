//! What is masked by its name, whatever its value.

use crate::secrets::MASK;

const IN_HEADERS: [&str; 12] = [
    "cookie",
    "authorization",
    "token",
    "secret",
    "passw",
    "session",
    "csrf",
    "xsrf",
    "api-key",
    "apikey",
    "jwt",
    "credential",
];
const IN_ADDRESSES: [&str; 7] = ["passw", "pwd", "secret", "token", "api_key", "apikey", "signature"];

fn has_any(name: &str, words: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// A line for each header. A cookie has none.
pub fn header_lines(headers: &[(String, String)]) -> String {
    let shown = headers.iter().filter(|(name, _)| !name.to_ascii_lowercase().starts_with("set-cookie"));
    let line = |(name, value): &(String, String)| {
        let name = name.to_ascii_lowercase();
        let is_credential =
            has_any(&name, &IN_HEADERS) || name.split('-').any(|word| matches!(word, "auth" | "key"));
        let is_masked =
            (is_credential || name.ends_with("authentication-info")) && !name.starts_with("access-control-");
        format!("{name}: {}", if is_masked { MASK.into() } else { address(value).replace('\n', ", ") })
    };
    shown.map(line).collect::<Vec<_>>().join("\n")
}

/// Without a user and a password before the host, and without the values of parameters such as `token`.
pub fn address(url: &str) -> String {
    let mask_parameter = |part: &str| match part.split_once('=') {
        Some((name, value)) if has_any(name, &IN_ADDRESSES) => {
            format!("{name}={MASK}{}", value.matches(['?', '&', '#']).next_back().unwrap_or_default())
        }
        _ => part.to_owned(),
    };
    let url: String = url.split_inclusive(['?', '&', '#']).map(mask_parameter).collect();
    let Some((scheme, rest)) = url.split_once("://") else { return url };
    match rest.split(['/', '?', '#']).next().and_then(|authority| authority.rfind('@')) {
        Some(end) => format!("{scheme}://{}", &rest[end + 1..]),
        None => url,
    }
}

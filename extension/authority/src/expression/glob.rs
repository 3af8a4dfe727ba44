//! Globs: `*` is any run of characters and `?` is one, but in the host part neither reaches into the path.
//!
//! A glob is brought to the spelling that addresses have, or refused: as an exclusion, one that could never
//! match would silently exclude nothing.

use url::Host;

use crate::address::normalize_escapes;

pub const WILDCARDS: [char; 2] = ['*', '?'];
const ANY: &str = ".";
const ANY_IN_HOST: &str = "[^/?]";

/// What tells `about:*` or `http*` from a host such as `localhost:*`.
const SCHEMES: [&str; 8] =
    ["http:", "https:", "file:", "about:", "blob:", "data:", "view-source:", "moz-extension:"];

/// An address has these escaped in some of its parts and not in others.
const SOMETIMES_ESCAPED: &str = " \"'<>^`{|}";

pub fn is_scheme_char(char: char) -> bool {
    char.is_ascii_alphanumeric() || "+-.".contains(char)
}

/// Also gives the host as the glob has it, if it has a whole one.
pub fn to_regex(glob: &str) -> Result<(String, Option<String>), String> {
    if glob.contains('#') {
        return Err("an address is matched without its #fragment; leave that out".into());
    }
    if glob.starts_with('/') {
        return Err("a glob matches the whole address; put the site or * before the path".into());
    }
    let is_scheme =
        |scheme: &str| scheme.chars().all(|char| is_scheme_char(char) || WILDCARDS.contains(&char));
    let (scheme, rest) = match glob.split_once("://").filter(|(scheme, _)| is_scheme(scheme)) {
        Some(parts) => parts,
        None if starts_with_host(glob) => ("*", glob),
        None if may_name_a_host(glob) => {
            return Err("before its first / this could mean a host or a part of a path; \
                        start it with *:// for a host, or with */ for a path"
                .into());
        }
        None => return Ok((format!("^{}$", path(glob)), None)),
    };
    // A final `*`, as in `https://*`, stands for the path too.
    let (site, rest) = rest.split_at(rest.find('/').unwrap_or_else(|| rest.trim_end_matches('*').len()));
    if rest.is_empty() {
        return Err(
            "a glob matches the whole address; end it with /* for the site, or / for its front page".into()
        );
    }
    if rest.split('?').take(1).flat_map(|path| path.split('/')).any(|segment| matches!(segment, "." | "..")) {
        return Err("an address has no . or .. in its path; write the path that they lead to".into());
    }
    if site.contains([' ', '@']) {
        return Err(bad_host());
    }
    let scheme = scheme.to_ascii_lowercase();
    let site = site.to_lowercase();
    // Before a final `*`, the host may be only the start of one.
    let site = if rest.starts_with('/') { whole_site(&scheme, &site)? } else { ascii_labels(&site)? };
    let host = rest.starts_with('/').then(|| split_port(&site).0.to_owned());
    Ok((format!("^{}{}$", translate(&format!("{scheme}://{site}"), ANY_IN_HOST), path(rest)), host))
}

fn starts_with_host(glob: &str) -> bool {
    let head = glob.split(WILDCARDS).next().unwrap_or_default();
    if head.is_empty() {
        return glob.starts_with("*.") && glob.contains('/');
    }
    !SCHEMES.iter().any(|scheme| head.starts_with(scheme) || (head != glob && scheme.starts_with(head)))
}

/// `*example.com/*` would match that text in any site's path, and confining `*admin/*` would void an exclusion.
fn may_name_a_host(glob: &str) -> bool {
    let after_wildcard = glob.split_once('/').and_then(|(start, _)| start.split_once(WILDCARDS));
    after_wildcard.is_some_and(|(_, rest)| rest.contains(|char| !matches!(char, '*' | '?' | ':')))
}

/// The port keeps its colon.
pub fn split_port(site: &str) -> (&str, &str) {
    site.split_at(site.rfind(':').filter(|_| !site.ends_with(']')).unwrap_or(site.len()))
}

fn whole_site(scheme: &str, site: &str) -> Result<String, String> {
    let (host, port) = split_port(site);
    let is_implied = matches!((scheme, port), ("http", ":80") | ("https", ":443") | (_, ":"));
    let host = host.strip_suffix('.').unwrap_or(host);
    let host = if host.is_empty() || host.contains(WILDCARDS) {
        ascii_labels(host)?
    } else {
        Host::parse(host).map_err(|_| bad_host())?.to_string()
    };
    Ok(if is_implied { host } else { host + port })
}

fn ascii_labels(host: &str) -> Result<String, String> {
    let ascii = |label: &str| match label {
        _ if label.is_ascii() => Some(label.to_owned()),
        _ if label.contains(WILDCARDS) => None,
        _ => Host::parse(label).ok().map(|label| label.to_string()),
    };
    Ok(host.split('.').map(ascii).collect::<Option<Vec<_>>>().ok_or_else(bad_host)?.join("."))
}

fn bad_host() -> String {
    "no address has this host; leave out any user name, and put a dot between a wildcard and a non-ASCII name"
        .into()
}

fn path(glob: &str) -> String {
    let piece = |char: char| {
        let text = char.to_string();
        let plain = translate(&text, ANY);
        if char.is_ascii_graphic() && !SOMETIMES_ESCAPED.contains(char) {
            return plain;
        }
        format!(
            "(?:{plain}|{})",
            text.bytes().map(|byte| format!("%{byte:02X}")).collect::<Vec<_>>().concat()
        )
    };
    normalize_escapes(glob).chars().map(piece).collect()
}

fn translate(glob: &str, any: &str) -> String {
    let piece = |char| match char {
        '*' => format!("{any}*"),
        '?' => any.to_owned(),
        literal => regex_lite::escape(literal.encode_utf8(&mut [0; 4])),
    };
    glob.chars().map(piece).collect()
}

use std::fmt;

use regex_lite::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use url::Host;

use super::glob;
use crate::Address;

const MAX_REGEX_CHARS: usize = 512;

/// Matching takes time in proportion to this, which counted repeats could otherwise inflate.
const MAX_COMPILED_BYTES: usize = 512 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Predicate {
    Host,
    Glob,
    Regex,
    Scheme,
}

impl Predicate {
    pub const ALL: [Self; 4] = [Self::Host, Self::Glob, Self::Regex, Self::Scheme];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Glob => "glob",
            Self::Regex => "regex",
            Self::Scheme => "scheme",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Condition {
    pub predicate: Predicate,
    pub value: String,
}

impl fmt::Display for Condition {
    fn fmt(&self, text: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(text, "{}({})", self.predicate.name(), serde_json::Value::from(self.value.as_str()))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Matcher {
    pub source: Condition,
    pub test: Test,
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    Host(Hosts),
    Scheme(String),
    /// With the hosts outside of which it matches nothing, if they are known.
    Pattern(Regex, Option<Hosts>),
}

#[derive(Clone, Debug)]
pub(super) struct Hosts {
    pub name: String,
    subdomains: bool,
}

impl Hosts {
    /// `None` if it has a wildcard other than a leading `*.`.
    fn written(pattern: &str) -> Option<Self> {
        let (name, subdomains) = pattern.strip_prefix("*.").map_or((pattern, false), |name| (name, true));
        (!name.contains(glob::WILDCARDS)).then(|| Self { name: name.to_owned(), subdomains })
    }

    pub fn covers(&self, host: &str) -> bool {
        let rest = host.strip_suffix(self.name.as_str());
        rest.is_some_and(|rest| rest.is_empty() || (self.subdomains && rest.ends_with('.')))
    }
}

impl Matcher {
    pub fn new(source: Condition) -> Result<Self, String> {
        let value = source.value.as_str();
        if value.trim().is_empty() {
            return Err(format!("{} needs a value", source.predicate.name()));
        }
        let test = match source.predicate {
            Predicate::Host => host(value.trim())?,
            Predicate::Scheme => scheme(value.trim())?,
            Predicate::Glob => {
                let (regex, host) = glob::to_regex(value.trim())?;
                Test::Pattern(compile(&regex)?, host.as_deref().and_then(Hosts::written))
            }
            Predicate::Regex => Test::Pattern(regex(value)?, None),
        };
        Ok(Self { source, test })
    }

    pub fn matches(&self, address: &Address) -> bool {
        match &self.test {
            Test::Host(hosts) => hosts.covers(address.host()),
            Test::Scheme(scheme) => address.scheme() == scheme,
            Test::Pattern(pattern, _) => pattern.is_match(address.as_str()),
        }
    }
}

/// A value that could never match is refused: as an exclusion it would silently exclude nothing.
fn host(value: &str) -> Result<Test, String> {
    let canonical = |Hosts { name, subdomains }| {
        let host = Host::parse(&name).or_else(|_| Host::parse(&format!("[{name}]"))).ok()?;
        Some(Test::Host(Hosts { name: host.to_string(), subdomains }))
    };
    Hosts::written(value.strip_suffix('.').unwrap_or(value)).and_then(canonical).ok_or_else(|| {
        "host takes a name such as example.com or *.example.com; use glob for a port or a path".into()
    })
}

fn scheme(value: &str) -> Result<Test, String> {
    let name = value.trim_end_matches([':', '/']).to_ascii_lowercase();
    if name.is_empty() || !name.chars().all(glob::is_scheme_char) {
        return Err("scheme takes a name such as https".into());
    }
    Ok(Test::Scheme(name))
}

fn regex(pattern: &str) -> Result<Regex, String> {
    if pattern.chars().count() > MAX_REGEX_CHARS {
        return Err(format!("a regex has at most {MAX_REGEX_CHARS} characters"));
    }
    if repeats_a_repeat(pattern) {
        return Err("a regex cannot repeat a group that holds * or +; take one of the two repeats out".into());
    }
    compile(pattern)
}

fn compile(pattern: &str) -> Result<Regex, String> {
    let compiled = RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build();
    compiled.map_err(|cause| format!("this pattern is not valid: {cause}"))
}

/// Such as `(a+)+`. Our matcher would take it in linear time, but the language leaves it out.
fn repeats_a_repeat(pattern: &str) -> bool {
    let (mut outer_groups, mut holds_repeat, mut in_class) = (Vec::new(), false, false);
    let mut chars = pattern.chars().peekable();
    while let Some(char) = chars.next() {
        match char {
            '\\' => drop(chars.next()),
            '[' => in_class = true,
            ']' => in_class = false,
            _ if in_class => {}
            '(' => outer_groups.push(std::mem::take(&mut holds_repeat)),
            ')' if holds_repeat && matches!(chars.peek(), Some('*' | '+' | '{')) => return true,
            ')' => holds_repeat |= outer_groups.pop().unwrap_or_default(),
            '*' | '+' => holds_repeat = true,
            ',' if chars.peek() == Some(&'}') => holds_repeat = true,
            _ => {}
        }
    }
    false
}

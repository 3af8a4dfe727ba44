use dombridge_protocol::{Code, Result, excerpt};
use url::{Host, Position, Url};

/// An address as rules see it: without the fragment, and without a user name that could pose as a host.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    url: Url,
    text: String,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let mut url = Url::parse(text).ok()?;
        url.set_fragment(None);
        // These fail only for addresses that have no such part.
        let _ = url.set_username("");
        let _ = url.set_password(None);
        // `example.com.` is the same site, so an exclusion of `example.com` must hold for it.
        if let Some(host) = url.domain().and_then(|host| host.strip_suffix('.')).map(str::to_owned) {
            url.set_host(Some(&host)).ok()?;
        }
        Some(Self { text: normalize_escapes(url.as_str()), url })
    }

    /// For an address that a client wants loaded.
    pub fn parse_web(text: &str) -> Result<Self> {
        Self::parse(text).filter(Self::is_web).ok_or_else(|| {
            Code::InvalidArgument.error(format!(
                "\"{}\" is not an http or https address; give one such as https://example.com/",
                excerpt(text)
            ))
        })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn scheme(&self) -> &str {
        self.url.scheme()
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub fn is_web(&self) -> bool {
        matches!(self.scheme(), "http" | "https")
    }

    /// Whether a page at this address goes to `url` without a load, because that only adds a fragment.
    pub fn is_reached_by_jump(&self, url: &str) -> bool {
        Url::parse(url)
            .is_ok_and(|url| url.fragment().is_some() && url[..Position::AfterQuery] == self.url[..])
    }

    /// Not one of Firefox's own pages, which no extension can enter.
    pub fn is_content(&self) -> bool {
        matches!(
            (self.scheme(), self.url.path()),
            ("http" | "https" | "file" | "blob", _) | ("about", "blank")
        )
    }

    /// `None` for an opaque origin, which equals no other.
    pub fn origin(&self) -> Option<String> {
        let origin = self.url.origin();
        origin.is_tuple().then(|| origin.ascii_serialization())
    }

    /// What to call the site in a prompt or a log. Never holds a path or a query.
    pub fn site(&self) -> String {
        self.origin().unwrap_or_else(|| format!("{}:", self.scheme()))
    }

    pub fn is_loopback(&self) -> bool {
        self.is_web()
            && match self.url.host() {
                Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
                Some(Host::Ipv4(ip)) => ip.is_loopback(),
                Some(Host::Ipv6(ip)) => ip.is_loopback(),
                None => false,
            }
    }
}

/// One spelling for what servers read alike: `%61` becomes `a`, and `%c3` becomes `%C3`.
pub(crate) fn normalize_escapes(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut normal = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let escape =
            piece.split_at_checked(2).filter(|(hex, _)| hex.bytes().all(|digit| digit.is_ascii_hexdigit()));
        normal += &match escape.and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest))) {
            Some((byte, rest)) if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => {
                format!("{}{rest}", char::from(byte))
            }
            Some((byte, rest)) => format!("%{byte:02X}{rest}"),
            None => format!("%{piece}"),
        };
    }
    normal
}

//! Who may speak to the endpoint.

use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use dombridge_client::Config;

pub const SESSION_HEADER: &str = "mcp-session-id";

pub type Refusal = (StatusCode, &'static str);

#[derive(Clone, PartialEq)]
pub struct Caller {
    /// The name of its token. What a client calls itself is only a claim.
    pub client: String,
    /// The name may pass to a new token while a slow request is still arriving.
    pub token: String,
    /// Tells apart the request ids of programs that share a token. It is never checked, so none gets lost.
    pub session: Option<HeaderValue>,
}

/// Keeps web pages out: by `Origin`, and by `Host` for a page that has rebound its name to loopback.
pub fn check_source(headers: &HeaderMap, config: &Config) -> Result<(), Refusal> {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_loopback = |host: Authority| {
        ["127.0.0.1", "localhost", "[::1]"].iter().any(|name| host.host().eq_ignore_ascii_case(name))
    };
    if !host.is_some_and(is_loopback) {
        return Err((StatusCode::FORBIDDEN, "denied: address this server as 127.0.0.1 or localhost"));
    }
    let is_allowed = |origin: &HeaderValue| {
        let mut allowed = config.allowed_origins.iter().map(|allowed| allowed.trim_end_matches('/'));
        allowed.any(|allowed| origin.as_bytes().eq_ignore_ascii_case(allowed.as_bytes()))
    };
    if !headers.get_all(header::ORIGIN).iter().all(is_allowed) {
        return Err((StatusCode::FORBIDDEN, "denied: add this origin to allowed_origins in the config file"));
    }
    Ok(())
}

pub fn identify(headers: &HeaderMap, config: &Config) -> Result<Caller, Refusal> {
    let credentials =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let bearer = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let known = bearer.and_then(|(_, given)| config.tokens().find(|(_, token)| same(token, given.trim())));
    let (client, token) = known.ok_or((
        StatusCode::UNAUTHORIZED,
        "denied: send the Authorization header that `dombridge connection --show-token` prints",
    ))?;
    Ok(Caller {
        client: client.to_owned(),
        token: token.to_owned(),
        session: headers.get(SESSION_HEADER).cloned(),
    })
}

fn same(token: &str, given: &str) -> bool {
    subtle::ConstantTimeEq::ct_eq(token.as_bytes(), given.as_bytes()).into()
}

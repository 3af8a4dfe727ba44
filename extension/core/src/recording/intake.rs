//! Takes in what the browser has seen.

use std::rc::Rc;

use dombridge_authority::{Address, Place};

use super::{credentials, provenance};
use crate::browser::Target;
use crate::sightings::{Excerpt, Message, Sighting, Whence};
use crate::state::records::{Body, Exchange, Logged, Provenance};
use crate::state::{Inspectors, State};

const MAX_MESSAGE_BYTES: usize = 2000;
const MAX_ADDRESS_BYTES: usize = 1000;
const MAX_HEADER_BYTES: usize = 4000;
const MAX_BODY_BYTES: usize = 20_000;

/// Returns whether it was wanted.
pub fn note(state: &mut State, tab: i32, sighting: Sighting) -> bool {
    take_in(state, tab, sighting).is_some()
}

fn take_in(state: &mut State, tab: i32, sighting: Sighting) -> Option<()> {
    match sighting {
        Sighting::Document(whence) => drop(trace(state, tab, &whence, false)?),
        Sighting::Console { whence, messages, secrets } => {
            let provenance = trace(state, tab, &whence, false)?;
            let record = state.records.entry(tab).or_default();
            secrets.iter().for_each(|value| record.add_secret(value));
            record.secrets_from = Some(provenance.clone());
            for Message { level, text, source } in messages {
                let source = source.map(|source| Excerpt::new(source, MAX_ADDRESS_BYTES));
                let text = shortened(text, MAX_MESSAGE_BYTES);
                record.log(Logged { provenance: provenance.clone(), level, text, source, count: 1 });
            }
        }
        Sighting::Request { whence, id, method, url, kind, at } => {
            if let Some(redirected) = state.records.get_mut(&tab).and_then(|record| record.exchange(&id)) {
                redirected.id = None;
            }
            let provenance = trace(state, tab, &whence, kind == "main_frame")?;
            let record = state.records.entry(tab).or_default();
            record.last_number += 1;
            record.begin(Exchange {
                provenance,
                number: record.last_number,
                id: Some(id),
                method,
                url: Excerpt::new(credentials::address(&url), MAX_ADDRESS_BYTES),
                kind,
                start: at,
                duration: None,
                status: None,
                error: None,
                headers: Excerpt::default(),
                body: Body::Missing("there has been no response"),
            });
        }
        Sighting::Response { id, status, headers } => {
            let exchange = state.records.get_mut(&tab)?.exchange(&id)?;
            exchange.status = Some(status);
            let is_readable = is_readable(exchange, &headers);
            let lines = if is_readable { credentials::header_lines(&headers) } else { String::new() };
            exchange.headers = Excerpt::new(lines, MAX_HEADER_BYTES);
            exchange.body = match header(&headers, "content-type") {
                _ if !is_readable => {
                    Body::Missing("it is from another origin, which keeps it from the page too")
                }
                _ if matches!(status, 204 | 205 | 301..=303 | 307 | 308) => Body::Missing("it has none"),
                kind if kind.is_some_and(is_text) => Body::Awaited,
                _ => Body::Missing("it is not text"),
            };
            return matches!(exchange.body, Body::Awaited).then_some(());
        }
        Sighting::Body { id, body } => {
            let record = state.records.get_mut(&tab)?;
            let exchange = record.exchange(&id).filter(|exchange| matches!(exchange.body, Body::Awaited))?;
            exchange.body = Body::Kept(shortened(body, MAX_BODY_BYTES));
            record.drop_oldest_bodies();
        }
        Sighting::End { id, at, error } => {
            let exchange = state.records.get_mut(&tab)?.exchange(&id)?;
            (exchange.duration, exchange.error) = (Some(at - exchange.start), error);
        }
    }
    Some(())
}

fn shortened(Excerpt { text, is_cut }: Excerpt, most_bytes: usize) -> Excerpt {
    let short = Excerpt::new(text, most_bytes);
    Excerpt { is_cut: is_cut || short.is_cut, ..short }
}

/// `is_next_page` says that the document is yet to replace the tab's own, so no grant for this page covers it.
fn trace(state: &State, tab: i32, whence: &Whence, is_next_page: bool) -> Option<Rc<Provenance>> {
    if state.inspectors == Inspectors::default() {
        return None;
    }
    let address = Address::parse(&whence.url).filter(|address| address.origin().is_some())?;
    let top = whence.top_url.as_deref().map_or(Some(address.clone()), Address::parse)?;
    let port = state.documents.find(Target::top(tab)).filter(|port| {
        let ids = whence.firefox_id.as_ref().zip(state.documents.open[port].sender.firefox_id.as_ref());
        !is_next_page && (whence.top_url.is_some() || ids.is_none_or(|(seen, known)| seen == known))
    });
    let known = port.and_then(|port| state.documents.place(port));
    let document = known.filter(|known| known.address.site() == top.site()).and_then(|known| known.document);
    let is_foreign_frame = address.origin() != top.origin();
    // Only the audit log asks whether a place is private, and a call is logged for its tab.
    provenance(&state.authority, Place { tab, document, address, is_foreign_frame, is_private: true })
        .map(Rc::new)
}

fn header<'a>(headers: &'a [(String, String)], wanted: &str) -> Option<&'a str> {
    headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
}

/// A page can have any address fetched with the user's cookies, as an image for one. INSPECT on the page must not
/// make that a way to read other sites.
fn is_readable(exchange: &Exchange, headers: &[(String, String)]) -> bool {
    let own = exchange.provenance.place.address.origin();
    let allowed = header(headers, "access-control-allow-origin").map(str::trim);
    Address::parse(&exchange.url.text).and_then(|address| address.origin()) == own
        || (exchange.kind == "xmlhttprequest"
            && allowed.is_some_and(|who| who == "*" || Some(who) == own.as_deref()))
}

fn is_text(content_type: &str) -> bool {
    let kind = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let endings = ["json", "xml", "javascript", "yaml", "x-www-form-urlencoded"];
    kind.starts_with("text/") || endings.iter().any(|ending| kind.ends_with(ending))
}

//! What has been recorded of one tab's console and requests.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use dombridge_authority::Place;
use dombridge_protocol::catalogue::browser::Level;

use crate::secrets::Secrets;
use crate::sightings::Excerpt;

const MAX_MESSAGES: usize = 500;
const MAX_REQUESTS: usize = 500;
const MAX_RESPONSE_BYTES: usize = 4_000_000;
const MAX_SECRETS: usize = 128;

/// The document that an entry is from, and who could inspect that at the time.
#[derive(PartialEq, Eq)]
pub struct Provenance {
    pub place: Place,
    /// [`ANY_CLIENT`] among them stands for all.
    pub clients: BTreeSet<String>,
}

/// No client has this name, so only a rule for every client gives it anything.
pub const ANY_CLIENT: &str = "";

pub struct Logged {
    pub provenance: Rc<Provenance>,
    pub level: Level,
    pub text: Excerpt,
    pub source: Option<Excerpt>,
    /// How many times in a row.
    pub count: usize,
}

pub struct Exchange {
    pub provenance: Rc<Provenance>,
    pub number: u32,
    /// Firefox's. It is given up when the id goes on to a redirect's target.
    pub id: Option<String>,
    pub method: String,
    pub url: Excerpt,
    pub kind: String,
    pub start: f64,
    pub duration: Option<f64>,
    pub status: Option<u16>,
    pub error: Option<String>,
    pub headers: Excerpt,
    pub body: Body,
}

pub enum Body {
    Awaited,
    Kept(Excerpt),
    /// With the reason.
    Missing(&'static str),
}

#[derive(Default)]
pub struct Record {
    pub messages: VecDeque<Logged>,
    pub exchanges: VecDeque<Exchange>,
    pub secrets: Secrets,
    /// Where the last secret came from. They are kept for as long as that is inspected, or any entry is left.
    pub secrets_from: Option<Rc<Provenance>>,
    pub last_number: u32,
}

impl Record {
    pub fn log(&mut self, new: Logged) {
        let is_same = |old: &&mut Logged| {
            (&old.text, &old.source, old.level) == (&new.text, &new.source, new.level)
                && old.provenance == new.provenance
        };
        match self.messages.back_mut().filter(is_same) {
            Some(old) => old.count += 1,
            None => self.messages.push_back(new),
        }
        // A page that chatters must not push its errors out.
        if self.messages.len() > MAX_MESSAGES {
            let older = self.messages.iter().take(MAX_MESSAGES / 2).enumerate();
            let least = older.min_by_key(|(_, message)| message.level).map(|(index, _)| index);
            self.messages.remove(least.unwrap_or_default());
        }
    }

    pub fn begin(&mut self, exchange: Exchange) {
        self.exchanges.push_back(exchange);
        if self.exchanges.len() > MAX_REQUESTS {
            self.exchanges.pop_front();
        }
    }

    pub fn exchange(&mut self, id: &str) -> Option<&mut Exchange> {
        self.exchanges.iter_mut().rfind(|exchange| exchange.id.as_deref() == Some(id))
    }

    pub fn drop_oldest_bodies(&mut self) {
        let mut bytes = 0;
        for exchange in self.exchanges.iter_mut().rev() {
            let Body::Kept(body) = &exchange.body else { continue };
            bytes += body.text.len();
            if bytes > MAX_RESPONSE_BYTES {
                exchange.body = Body::Missing("it made room for newer ones");
            }
        }
    }

    /// Masking is put off until a client reads, because a secret may be learnt after it was echoed.
    pub fn add_secret(&mut self, value: &str) {
        self.secrets.add(value);
        let Some(forgotten) = self.secrets.overflow(MAX_SECRETS) else { return };
        let logged = self.messages.iter_mut().flat_map(|each| [Some(&mut each.text), each.source.as_mut()]);
        let exchanged = self.exchanges.iter_mut().flat_map(|Exchange { url, headers, body, .. }| {
            [Some(url), Some(headers), if let Body::Kept(body) = body { Some(body) } else { None }]
        });
        logged.chain(exchanged).flatten().for_each(|text| *text = forgotten.mask_excerpt(text));
    }

    /// Returns whether anything is left.
    pub fn retain(&mut self, keeps: impl Fn(&Provenance) -> bool) -> bool {
        self.messages.retain(|message| keeps(&message.provenance));
        self.exchanges.retain(|exchange| keeps(&exchange.provenance));
        !self.messages.is_empty()
            || !self.exchanges.is_empty()
            || self.secrets_from.as_deref().is_some_and(keeps)
    }
}

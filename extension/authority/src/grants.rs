use std::collections::BTreeSet;

use dombridge_protocol::Capability;
use dombridge_protocol::catalogue::browser::{GrantMode, Lifetime};
use serde::{Deserialize, Serialize};

use crate::{Address, Authority, Rule};

/// The document that a call reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub tab: i32,
    /// The id of the tab's top document. `None` before the extension has been in it.
    pub document: Option<String>,
    pub address: Address,
    /// A frame of another origin than the top document's, which the tab's own grants do not cover.
    pub is_foreign_frame: bool,
    /// In a private window, so its address is never logged.
    pub is_private: bool,
}

impl Place {
    /// Whether access to one is access to the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.document.is_some() && self.document == other.document && self.is_same_part_of_tab(other)
    }

    fn is_same_part_of_tab(&self, other: &Self) -> bool {
        let origin = self.address.origin();
        self.tab == other.tab
            && self.is_foreign_frame == other.is_foreign_frame
            && (!self.is_foreign_frame || (origin.is_some() && origin == other.address.origin()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Terms {
    pub capabilities: BTreeSet<Capability>,
    pub lifetime: Lifetime,
    pub mode: GrantMode,
}

/// Access for one client to one tab. It is held in memory only; a `persistent` grant is a rule instead.
#[derive(Clone, Debug)]
pub struct Grant {
    pub id: String,
    pub client: String,
    pub place: Place,
    pub terms: Terms,
    /// A `once` grant that a call in flight is using.
    pub(crate) reserved: bool,
}

impl Grant {
    pub(crate) fn covers(&self, client: &str, place: &Place) -> bool {
        self.client == client
            && match self.terms.lifetime {
                Lifetime::TabSession => self.place.is_same_part_of_tab(place),
                _ => self.place.is_same(place),
            }
    }
}

impl Authority {
    pub fn grants(&self) -> &[Grant] {
        &self.grants
    }

    /// Ends a grant, a `persistent` one too, or withdraws a request, and returns whose it was. A client, named
    /// in `by`, reaches only its own.
    pub fn revoke(&mut self, id: &str, by: Option<&str>) -> Option<String> {
        let grants = self.grants.iter().map(|grant| (&grant.id, &grant.client));
        let requests = self.requests.iter().map(|request| (&request.id, &request.ask.client));
        let rules = self
            .rules
            .iter()
            .filter(|rule| rule.enabled)
            .filter_map(|rule| Some((&rule.id, rule.client.as_ref()?)));
        let (_, owner) = grants.chain(requests).chain(rules).find(|(other, _)| *other == id)?;
        let owner = Some(owner.clone()).filter(|owner| by.is_none_or(|client| client == owner))?;
        self.grants.retain(|grant| grant.id != id);
        self.requests.retain(|request| request.id != id);
        self.rules.revoke(id);
        Some(owner)
    }

    /// Leaves only the built-in rule and the managed ones in force.
    pub fn revoke_everything(&mut self) {
        self.grants.clear();
        self.answers.clear();
        self.rules.disable_all();
        while let Some(id) = self.requests.first().map(|request| request.id.clone()) {
            self.deny(&id);
        }
    }

    /// The client's token has ended, and a new one may take its name. Rules that name it are switched off, for
    /// the user to switch on again. Returns the ids of all that has ended.
    pub fn end_client(&mut self, client: &str) -> Vec<String> {
        let is_theirs = |rule: &&Rule| rule.enabled && rule.client.as_deref() == Some(client);
        let rules: Vec<_> =
            self.rules.iter().filter(is_theirs).map(|rule| Rule { enabled: false, ..rule.clone() }).collect();
        let mut ids: Vec<_> = rules.iter().map(|rule| rule.id.clone()).collect();
        // Rules that were valid stay valid.
        let _ = self.rules.put(rules, String::new);
        ids.extend(self.grants.extract_if(.., |grant| grant.client == client).map(|grant| grant.id));
        ids.extend(
            self.requests.extract_if(.., |request| request.ask.client == client).map(|request| request.id),
        );
        self.answers.retain(|answer| answer.request.ask.client != client);
        ids
    }

    /// The tab's top document has gone.
    pub fn end_document(&mut self, tab: i32) {
        self.grants.retain(|grant| grant.place.tab != tab || grant.terms.lifetime == Lifetime::TabSession);
        self.requests.retain(|request| request.ask.subject.tab() != Some(tab));
        self.answers.retain(|answer| answer.request.ask.subject.tab() != Some(tab));
    }

    pub fn end_tab(&mut self, tab: i32) {
        self.end_document(tab);
        self.grants.retain(|grant| grant.place.tab != tab);
    }

    /// The host was stopped. Only rules outlast that.
    pub fn end_session(&mut self) {
        self.grants.clear();
        self.requests.clear();
        self.answers.clear();
    }
}

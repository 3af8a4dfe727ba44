//! The state as the popup and the options page show it. A client sees its own part of the same records.

use dombridge_authority::{AccessRequest, Authority, Grant, Place, Rule, Subject, Terms, built_in};
use dombridge_messages::view::{About, AccessRecord, Overview};
use dombridge_protocol::catalogue::browser::Lifetime;

use crate::browser::PortId;
use crate::context::Core;
use crate::state::State;

pub fn opened(core: &Core, port: PortId) {
    core.state(|state| state.views.insert(port));
    refresh(core);
}

pub fn closed(core: &Core, port: PortId) {
    core.state(|state| state.views.remove(&port));
}

pub fn refresh(core: &Core) {
    for port in core.state(|state| state.views.clone()) {
        core.post(port, &core.state(|state| overview(state)));
    }
}

fn overview(State { host, store, authority, .. }: &State) -> Overview {
    Overview {
        host: host.status.clone(),
        problem: store.problem.clone(),
        unread: store.unread.iter().map(|each| each.about.clone()).collect(),
        requests: requests(authority),
        grants: grants(authority),
        built_in_rule: built_in::rule(),
        rules: authority.rules.iter().cloned().collect(),
        managed_rules: authority.managed.iter().cloned().collect(),
    }
}

/// With the `persistent` ones, which are the rules that name a client.
pub fn grants(all: &Authority) -> Vec<AccessRecord> {
    let temporary =
        |Grant { id, client, place, terms, .. }: &Grant| record(id, client, terms, location(place));
    let persistent = |rule: &Rule, managed: bool| {
        let client = rule.client.as_ref().filter(|_| rule.enabled)?;
        let Rule { capabilities, mode, name, expression, .. } = rule.clone();
        let about = About {
            name: Some(name),
            expression: Some(expression),
            managed: Some(managed),
            ..About::default()
        };
        Some(record(&rule.id, client, &Terms { capabilities, lifetime: Lifetime::Persistent, mode }, about))
    };
    let own = all.rules.iter().filter_map(|rule| persistent(rule, false));
    let managed = all.managed.iter().filter_map(|rule| persistent(rule, true));
    all.grants().iter().map(temporary).chain(own).chain(managed).collect()
}

pub fn requests(all: &Authority) -> Vec<AccessRecord> {
    let describe = |AccessRequest { id, ask, .. }: &AccessRequest| {
        let about = match &ask.subject {
            Subject::Access(place) => location(place),
            Subject::NewTab { address, url } => {
                About { origin: Some(address.site()), open: Some(url.to_string()), ..About::default() }
            }
        };
        record(id, &ask.client, &ask.terms, About { reason: Some(ask.reason.clone()), ..about })
    };
    all.requests().iter().map(describe).collect()
}

fn location(place: &Place) -> About {
    About {
        tab_id: Some(place.tab),
        origin: Some(place.address.site()),
        frame: Some(place.is_foreign_frame),
        ..About::default()
    }
}

fn record(id: &str, client: &str, terms: &Terms, about: About) -> AccessRecord {
    AccessRecord { about, id: id.to_owned(), client_id: client.to_owned(), terms: terms.clone() }
}

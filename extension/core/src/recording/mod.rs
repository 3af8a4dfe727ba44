//! Records the console and the requests of the documents that a client may inspect, and of no others.

pub mod credentials;
mod intake;

use std::collections::{BTreeMap, BTreeSet};

use dombridge_authority::{Authority, Need, Place, Rule};
use dombridge_messages::view::HostStatus;
use dombridge_protocol::catalogue::browser::Console;
use dombridge_protocol::{Capability, Tool};

use crate::context::Core;
use crate::sightings::Reach;
use crate::state::records::{ANY_CLIENT, Provenance};
use crate::state::{Inspectors, State};
pub use intake::note;

fn may_inspect(all: &Authority, client: &str, place: &Place) -> bool {
    all.decide(client, place, Need { tool: &Console::SPEC, raw: false, from_widget: false }).is_ok()
}

fn rules(all: &Authority) -> impl Iterator<Item = &Rule> {
    let gives = |rule: &&Rule| rule.enabled && rule.capabilities.contains(&Capability::Inspect);
    all.rules.iter().chain(all.managed.iter()).filter(gives)
}

/// `None` if nobody may inspect the place.
fn provenance(all: &Authority, place: Place) -> Option<Provenance> {
    let by_rule = rules(all).map(|rule| rule.client.as_deref().unwrap_or(ANY_CLIENT));
    let known: BTreeSet<_> = all.grants().iter().map(|grant| grant.client.as_str()).chain(by_rule).collect();
    let clients = known.into_iter().filter(|client| may_inspect(all, client, &place)).map(str::to_owned);
    let clients: BTreeSet<_> = clients.collect();
    (!clients.is_empty()).then_some(Provenance { place, clients })
}

/// A client sees what it could inspect then, and still can.
pub fn is_shown(all: &Authority, client: &str, Provenance { place, clients }: &Provenance) -> bool {
    (clients.contains(client) || clients.contains(ANY_CLIENT)) && may_inspect(all, client, place)
}

fn inspectors(State { authority, host, .. }: &State) -> Inspectors {
    if matches!(host.status, HostStatus::Stopped) {
        return Inspectors::default();
    }
    let grants =
        authority.grants().iter().filter(|grant| grant.terms.capabilities.contains(&Capability::Inspect));
    let grants: BTreeMap<_, _> = grants.map(|grant| (grant.id.clone(), grant.place.tab)).collect();
    Inspectors { grants, rules: rules(authority).cloned().collect() }
}

fn reach(Inspectors { grants, rules }: &Inspectors) -> Reach {
    Reach { is_everywhere: !rules.is_empty(), tabs: grants.values().copied().collect() }
}

/// After a change of access, drops what nobody may see any more, and tells the browser what to report.
pub fn refresh(core: &Core) {
    let has_changed = core.state(|state| {
        let now = inspectors(state);
        if now == state.inspectors {
            return false;
        }
        let State { authority, records, .. } = state;
        let is_seen = |from: &Provenance| {
            now != Inspectors::default()
                && from.clients.iter().any(|client| is_shown(authority, client, from))
        };
        records.retain(|_, record| record.retain(is_seen));
        state.inspectors = now;
        true
    });
    if has_changed {
        core.spawn(async |core| in_place(&core).await);
    }
}

/// Ends once all that may be inspected is being recorded.
pub async fn in_place(core: &Core) {
    let reach = core.state(|state| reach(&state.inspectors));
    if let Err(reason) = core.browser().inspect(&reach).await {
        core.browser().warn(&format!("the console and the network are not recorded: {reason}"));
    }
}

//! Access belongs to a token, though grants and rules name its client. All of it ends with that token.

use std::collections::BTreeSet;

use dombridge_authority::audit::{Details, Event};
use dombridge_protocol::native::{Clients, revoked};

use crate::context::Core;
use crate::state::State;
use crate::{changes, store};

/// Takes in the tokens that there are now, whenever they have changed: Firefox may have been closed then.
pub fn update(core: &Core, clients: Clients) {
    if core.state(|state| state.store.fingerprints.as_ref() == Some(&clients.fingerprints)) {
        return;
    }
    for client in core.state(|state| ended(state, &clients)) {
        end(core, client);
    }
    core.state(|state| state.store.fingerprints = Some(clients.fingerprints));
    core.spawn(async |core| store::save_rules(&core).await);
}

fn ended(State { store, authority, .. }: &State, now: &Clients) -> BTreeSet<String> {
    if let Some(before) = &store.fingerprints {
        let has_ended = |name: &&String| before.get(*name) != now.fingerprints.get(*name);
        return before.keys().filter(has_ended).cloned().collect();
    }
    // The first release kept no fingerprints. Only a client that had a token can have got an approval.
    let approved =
        authority.rules.iter().filter(|rule| rule.from_approval).filter_map(|rule| rule.client.as_ref());
    approved.filter(|name| !now.fingerprints.contains_key(*name)).chain(&now.ever_revoked).cloned().collect()
}

fn end(core: &Core, client: String) {
    // Rules for every client outlast the token, so its jobs and widgets are ended by name.
    core.state(|state| {
        state.jobs.values_mut().filter(|job| job.client == client).for_each(|job| job.end(revoked()));
    });
    changes::stop_widgets(core, Some(&client));
    changes::end_leases(core, Some(&client));
    let grants = changes::restrict(core, |all| all.end_client(&client));
    if !grants.is_empty() {
        store::audit(core, Event::Revoked, Details { grants, ..Details::of(&client) });
    }
}

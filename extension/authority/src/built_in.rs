//! The rule that is always in force: READ on loopback.

use dombridge_protocol::Capability;
use dombridge_protocol::catalogue::browser::GrantMode;

use crate::{Address, Rule};

/// What the audit log calls it.
pub(crate) const ID: &str = "localhost";
pub(crate) const CAPABILITY: Capability = Capability::Read;

pub fn matches(address: &Address) -> bool {
    address.is_loopback()
}

/// For showing only: its `expression` is prose.
pub fn rule() -> Rule {
    Rule {
        id: ID.into(),
        name: "This computer".into(),
        enabled: true,
        expression: "localhost, *.localhost, 127.0.0.0/8 and ::1".into(),
        capabilities: [CAPABILITY].into(),
        mode: GrantMode::Loose,
        client: None,
        from_approval: false,
    }
}

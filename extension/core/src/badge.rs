use dombridge_messages::view::HostStatus;

use crate::browser::Badge;
use crate::context::Core;
use crate::state::State;
use crate::view;

const AMBER: &str = "#b45309";
const RED: &str = "#b91c1c";
const GREEN: &str = "#15803d";

pub fn refresh(core: &Core) {
    let badge = core.state(|state| badge(state));
    if core.state(|state| state.badge.replace(badge.clone())).as_ref() != Some(&badge) {
        core.browser().show_badge(&badge);
    }
}

/// Requests come first, then a failure, then the grants in force.
fn badge(State { authority, host, .. }: &State) -> Badge {
    let (requests, grants) = (authority.requests().len(), view::grants(authority).len());
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (text, color, title) = match host.status {
        _ if requests > 0 => {
            (format!("{requests}?"), AMBER, format!("{} to answer", counted(requests, "request")))
        }
        HostStatus::Failed { .. } => ("!".into(), RED, "could not start".into()),
        HostStatus::Stopped => (String::new(), GREEN, "stopped".into()),
        _ if grants > 0 => (grants.to_string(), GREEN, counted(grants, "active grant")),
        _ => (String::new(), GREEN, "running".into()),
    };
    Badge { text, color, title: format!("dombridge: {title}") }
}

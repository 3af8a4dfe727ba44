//! Making the host and the extension known to the user's own Firefox.

mod addon;
pub mod browser;
pub mod doctor;
mod ff_mcp;
mod installation;
pub mod manifests;
mod places;
mod preferences;
pub mod process;
pub mod profiles;
pub mod registration;
mod removal;
pub mod setup;
pub mod uninstall;
mod unsigned;

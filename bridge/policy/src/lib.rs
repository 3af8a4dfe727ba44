//! Decides what a call may do. The engine acts only on a [`Permit`], and only this crate makes one.

mod page;
mod permit;

pub use page::{Mode, Rights};
pub use permit::{Decision, Permit, SANDBOX_SELECTOR, Scope};

//! What every interaction needs to know about a document.

pub mod clock;
pub mod events;
mod look;
pub mod props;
pub mod text;
pub mod tree;
pub mod walk;

//! One short handler for each tool.

pub mod content;
pub mod events;
pub mod interaction;
pub mod outline;
pub mod target;
mod wait;

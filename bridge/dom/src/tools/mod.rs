//! One short handler for each tool.

pub mod content;
pub mod events;
pub mod interaction;
pub mod outline;
mod wait;

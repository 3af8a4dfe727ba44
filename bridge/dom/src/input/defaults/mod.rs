//! What a browser does after a person's input, and not after a script's events.

pub mod activation;
mod caret;
pub mod choice;
mod controls;
pub mod editing;
pub mod key;
pub mod place;
pub mod press;
mod tab_order;

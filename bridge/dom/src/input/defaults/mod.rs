//! What a browser does after a person's input, and not after a script's events.

pub mod activation;
mod caret;
pub mod choice;
mod controls;
pub mod drag_and_drop;
pub mod editing;
pub mod key;
pub mod place;
pub mod press;
mod selection;
pub mod slider;
mod tab_order;

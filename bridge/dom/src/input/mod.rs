//! The mouse and the keyboard, and what a browser does in answer to them.

pub mod chord;
pub mod click;
mod commit;
mod defaults;
mod events;
mod focus;
mod keyboard;
mod mouse;
pub mod ready;
mod report;
pub mod scroll;
pub mod typing;

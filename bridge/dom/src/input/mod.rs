//! The mouse and the keyboard, and what a browser does in answer to them.

pub mod chord;
pub mod click;
mod commit;
mod defaults;
pub mod drag;
mod events;
pub mod files;
mod focus;
mod hover;
mod keyboard;
mod mouse;
mod pointer;
pub mod ready;
mod report;
pub mod scroll;
mod stand_ins;
mod transfer;
pub mod typing;
pub mod upload;
pub mod wheel;

//! The mouse and the keyboard, and what a browser does in answer to them.

mod activation;
mod events;
pub mod hand;
pub mod keys;
mod place;
pub mod pointer;
pub mod ready;
pub mod scroll;
pub mod typing;

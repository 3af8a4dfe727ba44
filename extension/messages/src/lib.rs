//! What the extension's background, its content scripts and its views say to each other.

pub mod document;
pub mod view;

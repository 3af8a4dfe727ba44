//! The JavaScript API of a page that embeds dombridge.

mod consent;
mod device;
mod embedder;
mod gate;
mod options;
mod runner;

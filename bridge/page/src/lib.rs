//! The JavaScript API of a page that embeds dombridge.

mod consent;
mod device;
mod gate;
mod llm;
mod options;
mod runner;

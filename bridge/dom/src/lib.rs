//! The engine. It runs unchanged in a page and in a content script, and acts only on a permit.

mod content;
mod context;
mod css;
mod events;
mod interaction;
mod native;
pub mod ownership;
pub mod refs;
mod sanitize;
mod scope;
mod secrets;
mod target;
mod task;
mod tree;
mod undo;

pub use content::{insert_widget, perform_content};
pub use context::{Caller, document, refusal};
pub use events::Listeners;
pub use interaction::{
    Frame, FrameReader, focused_foreign_frame, perform_interaction, snapshot_across_frames,
};
pub use sanitize::sanitized_fragment;
pub use target::select;
pub use task::next_task;

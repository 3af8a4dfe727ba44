//! A page as a tree of roles and names. `reader` takes it from the document; its text, its pages, a search, its
//! changes and a locator's matches are functions of what was read.

mod access;
mod builder;
mod changes;
mod draft;
mod find;
mod history;
pub mod locate;
mod model;
mod paging;
mod reader;
mod snapshot;
pub mod summary;

pub use draft::{Draft, Frame, FrameReader};
pub use history::{History, Subject};
pub use model::{Outline, quoted};
pub use paging::{MOST_CHARS, Window};
pub use reader::option_label;
pub use snapshot::View;

//! What the page is: the flat tree, refs, visibility and text.

pub mod clock;
pub mod css;
pub mod editor;
pub mod gap;
mod look;
pub mod marks;
pub mod native;
pub mod props;
pub mod refs;
mod seen;
pub mod state;
pub mod text;
pub mod tree;
pub mod visible;
pub mod walk;

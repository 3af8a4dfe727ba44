//! What the page is: the flat tree, refs, visibility and text.

pub mod clock;
pub mod css;
pub mod flat;
mod look;
pub mod native;
pub mod props;
pub mod refs;
pub mod task;
pub mod text;
pub mod tree;
pub mod walk;

//! Runs Python for a caller and shows it, in a page and in a content script alike.

mod agent;
mod opener;
mod packages;
pub mod prompt;
mod screen;
mod session;
mod task;
mod widget;

pub use agent::{Agent, Embedder, Gate};
pub use screen::Screen;
pub use session::{Job, RunResult, Session};
pub use task::Task;

//! What a run is given, and what comes of it.

use dombridge_protocol::catalogue::widget::PythonError;
use dombridge_runtime::Variable;
use serde::Serialize;

/// `S` is the screen. A session's state machine only compares screens and hands them back.
#[derive(Debug, PartialEq)]
pub struct Job<S> {
    pub code: String,
    pub screen: S,
    /// Names and wheel addresses to load before the code runs.
    pub packages: Vec<String>,
    /// The result waits for the tasks and timers that the code leaves behind.
    pub until_idle: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RunResult {
    pub stdout: String,
    pub stderr: String,
    pub error: Option<PythonError>,
    pub variables: Vec<Variable>,
}

impl RunResult {
    pub(crate) fn failed(kind: &str, message: String) -> Self {
        let error = PythonError { r#type: kind.to_owned(), message, traceback: String::new() };
        Self { error: Some(error), ..Self::default() }
    }

    pub(crate) fn stopped() -> Self {
        Self::failed("Stopped", "the program was stopped".to_owned())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ending {
    Ended,
    /// Tasks that the code started still run.
    Lingers,
    /// Python did not come up.
    Unstarted,
}

//! One run, from the queue to its result.

use std::rc::Rc;

use dombridge_protocol::catalogue::widget::PythonError;
use dombridge_runtime::{OUTPUT_BYTES, Stream, Variable, tail};
use futures_channel::oneshot;
use serde::Serialize;

use crate::Screen;

pub struct Job {
    pub code: String,
    pub screen: Screen,
    /// Names and wheel addresses to load before the code runs.
    pub packages: Vec<String>,
    /// The result waits for the tasks and timers that the code leaves behind.
    pub until_idle: bool,
}

#[derive(Default, Serialize)]
pub struct RunResult {
    pub stdout: String,
    pub stderr: String,
    pub error: Option<PythonError>,
    pub variables: Vec<Variable>,
}

impl RunResult {
    pub(super) fn failed(kind: &str, message: String) -> Self {
        let error = PythonError { r#type: kind.to_owned(), message, traceback: String::new() };
        Self { error: Some(error), ..Self::default() }
    }

    pub(super) fn stopped() -> Self {
        Self::failed("Stopped", "the program was stopped".to_owned())
    }

    /// Takes one of `Ending` in `js/screen.ts`.
    pub(super) fn show(&self, screen: &Screen, ending: &str) {
        screen.finish(&serde_json::to_string(self).unwrap_or_default(), ending);
    }
}

/// The end of what was written to one stream.
#[derive(Default)]
struct Transcript(String);

impl Transcript {
    fn push(&mut self, text: &str) {
        self.0.push_str(text);
        if self.0.len() > 2 * OUTPUT_BYTES {
            self.0 = tail(&self.0, OUTPUT_BYTES + 8).to_owned();
        }
    }

    fn text(&self) -> String {
        if self.0.len() <= OUTPUT_BYTES {
            return self.0.clone();
        }
        const MARK: &str = "[earlier output was dropped]\n";
        [MARK, tail(&self.0, OUTPUT_BYTES - MARK.len())].concat()
    }
}

pub(super) struct Run {
    pub job: Rc<Job>,
    streams: [Transcript; 2],
    done: oneshot::Sender<RunResult>,
}

impl Run {
    pub fn new(job: Job) -> (Self, impl Future<Output = RunResult>) {
        let (done, result) = oneshot::channel();
        let result = async { result.await.unwrap_or_else(|_| RunResult::stopped()) };
        (Self { job: Rc::new(job), streams: Default::default(), done }, result)
    }

    pub fn record(&mut self, stream: Stream, text: &str) {
        self.streams[stream as usize].push(text);
    }

    pub fn text(&self, stream: Stream) -> String {
        self.streams[stream as usize].text()
    }

    pub fn finish(self, result: RunResult) {
        let (stdout, stderr) = (self.text(Stream::Stdout), self.text(Stream::Stderr));
        // Whoever asked for the run may have stopped waiting.
        self.done.send(RunResult { stdout, stderr, ..result }).ok();
    }
}

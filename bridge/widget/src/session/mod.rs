//! One interpreter with its variables, and the runs that take turns in it.

mod calls;
mod interpreter;
mod run;
mod serve;
mod spare;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use dombridge_dom::Listeners;
use dombridge_runtime::{Command, Report, Stream};
use gloo_timers::future::TimeoutFuture;

use crate::{Agent, Screen, Task};
use calls::Calls;
use interpreter::Interpreter;
use run::Run;
pub use run::{Job, RunResult};

/// How long Python gets to stop by itself, which saves its variables.
const GRACE_MS: u32 = 150;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    Running,
    /// The run has ended, and tasks that it started go on.
    Lingering,
    Stopping,
    /// Python says that it has stopped. Any sign of life ends the worker.
    Halted,
}

pub struct Session {
    agent: Rc<Agent>,
    listeners: Rc<Listeners>,
    phase: Cell<Phase>,
    interpreter: RefCell<Option<Interpreter>>,
    calls: RefCell<Option<Rc<Calls>>>,
    /// Of the latest run. Tasks that outlast a run keep its screen.
    job: RefCell<Option<Rc<Job>>>,
    current: RefCell<Option<Run>>,
    queue: RefCell<VecDeque<Run>>,
    grace: Cell<Option<Task>>,
}

impl Session {
    pub fn new(agent: Rc<Agent>) -> Rc<Self> {
        Rc::new(Self {
            agent,
            listeners: Rc::default(),
            phase: Cell::new(Phase::Idle),
            interpreter: RefCell::default(),
            calls: RefCell::default(),
            job: RefCell::default(),
            current: RefCell::default(),
            queue: RefCell::default(),
            grace: Cell::default(),
        })
    }

    pub fn agent(&self) -> &Rc<Agent> {
        &self.agent
    }

    /// Queues the job at once. The future only waits for its result.
    pub fn run(self: &Rc<Self>, job: Job) -> impl Future<Output = RunResult> + use<> {
        if !self.shows(&job.screen) {
            job.screen.begin();
        }
        let (run, result) = Run::new(job);
        self.queue.borrow_mut().push_back(run);
        self.advance();
        result
    }

    /// Ends what runs or waits to run on this screen.
    pub fn stop(self: &Rc<Self>, screen: &Screen) {
        let (own, others): (VecDeque<_>, _) =
            self.queue.take().into_iter().partition(|run| run.job.screen == *screen);
        self.queue.replace(others);
        if !self.shows(screen) {
            if !own.is_empty() {
                RunResult::stopped().show(screen, "ended");
            }
        } else if self.phase.get() == Phase::Idle {
            // Python does not know of a timer that it set through `js`.
            self.phase.set(Phase::Halted);
        } else if matches!(self.phase.get(), Phase::Running | Phase::Lingering) {
            self.phase.set(Phase::Stopping);
            self.drop_calls();
            self.send(Command::Halt);
            let session = Rc::downgrade(self);
            self.grace.set(Some(Task::spawn(async move {
                TimeoutFuture::new(GRACE_MS).await;
                session.upgrade().inspect(|session| session.end_worker(RunResult::stopped(), "ended"));
            })));
        }
    }

    /// Ends the worker and every run. A later run starts afresh.
    pub fn terminate(self: &Rc<Self>) {
        self.queue.take();
        self.end_worker(RunResult::stopped(), "ended");
    }

    /// Gives the interpreter up if nothing runs in it.
    pub(crate) fn retire(&self) -> bool {
        matches!(self.phase.get(), Phase::Idle | Phase::Halted) && self.interpreter.take().is_some()
    }

    pub(crate) fn has_interpreter(&self) -> bool {
        self.interpreter.borrow().is_some()
    }

    pub(crate) fn stdout_so_far(&self) -> Option<String> {
        Some(self.current.borrow().as_ref()?.text(Stream::Stdout))
    }

    fn screen(&self) -> Option<Screen> {
        Some(self.job.borrow().as_ref()?.screen.clone())
    }

    fn shows(&self, screen: &Screen) -> bool {
        self.screen().as_ref() == Some(screen)
    }

    fn send(&self, command: Command) {
        if let Some(interpreter) = &*self.interpreter.borrow() {
            interpreter.send(command);
        }
    }

    fn drop_calls(&self) {
        self.calls.take();
        self.listeners.clear();
    }

    fn advance(self: &Rc<Self>) {
        if matches!(self.phase.get(), Phase::Running | Phase::Stopping) {
            return;
        }
        let Some(run) = self.queue.borrow_mut().pop_front() else { return };
        if self.phase.replace(Phase::Running) == Phase::Lingering {
            self.screen().inspect(|screen| screen.idle(false));
        }
        let Job { code, screen, packages, .. } = &*run.job;
        screen.begin();
        self.agent.opener.begin_run();
        self.get_interpreter();
        self.interpreter.borrow().as_ref().inspect(|interpreter| interpreter.show(screen));
        self.send(Command::Run { code: code.clone(), packages: !packages.is_empty() });
        self.job.replace(Some(run.job.clone()));
        self.current.replace(Some(run));
    }

    fn receive(self: &Rc<Self>, report: Report) {
        let Some(screen) = self.screen().filter(|_| self.has_interpreter()) else { return };
        match (self.phase.get(), report) {
            (_, Report::Crashed(reason)) => self.lose_interpreter(true, &reason),
            (Phase::Halted, _) => self.end_worker(RunResult::stopped(), "ended"),
            (_, Report::Output(stream, text)) => {
                screen.write(if stream == Stream::Stdout { "stdout" } else { "stderr" }, &text);
                self.current.borrow_mut().iter_mut().for_each(|run| run.record(stream, &text));
            }
            (Phase::Stopping, Report::Halted(variables)) => {
                self.conclude(Phase::Halted, RunResult { variables, ..RunResult::stopped() }, "ended");
            }
            (Phase::Stopping, _) => {}
            (_, Report::Call(call)) => {
                self.calls.borrow_mut().get_or_insert_with(|| Calls::new(self)).accept(call);
            }
            (_, Report::Abandon(id)) => self.calls.borrow().iter().for_each(|calls| calls.abandon(id)),
            (_, Report::Display { mime, data }) => screen.display(&mime, data),
            (Phase::Running, Report::Finished { error, variables, lingers }) => {
                let (phase, ending) =
                    if lingers { (Phase::Lingering, "lingers") } else { (Phase::Idle, "ended") };
                self.conclude(phase, RunResult { error, variables, ..RunResult::default() }, ending);
            }
            (Phase::Lingering, Report::Idle(error)) => {
                self.phase.set(Phase::Idle);
                screen.idle(error.is_some());
                if let Some(run) = self.current.take() {
                    run.finish(RunResult { error, ..RunResult::default() });
                }
            }
            (_, Report::Finished { .. } | Report::Idle(_) | Report::Halted(_)) => {}
        }
    }

    fn lose_interpreter(self: &Rc<Self>, started: bool, reason: &str) {
        let reason = dombridge_protocol::excerpt(reason);
        if started {
            let message = format!("Python crashed ({reason}); the next run starts it afresh");
            self.end_worker(RunResult::failed("Crashed", message), "ended");
        } else {
            let message = format!("unavailable: Python could not start: {reason}");
            self.end_worker(RunResult::failed("DomError", message), "unstarted");
        }
    }

    fn end_worker(self: &Rc<Self>, result: RunResult, ending: &str) {
        self.drop_calls();
        self.interpreter.take();
        if matches!(self.phase.get(), Phase::Idle | Phase::Halted) {
            return self.phase.set(Phase::Idle);
        }
        self.conclude(Phase::Idle, result, ending);
    }

    fn conclude(self: &Rc<Self>, next: Phase, result: RunResult, ending: &str) {
        self.phase.set(next);
        self.grace.take();
        self.screen().inspect(|screen| result.show(screen, ending));
        let goes_on = |run: &Run| next == Phase::Lingering && run.job.until_idle && result.error.is_none();
        let ended = self.current.borrow_mut().take_if(|run| !goes_on(run));
        if let Some(run) = ended {
            run.finish(result);
        }
        self.advance();
    }
}

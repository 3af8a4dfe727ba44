//! A session's logic, as a pure state machine: an event goes in, and commands come out.

mod messages;
#[cfg(test)]
mod properties;
mod sleep;
#[cfg(test)]
mod tests;
mod transcript;

use std::collections::VecDeque;
use std::mem;
use std::rc::Rc;

use dombridge_protocol::excerpt;
use dombridge_runtime::{Instruction, Report, Stream, Verdict};

use crate::run::{Ending, Job, RunResult};
pub use messages::{Command, Event, RunId, WorkerId};
use sleep::Sleep;
use transcript::Transcript;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Idle,
    Running,
    /// The run has ended, and tasks that it started go on.
    Lingering,
    Stopping,
    /// Python says that it has stopped. Any sign of life ends the worker.
    Halted,
}

#[derive(Clone, Debug, PartialEq)]
struct Run<S> {
    id: RunId,
    job: Rc<Job<S>>,
    /// Stdout and stderr, until the run has its result.
    output: Option<[Transcript; 2]>,
    verdict: Option<Verdict>,
}

/// `S` is a screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine<S> {
    phase: Phase,
    worker: Option<WorkerId>,
    workers_started: u32,
    sleep: Sleep,
    dozes: u32,
    /// The latest request for an image has no answer yet. Making one collects garbage, which runs finalizers.
    is_packing: bool,
    /// A published function has been called since the last halt, so Python may be at work without a run.
    was_invoked: bool,
    /// The run that started last. Tasks that outlast it keep its screen.
    latest: Option<Run<S>>,
    queue: VecDeque<Run<S>>,
}

type Commands<S> = Vec<Command<S>>;

impl<S: Clone + PartialEq> Machine<S> {
    pub fn new() -> Self {
        Self {
            phase: Phase::Idle,
            worker: None,
            workers_started: 0,
            sleep: Sleep::Awake,
            dozes: 0,
            is_packing: false,
            was_invoked: false,
            latest: None,
            queue: VecDeque::new(),
        }
    }

    pub fn has_worker(&self) -> bool {
        self.worker.is_some()
    }

    pub fn stdout_so_far(&self) -> Option<String> {
        Some(self.latest.as_ref()?.output.as_ref()?[Stream::Stdout as usize].text())
    }

    pub fn step(&mut self, event: Event<S>) -> Commands<S> {
        let mut out = Vec::new();
        match event {
            Event::Run(id, job) => {
                if !self.shows(&job.screen) {
                    out.push(Command::Begin(job.screen.clone()));
                    out.extend(self.is_executing().then(|| Command::Waiting(job.screen.clone())));
                }
                let output = Some(Default::default());
                self.queue.push_back(Run { id, job: Rc::new(job), output, verdict: None });
            }
            Event::Stop(screen) => self.stop(&screen, false, &mut out),
            Event::StopCalled(screen) => self.stop(&screen, true, &mut out),
            Event::Invoke(message) => self.invoke(message, &mut out),
            Event::Terminate => {
                while let Some(screen) = self.queue.front().map(|run| run.job.screen.clone()) {
                    self.unqueue(&screen, &mut out);
                }
                self.sleep = Sleep::Awake;
                self.end_worker(RunResult::stopped(), Ending::Ended, &mut out);
            }
            Event::Doze => self.doze(&mut out),
            Event::Dozed { worker, request, has_image } if self.worker == Some(worker) => {
                self.dozed(request, has_image, &mut out);
            }
            Event::Woke(worker) if self.worker == Some(worker) => {
                self.stir();
                // Any sooner, its start would take the processors from the wake.
                out.push(Command::KeepSpare);
            }
            Event::Retire if self.is_at_rest() => {
                self.end_worker(RunResult::stopped(), Ending::Ended, &mut out)
            }
            Event::Report(worker, report) if self.worker == Some(worker) => self.receive(report, &mut out),
            Event::Unstarted(worker, reason) if self.worker == Some(worker) => {
                let message = format!("unavailable: Python could not start: {}", excerpt(&reason));
                self.end_worker(RunResult::failed("DomError", message), Ending::Unstarted, &mut out);
            }
            Event::GraceOver(run) if self.stopping() == Some(run) => {
                self.end_worker(RunResult::stopped(), Ending::Ended, &mut out);
            }
            Event::Dozed { .. } | Event::Woke(_) => {}
            Event::Retire | Event::Report(..) | Event::Unstarted(..) | Event::GraceOver(_) => {}
        }
        self.advance(&mut out);
        out
    }

    /// A run of this screen is under way, or waits for its turn.
    pub fn runs_on(&self, screen: &S) -> bool {
        self.is_executing() && self.shows(screen) || self.queues(screen)
    }

    fn queues(&self, screen: &S) -> bool {
        self.queue.iter().any(|run| run.job.screen == *screen)
    }

    pub fn lingers_on(&self, screen: &S) -> bool {
        self.phase == Phase::Lingering && self.shows(screen)
    }

    fn is_executing(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Stopping)
    }

    fn shows(&self, screen: &S) -> bool {
        self.latest.as_ref().is_some_and(|run| run.job.screen == *screen)
    }

    fn is_at_rest(&self) -> bool {
        matches!(self.phase, Phase::Idle | Phase::Halted)
    }

    fn stopping(&self) -> Option<RunId> {
        self.latest.as_ref().filter(|_| self.phase == Phase::Stopping).map(|run| run.id)
    }

    /// Starts the next run, if its turn has come.
    fn advance(&mut self, out: &mut Commands<S>) {
        if self.is_executing() {
            return;
        }
        let Some(run) = self.queue.pop_front() else { return };
        if mem::replace(&mut self.phase, Phase::Running) == Phase::Lingering
            && let Some(latest) = &mut self.latest
        {
            out.push(Command::Idle { screen: latest.job.screen.clone(), failed: false });
            out.extend(latest.resolve(RunResult::stopped()));
        }
        let Job { code, screen, packages, lesson, .. } = &*run.job;
        if lesson.starts_afresh() {
            self.sleep = Sleep::Awake;
            self.drop_worker(out);
        }
        // A screen that has had its turn may be in the queue again.
        let former = self.latest.as_ref().map(|latest| &latest.job.screen);
        if let Some(former) = former.filter(|former| *former != screen && self.queues(former)) {
            out.push(Command::Waiting(former.clone()));
        }
        out.push(Command::Begin(screen.clone()));
        self.ready_worker(out);
        out.push(Command::Attach(screen.clone()));
        out.extend(lesson.files.is_some().then(|| Command::Furnish(run.job.clone())));
        out.push(Command::Send(Instruction::Run {
            code: code.clone(),
            packages: !packages.is_empty(),
            setup: lesson.setup.clone(),
            check: lesson.check.clone(),
        }));
        out.extend(lesson.starts_afresh().then_some(Command::KeepSpare));
        self.latest = Some(run);
    }

    fn ready_worker(&mut self, out: &mut Commands<S>) {
        if self.worker.is_none() {
            self.workers_started += 1;
            out.push(Command::StartWorker(*self.worker.insert(WorkerId(self.workers_started))));
        }
        self.rouse(out);
    }

    /// The function runs beside whatever else does, and shows itself where the latest run did.
    fn invoke(&mut self, message: String, out: &mut Commands<S>) {
        let is_there = self.phase != Phase::Stopping && (self.has_worker() || self.needs_image());
        let Some(screen) = self.latest.as_ref().filter(|_| is_there).map(|run| run.job.screen.clone()) else {
            return out.push(Command::DropCalls);
        };
        let is_asleep = !self.has_worker();
        self.ready_worker(out);
        out.extend(is_asleep.then_some(Command::Attach(screen)));
        if self.phase == Phase::Halted {
            self.phase = Phase::Idle;
        }
        self.was_invoked = true;
        out.push(Command::Send(Instruction::Invoke(message)));
    }

    fn stop(&mut self, screen: &S, is_called: bool, out: &mut Commands<S>) {
        self.unqueue(screen, out);
        let Some(run) = self.latest.as_ref().filter(|run| is_called || run.job.screen == *screen) else {
            return;
        };
        match self.phase {
            // Python does not know of a timer that it set through `js`.
            Phase::Idle if !self.was_invoked => self.phase = Phase::Halted,
            Phase::Idle | Phase::Running if self.sleep == Sleep::Waking => {
                self.end_worker(RunResult::stopped(), Ending::Ended, out);
            }
            Phase::Idle | Phase::Running | Phase::Lingering => {
                (self.phase, self.was_invoked) = (Phase::Stopping, false);
                out.extend([
                    Command::DropCalls,
                    Command::Send(Instruction::Halt),
                    Command::StartGrace(run.id),
                ]);
                // An image that is on its way must not end the worker in the middle of the halt.
                self.stir();
            }
            Phase::Stopping | Phase::Halted => {}
        }
    }

    /// Ends the runs that wait for their turn on this screen.
    fn unqueue(&mut self, screen: &S, out: &mut Commands<S>) {
        let waiting = self.queue.len();
        self.queue.retain_mut(|run| {
            let stays = run.job.screen != *screen;
            if !stays {
                out.extend(run.resolve(RunResult::stopped()));
            }
            stays
        });
        if self.queue.len() < waiting && !self.shows(screen) {
            out.push(Command::Conclude(screen.clone(), RunResult::stopped(), Ending::Ended));
        }
    }

    fn receive(&mut self, report: Report, out: &mut Commands<S>) {
        self.stir();
        let Some(run) = &mut self.latest else { return };
        let screen = &run.job.screen;
        match (self.phase, report) {
            (_, Report::Crashed(reason)) => {
                let message = format!("Python crashed ({}); the next run starts it afresh", excerpt(&reason));
                self.end_worker(RunResult::failed("Crashed", message), Ending::Ended, out);
            }
            (Phase::Halted, Report::Output(..) | Report::Display { .. }) if self.is_packing => {}
            (Phase::Halted, _) => self.end_worker(RunResult::stopped(), Ending::Ended, out),
            (_, Report::Output(stream, text)) => {
                if let Some(output) = &mut run.output {
                    output[stream as usize].push(&text);
                }
                out.push(Command::Print(screen.clone(), stream, text));
            }
            (Phase::Stopping, Report::Halted(variables)) => {
                self.conclude(
                    Phase::Halted,
                    RunResult { variables, ..RunResult::stopped() },
                    Ending::Ended,
                    out,
                );
            }
            (Phase::Stopping, _) => {}
            (_, Report::Call(call)) => out.push(Command::Serve(call, run.job.clone())),
            (_, Report::Abandon(id)) => out.push(Command::Abandon(id)),
            (_, Report::Display { mime, data }) => {
                out.push(Command::Display { screen: screen.clone(), mime, data })
            }
            (Phase::Running, Report::Checked(verdict)) => run.verdict = Some(verdict),
            (Phase::Running, Report::Finished { error, variables, lingers }) => {
                let (phase, ending) =
                    if lingers { (Phase::Lingering, Ending::Lingers) } else { (Phase::Idle, Ending::Ended) };
                self.conclude(phase, RunResult { error, variables, ..RunResult::default() }, ending, out);
            }
            (Phase::Lingering, Report::Idle(error)) => {
                self.phase = Phase::Idle;
                out.push(Command::Idle { screen: screen.clone(), failed: error.is_some() });
                out.extend(run.resolve(RunResult { error, ..RunResult::default() }));
            }
            (_, Report::Finished { .. } | Report::Idle(_) | Report::Halted(_) | Report::Checked(_)) => {}
        }
    }

    /// What runs in the worker, if anything, ends with `result`.
    fn end_worker(&mut self, result: RunResult, ending: Ending, out: &mut Commands<S>) {
        self.drop_worker(out);
        if self.is_at_rest() {
            self.phase = Phase::Idle;
        } else {
            self.conclude(Phase::Idle, result, ending, out);
        }
    }

    fn drop_worker(&mut self, out: &mut Commands<S>) {
        self.was_invoked = false;
        self.is_packing = false;
        self.sleep = if self.needs_image() { Sleep::Asleep } else { Sleep::Awake };
        if self.worker.take().is_some() {
            out.extend([Command::DropCalls, Command::EndWorker]);
        }
    }

    fn conclude(&mut self, next: Phase, result: RunResult, ending: Ending, out: &mut Commands<S>) {
        self.phase = next;
        let Some(run) = &mut self.latest else { return };
        out.push(Command::Conclude(run.job.screen.clone(), result.clone(), ending));
        let goes_on = next == Phase::Lingering && run.job.until_idle && result.error.is_none();
        if !goes_on {
            out.extend(run.resolve(result));
        }
    }
}

impl<S> Run<S> {
    /// `None` if the run has its result already.
    fn resolve(&mut self, result: RunResult) -> Option<Command<S>> {
        let [stdout, stderr] = self.output.take()?.map(|stream| stream.text());
        let result = RunResult { stdout, stderr, ..result }.judged(&self.job.lesson, self.verdict.take());
        Some(Command::Resolve(self.id, result))
    }
}

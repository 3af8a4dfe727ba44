//! One program's calls: carried out in order, answered in batches, and all dropped together.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use dombridge_protocol::catalogue::program;
use dombridge_protocol::{Code, Outcome, Request, excerpt};
use dombridge_runtime::{Instruction, PendingCall};
use js_sys::Date;
use wasm_bindgen_futures::spawn_local;

use super::Services;
use crate::run::Job;
use crate::screen::Screen;
use crate::task::Task;
use crate::worker::Worker;

const MOST_QUEUED: usize = 50_000;
const MOST_WAITING: usize = 2_000;

/// After this much work the page gets to render and take input.
const SLICE_MS: f64 = 8.0;

pub(crate) struct Calls {
    services: Rc<Services>,
    worker: Weak<Worker>,
    queue: RefCell<VecDeque<(PendingCall, Rc<Job<Screen>>)>>,
    draining: Cell<Option<Task>>,
    /// Calls that may take long run beside the queue.
    waiting: RefCell<Vec<(u32, Task)>>,
    answers: RefCell<Vec<(u32, Outcome)>>,
}

impl Calls {
    pub fn new(services: Rc<Services>, worker: Weak<Worker>) -> Rc<Self> {
        Rc::new(Self {
            services,
            worker,
            queue: RefCell::default(),
            draining: Cell::default(),
            waiting: RefCell::default(),
            answers: RefCell::default(),
        })
    }

    pub fn accept(self: &Rc<Self>, call: PendingCall, job: Rc<Job<Screen>>) {
        if self.queue.borrow().len() == MOST_QUEUED {
            return self.refuse(call.id, MOST_QUEUED, "in flight");
        }
        self.queue.borrow_mut().push_back((call, job));
        let draining = self.draining.take().unwrap_or_else(|| Task::spawn(drain(Rc::downgrade(self))));
        self.draining.set(Some(draining));
    }

    pub fn abandon(&self, id: u32) {
        self.waiting.borrow_mut().retain(|(waiting, _)| *waiting != id);
        let mut queue = self.queue.borrow_mut();
        if let Ok(index) = queue.binary_search_by_key(&id, |(call, _)| call.id) {
            queue.remove(index);
        }
    }

    fn refuse(self: &Rc<Self>, id: u32, most: usize, how: &str) {
        let message = format!("{most} calls are {how}; await some before making more");
        self.answer(id, Err(Code::TooLarge.error(message)));
    }

    fn wait_beside(self: &Rc<Self>, id: u32, outcome: impl Future<Output = Outcome> + 'static) {
        if self.waiting.borrow().len() == MOST_WAITING {
            return self.refuse(id, MOST_WAITING, "waiting");
        }
        let calls = Rc::downgrade(self);
        let task = Task::spawn(async move {
            let outcome = outcome.await;
            if let Some(calls) = calls.upgrade() {
                calls.answer(id, outcome);
                calls.abandon(id);
            }
        });
        self.waiting.borrow_mut().push((id, task));
    }

    /// Answers share a message until the queue has to wait.
    fn answer(self: &Rc<Self>, id: u32, outcome: Outcome) {
        let mut answers = self.answers.borrow_mut();
        answers.push((id, outcome));
        if answers.len() == 1 {
            let calls = Rc::downgrade(self);
            spawn_local(async move { calls.upgrade().map_or((), |calls| calls.flush()) });
        }
    }

    fn answer_in_turn(self: &Rc<Self>, id: u32, outcome: Outcome) {
        if !self.queue.borrow().is_empty() {
            return self.answer(id, outcome);
        }
        self.answers.borrow_mut().push((id, outcome));
        self.flush();
    }

    fn flush(&self) {
        let answers = self.answers.take();
        let worker = self.worker.upgrade().filter(|_| !answers.is_empty());
        if let (Some(worker), Ok(answers)) = (worker, serde_json::to_string(&answers)) {
            worker.send(Instruction::Answers(answers));
        }
    }
}

/// Holds the calls only weakly, so that dropping them ends whatever is under way.
async fn drain(calls: Weak<Calls>) {
    let mut slice_start = Date::now();
    while let Some(strong) = calls.upgrade() {
        let next = strong.queue.borrow_mut().pop_front();
        let Some((call, job)) = next else {
            return strong.draining.set(None);
        };
        let (id, tool) = (call.id, program::spec(&call.tool));
        let (services, worker) = (strong.services.clone(), strong.worker.clone());
        let outcome = async move { services.serve(tool, request_of(call)?, &job, &worker).await };
        if tool.is_none_or(|tool| tool.waits) {
            strong.wait_beside(id, outcome);
            continue;
        }
        drop(strong);
        let outcome = outcome.await;
        calls.upgrade().inspect(|calls| calls.answer_in_turn(id, outcome));
        if Date::now() - slice_start > SLICE_MS {
            dombridge_dom::next_task().await;
            slice_start = Date::now();
        }
    }
}

fn request_of(PendingCall { tool, args, .. }: PendingCall) -> dombridge_protocol::Result<Request> {
    let args = serde_json::from_str(&args).map_err(|cause| {
        let (tool, cause) = (excerpt(&tool), excerpt(&cause.to_string()));
        Code::InvalidArgument.error(format!("correct the arguments of {tool}: {cause}"))
    })?;
    Ok(Request { tool, args })
}

//! One program's calls: carried out in order, answered in batches, and all dropped together.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use dombridge_protocol::{Code, Outcome, Request, catalogue, excerpt};
use dombridge_runtime::{Command, PendingCall};
use js_sys::Date;
use wasm_bindgen_futures::spawn_local;

use super::Session;
use crate::Task;

const MOST_QUEUED: usize = 50_000;
const MOST_WAITING: usize = 2_000;

/// After this much work the page gets to render and take input.
const SLICE_MS: f64 = 8.0;

pub(super) struct Calls {
    session: Weak<Session>,
    queue: RefCell<VecDeque<PendingCall>>,
    draining: Cell<Option<Task>>,
    /// Calls that may take long run beside the queue.
    waiting: RefCell<Vec<(u32, Task)>>,
    answers: RefCell<Vec<(u32, Outcome)>>,
}

impl Calls {
    pub fn new(session: &Rc<Session>) -> Rc<Self> {
        Rc::new(Self {
            session: Rc::downgrade(session),
            queue: RefCell::default(),
            draining: Cell::default(),
            waiting: RefCell::default(),
            answers: RefCell::default(),
        })
    }

    pub fn accept(self: &Rc<Self>, call: PendingCall) {
        if self.queue.borrow().len() == MOST_QUEUED {
            return self.refuse(call.id, MOST_QUEUED, "in flight");
        }
        self.queue.borrow_mut().push_back(call);
        let draining = self.draining.take().unwrap_or_else(|| Task::spawn(drain(Rc::downgrade(self))));
        self.draining.set(Some(draining));
    }

    pub fn abandon(&self, id: u32) {
        self.waiting.borrow_mut().retain(|(waiting, _)| *waiting != id);
        let mut queue = self.queue.borrow_mut();
        if let Ok(index) = queue.binary_search_by_key(&id, |call| call.id) {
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

    /// The batch leaves as soon as the queue is empty or has to wait.
    fn answer(self: &Rc<Self>, id: u32, outcome: Outcome) {
        let mut answers = self.answers.borrow_mut();
        answers.push((id, outcome));
        if answers.len() == 1 {
            let calls = Rc::downgrade(self);
            spawn_local(async move { calls.upgrade().map_or((), |calls| calls.flush()) });
        }
    }

    fn flush(&self) {
        let answers = serde_json::to_string(&self.answers.take());
        if let (Some(session), Ok(answers)) = (self.session.upgrade(), answers) {
            session.send(Command::Answers(answers));
        }
    }
}

/// Holds the calls only weakly, so that dropping them ends whatever is under way.
async fn drain(calls: Weak<Calls>) {
    let mut slice_start = Date::now();
    while let Some(strong) = calls.upgrade() {
        let next = strong.queue.borrow_mut().pop_front();
        let (Some(call), Some(session)) = (next, strong.session.upgrade()) else {
            return strong.draining.set(None);
        };
        let (id, tool) = (call.id, catalogue::spec(&call.tool));
        let serving = request_of(call).map(|request| session.serve(tool, request));
        let outcome = async { serving?.await };
        if tool.is_none_or(|tool| tool.waits) {
            strong.wait_beside(id, outcome);
            continue;
        }
        drop((strong, session));
        let outcome = outcome.await;
        calls.upgrade().inspect(|calls| calls.answer(id, outcome));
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

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use dombridge_dom::refs;
use dombridge_messages::document::{Aftermath, Area, Order, Report, Task, ToBackground};
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::browser::Screenshot;
use dombridge_protocol::catalogue::outline::OutlineCall;
use dombridge_protocol::{Call, Code, Effect, Locator, Outcome, Result, Tool};
use futures_util::future::{AbortHandle, abortable};
use js_sys::Date;
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use crate::{action, clients, frames, glue, port};

thread_local!(static RUNNING: RefCell<BTreeMap<u32, AbortHandle>> = RefCell::default());

pub fn start(order: Order) {
    let id = order.id;
    let (work, handle) = abortable(before(order.deadline, carry_out(order)));
    RUNNING.with_borrow_mut(|running| running.insert(id, handle));
    spawn_local(async move {
        let report = work.await;
        RUNNING.with_borrow_mut(|running| running.remove(&id));
        if let Ok(Some(report)) = report {
            port::send(&ToBackground::Report { id, report });
        }
    });
}

pub fn cancel(id: u32) {
    RUNNING.with_borrow(|running| running.get(&id).map(AbortHandle::abort));
}

pub fn cancel_all() {
    RUNNING.with_borrow(|running| running.values().for_each(AbortHandle::abort));
}

/// Takes no further step of `work` once the deadline has passed.
async fn before<T>(deadline: f64, work: impl Future<Output = T>) -> Option<T> {
    let mut work = pin!(work);
    poll_fn(|cx| if Date::now() > deadline { Poll::Ready(None) } else { work.as_mut().poll(cx).map(Some) })
        .await
}

fn staleness(order: &Order) -> Option<Report> {
    let here = port::whereabouts();
    (here != order.whereabouts || Date::now() > order.fresh_until).then_some(Report::Stale { url: here.url })
}

async fn carry_out(order: Order) -> Report {
    if let Some(stale) = staleness(&order) {
        return stale;
    }
    let inner_frame = match (&order.task, port::permit(order.decision)) {
        (Task::Tool(call), Ok(permit)) => frames::that_gets(call, &order.client, &permit).await,
        _ => Ok(None),
    };
    if let Ok(Some(frame)) = inner_frame {
        return Report::Elsewhere { frame };
    }
    // Asking the frames takes time.
    if let Some(stale) = staleness(&order) {
        return stale;
    }
    refs::skip_to(order.first_ref);
    let Order { client, task, decision, .. } = order;
    let work = async { perform(&client, task, &inner_frame.and(port::permit(decision))?).await };
    let (outcome, aftermath) = match decision.effect {
        Effect::Input | Effect::Write | Effect::Navigate => action::observe(&client, decision, work).await,
        _ => (work.await, Aftermath::default()),
    };
    Report::Done { outcome, aftermath, next_ref: refs::next() }
}

async fn perform(client: &str, task: Task, permit: &Permit) -> Outcome {
    match task {
        Task::Tool(Call::Outline(OutlineCall::TabSnapshot(call))) => {
            frames::snapshot(client, permit, call).await
        }
        Task::Tool(call) => clients::agent(client).perform(call, permit).await,
        Task::SetDialog { accept, text } => {
            action::set_answer(client, action::Answer { accept, text });
            Ok(Value::Bool(true).into())
        }
        Task::Measure { selector, full_page } => Ok(json!(measure(permit, selector, full_page)?).into()),
        Task::Outline { include_links } => frames::whole_outline(client, permit, include_links).await,
        Task::Confirm => Ok(Value::Bool(true).into()),
    }
}

fn measure(permit: &Permit, selector: Option<Locator>, full_page: bool) -> Result<Area> {
    let first = |selector| dombridge_dom::select(permit, &Screenshot::SPEC, &selector);
    match glue::measure(selector.map(first).transpose()?.as_ref(), full_page)[..] {
        [x, y, width, height] if width > 0.0 && height > 0.0 => Ok(Area { x, y, width, height }),
        _ => Err(Code::NotActionable.error("this takes up no room on the page; choose a visible element")),
    }
}

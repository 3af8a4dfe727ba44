use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

use dombridge_dom::refs;
use dombridge_messages::document::{Area, Order, Question, Report, Task, ToBackground};
use dombridge_policy::Permit;
use dombridge_protocol::catalogue::browser::Screenshot;
use dombridge_protocol::catalogue::outline::OutlineCall;
use dombridge_protocol::{Call, Code, Effect, Locator, Outcome, Result, Tool};
use futures_util::future::{AbortHandle, abortable};
use js_sys::Date;
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;

use crate::action::InFlight;
use crate::attendance::Attendance;
use crate::linger::Linger;
use crate::{action, clients, frames, glue, port};

/// How late an echo may come. It doubles with each try, so that a page which is always busy gets one.
const ECHO_PATIENCE_MS: f64 = 200.0;

thread_local!(static RUNNING: RefCell<BTreeMap<u32, AbortHandle>> = RefCell::default());

pub fn start(order: Order) {
    let Order { id, relieves, .. } = order;
    let has_reported = Rc::new(Cell::new(false));
    let (work, handle) = abortable(before(order.deadline, carry_out(order, has_reported.clone())));
    RUNNING.with_borrow_mut(|running| running.insert(id, handle));
    spawn_local(async move {
        if work.await.is_err() && !has_reported.get() {
            port::send(&ToBackground::Report { id, report: Report::Cancelled });
        }
        RUNNING.with_borrow_mut(|running| running.remove(&id));
    });
    // Second, so that the page is attended without a gap.
    relieves.into_iter().for_each(cancel);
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

fn staleness(order: &Order, fresh_until: f64) -> Option<Report> {
    let here = port::whereabouts();
    (here != order.whereabouts || Date::now() > fresh_until).then_some(Report::Stale { url: here.url })
}

/// Lets a cancellation through that was sent while the order was at work, and says until when it is fresh then.
async fn renewed(mut fresh_until: f64) -> f64 {
    let mut patience = ECHO_PATIENCE_MS;
    while Date::now() > fresh_until {
        let asked_at = Date::now();
        if port::ask::<()>(Question::Echo).await.is_err() {
            break;
        }
        fresh_until = asked_at + patience;
        patience *= 2.0;
    }
    fresh_until
}

async fn carry_out(order: Order, has_reported: Rc<Cell<bool>>) {
    let id = order.id;
    let send = |report| {
        has_reported.set(true);
        port::send(&ToBackground::Report { id, report });
    };
    if let Some(stale) = staleness(&order, order.fresh_until) {
        return send(stale);
    }
    let waits = matches!(&order.task, Task::Tool(Call::Outline(OutlineCall::WaitFor(_))));
    let is_hidden = dombridge_dom::document().is_ok_and(|document| document.hidden());
    let needs_pace = is_hidden && (waits || order.decision.effect == Effect::Input);
    let attendance = (order.lingers || needs_pace).then(Attendance::begin);
    let inner_frame = match (&order.task, port::permit(order.decision)) {
        (Task::Tool(call), Ok(permit)) => frames::that_gets(call, &order.client, &permit).await,
        _ => Ok(None),
    };
    if let Ok(Some(frame)) = inner_frame {
        return send(Report::Elsewhere { frame });
    }
    // Looking for the frame takes time, and would take it again if the order were handed back.
    if let Some(stale) = staleness(&order, renewed(order.fresh_until).await) {
        return send(stale);
    }
    refs::skip_to(order.first_ref);
    let Order { client, task, decision, lingers, .. } = order;
    let linger = attendance.as_ref().filter(|_| lingers).map(Linger::new);
    let work = async { perform(&client, task, &inner_frame.and(port::permit(decision))?).await };
    let (mut outcome, action) = match decision.effect {
        Effect::Input | Effect::Write | Effect::Navigate => {
            let (outcome, action) = action::observe(&client, decision, work).await;
            (outcome, Some(action))
        }
        _ => (work.await, None),
    };
    let (notices, mut aftermath) = action.as_ref().map(InFlight::take_news).unwrap_or_default();
    // Only an action has given the page some tasks in which to show what it will do. While the background sees an
    // aftermath through, the page may do more.
    aftermath.is_at_rest =
        action.is_some() && aftermath.is_empty() && linger.as_ref().is_some_and(Linger::is_at_rest);
    if let Ok(reply) = &mut outcome {
        reply.notices.extend(notices);
    }
    send(Report::Done { outcome, aftermath, next_ref: refs::next() });
    if let Some(linger) = linger {
        linger.stay(id, action).await;
    }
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
        Task::TakeDialogAnswer => {
            Ok(Value::Bool(action::take_answer(client).is_some_and(|answer| answer.accept)).into())
        }
        Task::Measure { selector, full_page } => Ok(json!(measure(permit, selector, full_page)?).into()),
        Task::Outline(usage) => frames::whole_outline(client, permit, usage).await,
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

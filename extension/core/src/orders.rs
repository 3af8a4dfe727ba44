//! Gets a job decided for the very document that it reaches, and carried out there.

use dombridge_authority::Address;
use dombridge_messages::document::{Aftermath, Order, Report, Task, ToDocument};
use dombridge_policy::Decision;
use dombridge_protocol::catalogue::webmcp::{NOTHING_RAN, WebMcpCall};
use dombridge_protocol::{Call, Code, Effect, Reply, Result};
use futures_channel::oneshot;

use crate::browser::{PortId, Target};
use crate::documents::{self, gone};
use crate::job::Job;
use crate::linger::Linger;
use crate::{joining, tabs};

/// How late a page may read an order. It doubles with each try, so that a page which is always busy gets one.
const FIRST_PATIENCE_MS: f64 = 200.0;

pub struct Done {
    pub port: PortId,
    pub reply: Reply,
    pub aftermath: Aftermath,
}

pub async fn send(job: &Job, mut target: Target, task: Task) -> Result<Done> {
    let mut patience = FIRST_PATIENCE_MS;
    loop {
        let port = reach(job, target).await?;
        let decision = job.authorize(&documents::place(&job.core, port).ok_or_else(gone)?)?;
        job.may_have_run.set(calls_page_tool(&task));
        let report = order(job, port, decision, task.clone(), patience).await;
        if report.as_ref().is_some_and(ran_nothing) {
            job.may_have_run.set(false);
        }
        match report {
            Some(Report::Done { outcome, aftermath, .. }) => {
                let linger = job.linger.take();
                job.linger.set(linger.inspect(|linger| linger.is_at_rest.set(aftermath.is_at_rest)));
                return Ok(Done { port, reply: outcome?, aftermath });
            }
            Some(Report::Stale { .. }) => patience *= 2.0,
            Some(Report::Elsewhere { frame }) => target.frame = frame,
            Some(Report::Cancelled) | None => {
                return Err(tabs::get(&job.core, target.tab).await.err().unwrap_or_else(gone));
            }
        }
    }
}

/// Such a task spends a `once` grant however it ends, unless [`ran_nothing`].
fn calls_page_tool(task: &Task) -> bool {
    matches!(task, Task::Tool(Call::WebMcp(WebMcpCall::CallPageTool(_))))
}

fn ran_nothing(report: &Report) -> bool {
    match report {
        Report::Done { outcome: Err(error), .. } => {
            error.code == Code::Denied || error.message.ends_with(NOTHING_RAN)
        }
        Report::Stale { .. } | Report::Elsewhere { .. } => true,
        Report::Done { .. } | Report::Cancelled => false,
    }
}

/// Puts no script into a page in which the call would be refused anyway.
async fn reach(job: &Job, target: Target) -> Result<PortId> {
    let core = &job.core;
    let known = documents::find(core, target);
    let is_allowed =
        |port: &PortId| documents::place(core, *port).is_some_and(|place| job.check(&place).is_ok());
    if let Some(port) = known.filter(is_allowed) {
        return Ok(port);
    }
    // The address that we know may be out of date, so a refusal rests on Firefox's word.
    let (url, place) = if target.is_top() {
        let tab = tabs::scriptable(core, target.tab).await?;
        (tab.listed.url.clone(), tabs::place(core, &tab)?)
    } else {
        let top = joining::join(core, Target::top(target.tab)).await?;
        let url = core.browser().frame_url(target).await.map_err(|_| gone())?;
        let place = Address::parse(&url).and_then(|address| documents::place_of_frame(core, top, address));
        (url, place.ok_or_else(gone)?)
    };
    job.check(&place)?;
    if let Some(port) = known {
        core.state(|state| state.documents.set_url(port, &url));
    }
    joining::join(core, target).await
}

/// `None` if the document goes away first. Dropping the future cancels the order.
async fn order(job: &Job, port: PortId, decision: Decision, task: Task, patience: f64) -> Option<Report> {
    let core = &job.core;
    let (sender, report) = oneshot::channel();
    let mut order = core.state(|state| {
        let document = state.documents.open.get_mut(&port)?;
        document.last_order = document.last_order.wrapping_add(1);
        document.orders.retain(|_, waiting| !waiting.is_canceled());
        document.orders.insert(document.last_order, sender);
        document.visitors.insert(job.client.clone());
        document.has_input |= decision.effect == Effect::Input && matches!(task, Task::Tool(_));
        Some(Order {
            id: document.last_order,
            client: job.client.clone(),
            task,
            decision,
            whereabouts: document.whereabouts.clone(),
            fresh_until: core.now() + patience,
            deadline: job.deadline,
            first_ref: document.first_ref,
            lingers: job.lingers,
            relieves: None,
        })
    })?;
    let mut outstanding = Outstanding { job, port, id: order.id, report: Some(report) };
    let linger = job.lingers.then(|| Linger {
        core: core.clone(),
        port,
        order: order.id,
        lease: job.lease(),
        is_relieved: false,
        is_at_rest: false.into(),
    });
    let mut earlier = job.linger.replace(linger);
    order.relieves = earlier.as_mut().and_then(|earlier| earlier.relieve(port));
    core.post(port, &ToDocument::Order(Box::new(order)));
    // An earlier order leaves only now, so that the page's timers stay on time between the two.
    drop(earlier);
    let report = outstanding.report.as_mut()?.await;
    outstanding.report = None;
    report.ok()
}

/// Cancels an order that is dropped before its report.
struct Outstanding<'a> {
    job: &'a Job,
    port: PortId,
    id: u32,
    report: Option<oneshot::Receiver<Report>>,
}

impl Drop for Outstanding<'_> {
    fn drop(&mut self) {
        if let Some(report) = self.report.take() {
            self.job.core.post(self.port, &ToDocument::Cancel { id: self.id });
            self.job.withdrawn_order.set(Some(report));
        }
    }
}

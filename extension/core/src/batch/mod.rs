//! Runs a batch. Each step is a job of its own, so it is decided, revoked and logged as the single call is.

mod activity;
mod opening;
mod repeats;
mod settle;

use dombridge_authority::{Address, Need};
use dombridge_protocol::catalogue::batch::{Batch, LastLook, Start, Step, malformed};
use dombridge_protocol::catalogue::browser::BrowserCall;
use dombridge_protocol::catalogue::outline::{OutlineCall, TabSnapshot, WaitFor};
use dombridge_protocol::{Call, Code, Effect, Locator, Outcome, Reply, Request, Result, Tool, limits};
use serde_json::{Map, Value};

use crate::health;
use crate::job::Job;
use crate::lease::unless_revoked;
use crate::linger::Linger;
use crate::loads::LoadTracker;
use activity::Activity;
pub use repeats::forget as forget_landmarks;
use settle::{Next, REVOKED, Settling};

/// Less than a single call gets, because a page that hangs has had its time at the step.
const SNAPSHOT_PATIENCE_MS: f64 = 15_000.0;
/// How often a step that a load has cut short is tried in all.
const MAX_TRIES: usize = 3;

struct Run<'a, P> {
    job: &'a Job,
    tab: i32,
    perform: P,
    activity: Activity,
    /// That of the last step.
    linger: Option<Linger>,
    bytes_read: usize,
}

/// `perform` does for a step what is done for a single call.
pub async fn run(job: &Job, batch: Batch, perform: impl AsyncFn(&Job, i32, Step) -> Outcome) -> Outcome {
    check(&batch)?;
    let Batch { start, mut steps, snapshot, find, include_links, max_chars } = batch;
    let (mut lines, mut failure, count) = (Vec::new(), None, steps.len());
    let (tab, activity) = match start {
        Start::Tab(tab) => (tab, Activity::new(&job.core, tab)),
        Start::NewTab(url) => {
            let (tab, activity, line) =
                opening::open(job, &url, Next::of(steps.is_empty(), snapshot)).await?;
            steps = steps.into_iter().map(|step| step.in_tab(tab)).collect::<Result<_>>()?;
            lines.push(line);
            (tab, activity)
        }
    };
    let perform = async |job: &Job, step| perform(job, tab, step).await;
    let mut run = Run { job, tab, perform, activity, linger: None, bytes_read: 0 };
    for (number, step) in (1..).zip(steps) {
        let mut told = Vec::new();
        let result = run.step(step, Next::of(number == count, snapshot), &mut told).await;
        if !told.is_empty() {
            lines.push(format!("step {number}: {}", told.join("; ")));
        }
        if let Err(error) = result {
            lines.insert(0, format!("step {number}: {}", error.message));
            failure = Some(error.code);
            break;
        }
    }
    run.linger = None;
    if snapshot != LastLook::None && !run.activity.seen().is_closed {
        let is_whole = find.is_none();
        match run.look(snapshot, find, include_links, max_chars).await {
            Ok(Reply { value, .. }) => {
                let mut text = value.as_str().unwrap_or_default().to_owned();
                repeats::drop_arrival(&mut lines, count, &text);
                if is_whole {
                    text = repeats::fold_for(job, tab, text, snapshot);
                } else {
                    repeats::forget(job, tab);
                }
                lines.push(text);
            }
            Err(error) if error.code == Code::Denied || failure == Some(error.code) => {}
            Err(error) => lines.push(format!("no snapshot: {error}")),
        }
    }
    let text = if lines.is_empty() { "done".to_owned() } else { lines.join("\n") };
    match failure {
        Some(code) => Err(code.error(text)),
        None => Ok(Value::from(text).into()),
    }
}

/// What can be told without a page, beyond the names and types of arguments.
fn check(batch: &Batch) -> Result<()> {
    batch.steps.iter().enumerate().try_for_each(|(index, step)| {
        let checked = match step {
            Step::Background(BrowserCall::Navigate(call)) => Address::parse_web(&call.url).map(drop),
            Step::Document(Call::Outline(OutlineCall::WaitFor(call))) => check_wait(call),
            _ => Ok(()),
        };
        checked.map_err(|error| malformed(index, &error))
    })
}

fn check_wait(WaitFor { selector, text, timeout, .. }: &WaitFor) -> Result<()> {
    let has_text = text.as_ref().is_some_and(|text| !text.trim().is_empty());
    let has_subject = has_text || selector.clone().and_then(Locator::unless_empty).is_some();
    if has_subject && (0.0..=300.0).contains(&timeout.0) {
        return Ok(());
    }
    Err(Code::InvalidArgument.error("wait_for takes a selector or a text, and a timeout of 0 to 300 seconds"))
}

impl<P: AsyncFn(&Job, Step) -> Outcome> Run<'_, P> {
    fn job_for(&self, step: &Step, patience: f64) -> Job {
        let Job { core, client, deadline, .. } = self.job;
        let need = Need { tool: step.spec(), raw: false, from_widget: false };
        Job::new(core, client.clone(), need, deadline.min(core.now() + patience))
    }

    async fn step(&mut self, step: Step, next: Next, told: &mut Vec<String>) -> Result<()> {
        let mut tries = 1..MAX_TRIES;
        let (Reply { value, notices }, done) = loop {
            self.let_page_go().await?;
            self.activity.begin_step();
            let mut job = self.job_for(&step, step.time_limit().as_secs_f64() * 1000.0);
            job.lingers = matches!(step.spec().effect, Effect::Input | Effect::Scroll);
            job.linger.set(self.linger.take().filter(|_| matches!(step, Step::Document(_))));
            match health::run(&job, (self.perform)(&job, step.clone())).await {
                Ok(reply) => break (reply, job),
                Err(error) if self.met_dying_page(&step, error.code) && tries.next().is_some() => {}
                Err(error) => return Err(error),
            }
        };
        told.extend(self.worth_telling(&step, value)?);
        told.extend(notices.into_iter().map(|notice| notice.message));
        let Self { job, tab, activity, .. } = self;
        let settling = Settling { job, tab: *tab, activity, next, told }.run(done.linger.take());
        match unless_revoked(done.lease().as_deref(), settling).await {
            Some(linger) => self.linger = linger?,
            None => told.push(REVOKED.into()),
        }
        Ok(())
    }

    /// A load may also start after the page seemed to have settled.
    async fn let_page_go(&mut self) -> Result<()> {
        if self.activity.seen().is_leaving {
            // Nothing would end it at a revocation during this wait.
            self.linger = None;
            LoadTracker::new(&self.job.core, self.tab).follow(&[0], self.job.deadline).await?;
        }
        Ok(())
    }

    /// Whether the step failed because of a load, and is sure to have done nothing.
    fn met_dying_page(&mut self, step: &Step, code: Code) -> bool {
        let seen = self.activity.seen();
        match code {
            Code::Navigated => step.spec().effect == Effect::Read,
            Code::NoMatch => seen.is_leaving || seen.has_arrived,
            _ => false,
        }
    }

    /// Neither `true` nor the address that was asked for is news.
    fn worth_telling(&mut self, step: &Step, value: Value) -> Result<Option<String>> {
        Ok(match (step, &value) {
            (_, Value::Bool(_)) => None,
            (Step::Background(BrowserCall::Navigate(call)), _) if value["url"] == call.url => None,
            (Step::Background(_), Value::Object(_)) => value["url"].as_str().map(str::to_owned),
            _ => {
                self.bytes_read += limits::size(&value);
                limits::check_result(self.bytes_read, limits::MCP_RESULT_BYTES)?;
                Some(value.to_string())
            }
        })
    }

    /// The client has not asked for READ by leaving `snapshot` at its default, so a refusal is not logged.
    async fn look(
        &mut self,
        snapshot: LastLook,
        find: Option<String>,
        include_links: bool,
        max_chars: u32,
    ) -> Outcome {
        let changes = Value::from(snapshot == LastLook::Changes && find.is_none());
        let args = [
            ("max_chars", max_chars.into()),
            ("changes", changes),
            ("find", find.into()),
            ("include_links", include_links.into()),
        ];
        let args = Map::from_iter(args.map(|(name, value)| (name.to_owned(), value)));
        let step = Step::Document(Call::parse(Request { tool: TabSnapshot::SPEC.name.into(), args })?);
        let mut tries = 1..MAX_TRIES;
        loop {
            self.let_page_go().await?;
            let job = self.job_for(&step, SNAPSHOT_PATIENCE_MS);
            let outcome = job.attempt((self.perform)(&job, step.clone())).await;
            match outcome.as_ref().err().map(|error| error.code) {
                Some(Code::Denied) => {}
                Some(Code::Navigated) if tries.next().is_some() => continue,
                error => job.finish(error),
            }
            return outcome;
        }
    }
}

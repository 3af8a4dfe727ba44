//! `console` and `network`: what was recorded, as text.

use dombridge_authority::Place;
use dombridge_protocol::catalogue::browser::{Console, Level, Network};
use dombridge_protocol::{Code, Result};

use crate::job::Job;
use crate::recording::{credentials, is_shown};
use crate::secrets::Secrets;
use crate::sightings::Excerpt;
use crate::state::State;
use crate::state::records::{Body, Exchange, Logged, Provenance, Record};
use crate::tabs;

/// A page that hangs cannot hand in what it has, and is most worth a look.
const FLUSH_PATIENCE_MS: f64 = 1000.0;
/// For a model's context. The older lines give way.
const MAX_ANSWER_BYTES: usize = 30_000;
const MAX_LISTED_ADDRESS_BYTES: usize = 200;

type IsShown<'a> = &'a dyn Fn(&Provenance) -> bool;

pub async fn console(job: &Job, Console { tab_id, level, limit }: Console) -> Result<String> {
    read(job, tab_id, |record, is_shown| {
        let wanted = |message: &&Logged| message.level >= level && is_shown(&message.provenance);
        let lines =
            record.messages.iter().filter(wanted).map(|message| message_line(message, &record.secrets));
        Ok(newest(lines.collect(), limit, "messages"))
    })
    .await
}

pub async fn network(job: &Job, Network { tab_id, find, limit, id }: Network) -> Result<String> {
    read(job, tab_id, |Record { exchanges, secrets, .. }, is_shown| {
        let mut shown = exchanges.iter().filter(|exchange| is_shown(&exchange.provenance));
        let Some(id) = id else {
            // It searches the masked text, or it would tell a secret letter by letter.
            let find = find.unwrap_or_default().to_lowercase();
            let matches = |exchange: &&Exchange| {
                find.is_empty() || request_line(exchange, secrets, usize::MAX).to_lowercase().contains(&find)
            };
            let lines =
                shown.filter(matches).map(|each| request_line(each, secrets, MAX_LISTED_ADDRESS_BYTES));
            return Ok(newest(
                lines.collect(),
                limit,
                if find.is_empty() { "requests" } else { "such requests" },
            ));
        };
        let exchange = shown.find(|exchange| exchange.number == id).ok_or_else(|| {
            Code::InvalidArgument
                .error(format!("there is no request {id}; leave id out to list those that are kept"))
        })?;
        let body = match &exchange.body {
            Body::Kept(body) => text(&secrets.mask_excerpt(body)),
            Body::Awaited if exchange.duration.is_none() => "no body yet".to_owned(),
            Body::Awaited => "no body: Firefox did not hand it over".to_owned(),
            Body::Missing(reason) => format!("no body: {reason}"),
        };
        let headers = text(&secrets.mask_excerpt(&exchange.headers));
        let head = format!("{}\n{headers}", request_line(exchange, secrets, usize::MAX));
        Ok(format!("{}\n\n{body}", head.trim_end()))
    })
    .await
}

async fn read(job: &Job, tab: i32, write: impl FnOnce(&Record, IsShown) -> Result<String>) -> Result<String> {
    let core = &job.core;
    job.check(&place(job, tab).await?)?;
    core.until(core.now() + FLUSH_PATIENCE_MS, core.browser().flush_recorders(tab)).await;
    let place = place(job, tab).await?;
    // Before the decision, which takes a `once` grant out of sight.
    let written = core.state(|State { authority, records, .. }| {
        write(records.get(&tab).unwrap_or(&Record::default()), &|from| is_shown(authority, &job.client, from))
    });
    job.authorize(&place)?;
    written
}

/// The tab's page, or else a frame in it that the client may inspect.
async fn place(job: &Job, tab: i32) -> Result<Place> {
    let top = tabs::place(&job.core, &tabs::get(&job.core, tab).await?)?;
    if job.check(&top).is_ok() {
        return Ok(top);
    }
    let frame = job.core.state(|State { authority, records, .. }| {
        let Record { messages, exchanges, secrets_from, .. } = records.get(&tab)?;
        let all =
            messages.iter().map(|each| &each.provenance).chain(exchanges.iter().map(|each| &each.provenance));
        let found = all
            .chain(secrets_from)
            .find(|from| from.place.is_foreign_frame && is_shown(authority, &job.client, from));
        Some(Place { is_private: top.is_private, ..found?.place.clone() })
    });
    Ok(frame.unwrap_or(top))
}

fn newest(lines: Vec<String>, limit: u32, things: &str) -> String {
    if lines.is_empty() {
        return format!("no {things} since INSPECT was granted; act or reload, and look again");
    }
    let mut bytes = 0;
    let fits = |line: &&String| {
        bytes += line.len() + 1;
        bytes <= MAX_ANSWER_BYTES
    };
    let left_out = lines.len() - lines.iter().rev().take(limit as usize).take_while(fits).count();
    let note = (left_out > 0).then(|| format!("{left_out} older left out"));
    note.into_iter().chain(lines.into_iter().skip(left_out)).collect::<Vec<_>>().join("\n")
}

fn text(Excerpt { text, is_cut }: &Excerpt) -> String {
    format!("{text}{}", if *is_cut { "… (cut)" } else { "" })
}

fn message_line(Logged { level, text: message, source, count, .. }: &Logged, secrets: &Secrets) -> String {
    let level = match level {
        Level::Log => "log",
        Level::Warn => "warn",
        Level::Error => "error",
    };
    // Indented, so that a page cannot write a line of its own.
    let mut line = format!("{level}: {}", text(&secrets.mask_excerpt(message)).trim_end());
    if let Some(source) = source {
        let source = text(&secrets.mask_excerpt(source));
        let (file, number) = source.rsplit_once(':').unwrap_or((&source, ""));
        line += &format!(" ({}:{number})", credentials::address(file));
    }
    if *count > 1 {
        line += &format!(" ×{count}");
    }
    line.replace('\n', "\n  ")
}

fn request_line(exchange: &Exchange, secrets: &Secrets, most_address_bytes: usize) -> String {
    let Exchange { number, method, url, kind, status, error, duration, .. } = exchange;
    let url = text(&Excerpt::new(text(&secrets.mask_excerpt(url)), most_address_bytes));
    let status = match (status, error) {
        (Some(status), None) => status.to_string(),
        (Some(status), Some(error)) => format!("{status} failed ({error})"),
        (None, Some(error)) => format!("failed ({error})"),
        (None, None) => if duration.is_some() { "done" } else { "pending" }.to_owned(),
    };
    let kind = match kind.as_str() {
        "main_frame" => "document",
        "sub_frame" => "frame",
        "xmlhttprequest" => "fetch",
        other => other,
    };
    let time = duration.map(|duration| format!(" {duration:.0}ms")).unwrap_or_default();
    format!("{number} {method} {url} {status} {kind}{time}")
}

//! Gets a call decided for the very document that it reaches, carried out there, and followed up.

use std::rc::Rc;

use dombridge_authority::Address;
use dombridge_link::{Aftermath, Report, Task};
use dombridge_protocol::{Code, Effect, Error, Notice, NoticeKind, Outcome, Reply, Result};
use serde::Deserialize;
use serde_json::json;

use crate::call::Call;
use crate::links::{self, Link, Target};
use crate::{firefox, loads, tabs};

/// How late a page may read an order. It doubles with each try, so that a page which is always busy gets one.
const FIRST_PATIENCE_MS: f64 = 200.0;

const KEPT_FROM_TOP: &str = "the tab kept its page: Firefox lets a frame of another origin replace it only after a \
                             real click; call browser_navigate with the link's address";

pub struct Done {
    pub link: Rc<Link>,
    pub reply: Reply,
    aftermath: Aftermath,
}

pub async fn act(call: &Call, target: Target, task: Task) -> Outcome {
    let effect = call.need.tool.effect;
    let mut watch = loads::Watch::new(target.tab);
    let Done { mut reply, aftermath, .. } = send(call, target, task).await?;
    call.commit();
    for url in &aftermath.new_tabs {
        reply.notices.push(tabs::open_for_page(call, target.tab, url).await);
    }
    if effect == Effect::Navigate || aftermath.aims_at_top || !aftermath.leaving.is_empty() {
        let load = watch.follow(&aftermath.leaving, call).await?;
        let message = load.describe().or_else(|| aftermath.aims_at_top.then(|| KEPT_FROM_TOP.to_owned()));
        // A reload is what the client asked for, and no news.
        if effect != Effect::Navigate {
            reply.notices.extend(message.map(|message| Notice { kind: NoticeKind::Navigated, message }));
        }
    }
    Ok(reply)
}

pub async fn send(call: &Call, mut target: Target, task: Task) -> Result<Done> {
    let mut patience = FIRST_PATIENCE_MS;
    loop {
        let link = reach(call, target).await?;
        let decision = call.authorize(&link.place().ok_or_else(gone)?)?;
        match link.order(call, decision, task.clone(), patience).await {
            Some(Report::Done { outcome, aftermath, .. }) => {
                return Ok(Done { link, reply: outcome?, aftermath });
            }
            Some(Report::Stale { .. }) => patience *= 2.0,
            Some(Report::Elsewhere { frame }) => target.frame = frame,
            None => return Err(tabs::get(target.tab).await.err().unwrap_or_else(gone)),
        }
    }
}

/// Puts no script into a page in which the call would be refused anyway.
async fn reach(call: &Call, target: Target) -> Result<Rc<Link>> {
    let known = links::find(target);
    if let Some(link) =
        known.clone().filter(|link| link.place().is_some_and(|place| call.check(&place).is_ok()))
    {
        return Ok(link);
    }
    // The address that we know may be out of date, so a refusal rests on Firefox's word.
    let (url, place) = if target.is_top() {
        let tab = tabs::scriptable(target.tab).await?;
        (tab.url.clone(), tab.place()?)
    } else {
        let top = links::join(Target::top(target.tab)).await?;
        let url = frame_url(target).await.ok_or_else(gone)?;
        let place = Address::parse(&url).and_then(|address| top.place_of_frame(address));
        (url, place.ok_or_else(gone)?)
    };
    call.check(&place)?;
    if let Some(link) = known {
        link.set_url(&url);
    }
    links::join(target).await
}

pub async fn frame_url(Target { tab, frame }: Target) -> Option<String> {
    #[derive(Deserialize)]
    struct Frame {
        url: String,
    }
    let found = firefox::api::<Frame>("webNavigation.getFrame", json!([{ "tabId": tab, "frameId": frame }]));
    found.await.ok().map(|frame| frame.url)
}

pub fn gone() -> Error {
    Code::Navigated
        .error("the page went away during the call; look at the new one, then call again if needed")
}

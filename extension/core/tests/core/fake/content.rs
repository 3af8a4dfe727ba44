//! The content script. A call's selector says what the page does:
//!
//! - `a=URL` is a link, and `tab=URL` one that opens a new tab;
//! - `fetch=POST 700 URL` sends a request that takes 700 ms, and then goes to the address, if there is one;
//! - `timer=URL` asks for a new tab after 400 ms, which only an order that lingers can hear;
//! - `late…` is not there until a later task, and `h1[` is not valid;
//! - `framed` is looked for in the frames, and matches in the first if that can be read;
//! - `wait_for` ends only in the document whose address it names;
//! - the page's tool `throws` fails, `hangs` never ends, and `absent` is refused;
//! - a ref must be one that this document's outline gave, and anything else matches.
//!
//! An outline is the document's address and a new ref, followed by the outlines of its frames.

use std::collections::{BTreeMap, BTreeSet};

use dombridge_core::browser::{Event, Peer, PortId, Sender, Target};
use dombridge_messages::document::*;
use dombridge_protocol::catalogue::webmcp::WebMcpCall;
use dombridge_protocol::{Call, Code, Effect, Locator, Outcome};
use serde_json::{Value, json};

use super::{Firefox, Lane, Step};

#[derive(Default)]
pub struct Script {
    pub port: Option<PortId>,
    /// The clients that have a widget here.
    pub widgets: BTreeSet<String>,
    /// The clients that have told it to accept the next dialog.
    accepters: BTreeSet<String>,
    refs: Vec<u64>,
    next_ref: u64,
    has_sent_request: bool,
    /// How often it has been asked whether it has come to rest.
    pub rests: usize,
    /// The order that waits for a `timer=`, and its address.
    pub timer: Option<(u32, String)>,
    running: BTreeMap<u32, Order>,
    /// For each order that is reading frames, the outline so far and the frames left.
    outlines: BTreeMap<u32, (String, Vec<i64>)>,
    /// For each order that is probing a frame, that frame.
    probes: BTreeMap<u32, i64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Act {
    pub tool: &'static str,
    /// The selector, address or code that the call gave.
    pub subject: String,
    pub tab: i32,
    /// Of the document that was acted on.
    pub url: String,
}

impl Firefox {
    pub fn record(&mut self, target: Target, tool: &'static str, subject: &str) {
        let url = self.document(target).unwrap().url.clone();
        self.acts.push(Act { tool, subject: subject.to_owned(), tab: target.tab, url });
    }

    pub(super) fn inject(&mut self, target: Target) -> Option<()> {
        self.injections += 1;
        let port = self.new_number();
        let document = self.document(target)?;
        if document.script.port.is_none() {
            document.script.port = Some(port);
            let sender = Sender { target, is_private: false, firefox_id: Some(document.firefox_id.clone()) };
            let whereabouts = Whereabouts { document: port.to_string(), url: document.url.clone() };
            let hello = ToBackground::Hello { whereabouts, next_ref: document.script.next_ref };
            let opened = Step::Tell(Event::PortOpened { port, peer: Peer::Document(sender) });
            self.queue(Lane::FromDocument(port), Step::All(vec![opened, say(port, &hello)]));
        }
        Some(())
    }

    pub(super) fn holder_of(&self, port: PortId) -> Option<Target> {
        self.tabs.iter().find_map(|(&tab, each)| {
            let (&frame, _) =
                each.documents.iter().find(|(_, document)| document.script.port == Some(port))?;
            Some(Target { tab, frame })
        })
    }

    pub(super) fn let_go(&mut self, port: PortId) {
        if let Some(script) = self.script(port) {
            script.port = None;
            script.running.clear();
            script.widgets.clear();
        }
    }

    pub(super) fn note_asked(&mut self, message: &ToDocument) {
        if let ToDocument::Order(order) = message {
            self.asked.push(describe(&order.task).1);
        }
    }

    pub(super) fn receive(&mut self, port: PortId, message: ToDocument) {
        if self
            .holder_of(port)
            .and_then(|target| self.document(target))
            .is_some_and(|document| document.hangs)
        {
            return;
        }
        let Some(script) = self.script(port) else { return };
        match message {
            ToDocument::Order(order) => {
                script.timer.take_if(|(earlier, _)| Some(*earlier) == order.relieves);
                self.start(port, *order);
            }
            ToDocument::Rest { id, .. } if script.timer.is_some() => self.after(400.0, move |firefox| {
                if let Some((_, url)) = firefox.script(port).and_then(|script| script.timer.take()) {
                    let aftermath = Aftermath { new_tabs: vec![url], ..Aftermath::default() };
                    firefox.report(port, id, Ok(Value::Bool(false).into()), aftermath);
                }
            }),
            ToDocument::Rest { id, quiet, .. } => {
                let wait = if quiet == Quiet::FromNow { Quiet::MILLISECONDS } else { 0.0 };
                script.rests += 1;
                let has_sent_request = Value::from(std::mem::take(&mut script.has_sent_request));
                self.after(wait, move |firefox| {
                    if firefox.script(port).is_some() {
                        firefox.report(port, id, Ok(has_sent_request.into()), Aftermath::default());
                    }
                });
            }
            ToDocument::Cancel { id } => {
                script.timer.take_if(|(order, _)| *order == id);
                if script.running.remove(&id).is_some() {
                    self.send(port, &ToBackground::Report { id, report: Report::Cancelled });
                }
            }
            ToDocument::StopWidgets { client } => {
                script.widgets.retain(|owner| client.as_ref().is_some_and(|client| client != owner));
            }
            ToDocument::Reply { id, result } => {
                if let Some(frame) = script.probes.remove(&id) {
                    let Ok(FrameView::Outline(_)) = serde_json::from_value(result.unwrap()) else {
                        return self.report(port, id, Err(Code::NoMatch.error("none")), Aftermath::default());
                    };
                    script.running.remove(&id);
                    return self
                        .send(port, &ToBackground::Report { id, report: Report::Elsewhere { frame } });
                }
                let Some((outline, _)) = script.outlines.get_mut(&id) else { return };
                *outline += &match result.map(|view| serde_json::from_value(view).unwrap()) {
                    Ok(FrameView::Outline(inner)) => format!("\n{inner}"),
                    Ok(FrameView::Withheld { origin }) => {
                        format!("\nwithheld {}", origin.unwrap_or_default())
                    }
                    Err(_) => "\nwithheld".to_owned(),
                };
                self.read_next_frame(port, id);
            }
        }
    }

    fn script(&mut self, port: PortId) -> Option<&mut Script> {
        Some(&mut self.document(self.holder_of(port)?)?.script)
    }

    fn start(&mut self, port: PortId, order: Order) {
        let (id, is_late) = (order.id, self.now > order.fresh_until);
        let document = self.document(self.holder_of(port).unwrap()).unwrap();
        let (url, frames) = (document.url.clone(), document.frames.clone());
        if is_late || order.whereabouts != (Whereabouts { document: port.to_string(), url: url.clone() }) {
            return self.send(port, &ToBackground::Report { id, report: Report::Stale { url } });
        }
        let script = &mut document.script;
        script.next_ref = script.next_ref.max(order.first_ref).max(1);
        let (tool, subject) = describe(&order.task);
        let client = order.client.clone();
        script.running.insert(id, order);
        match tool {
            "wait_for" if subject != url => {}
            "page_call" if subject == "hangs" => {}
            "tab_snapshot" => {
                let usual = format!("{url} @e{}", script.next_ref);
                script.refs.push(script.next_ref);
                script.next_ref += 1;
                let outline = self.outlines.pop_front().unwrap_or(usual);
                self.script(port).unwrap().outlines.insert(id, (outline, frames));
                self.read_next_frame(port, id);
            }
            _ if subject == "framed" && !frames.is_empty() => {
                script.probes.insert(id, frames[0]);
                let question = Question::Frame { client, frame: frames[0], usage: FrameUse::Probe };
                self.send(port, &ToBackground::Ask { id, question });
            }
            _ if subject.starts_with("late") => {
                self.later(Lane::Page(port), move |firefox| firefox.perform(port, id).unwrap_or_default());
            }
            _ => self.perform(port, id).unwrap_or_default(),
        }
    }

    fn read_next_frame(&mut self, port: PortId, id: u32) {
        let script = self.script(port).unwrap();
        let Some(client) = script.running.get(&id).map(|order| order.client.clone()) else { return };
        let (outline, frames) = script.outlines.get_mut(&id).unwrap();
        if frames.is_empty() {
            let outline = Value::from(outline.as_str());
            return self.report(port, id, Ok(outline.into()), Aftermath::default());
        }
        let usage = FrameUse::Snapshot { include_links: false };
        let question = Question::Frame { client, frame: frames.remove(0), usage };
        self.send(port, &ToBackground::Ask { id, question });
    }

    /// `None` if the order has been called off.
    fn perform(&mut self, port: PortId, id: u32) -> Option<()> {
        let (target, now) = (self.holder_of(port)?, self.now);
        let document = self.document(target)?;
        let (url, script) = (document.url.clone(), &mut document.script);
        let order = script.running.get(&id).filter(|order| now <= order.deadline)?;
        let (tool, subject) = describe(&order.task);
        let anchor = Locator::from(subject.clone()).anchor();
        let mut aftermath = Aftermath::default();
        let value = match &order.task {
            _ if subject == "h1[" => Err(Code::InvalidSelector.error("not valid")),
            _ if subject == "throws" => Err(Code::InvalidArgument.error("throws failed")),
            _ if subject == "absent" => Err(Code::InvalidArgument.error("no such tool. Nothing has run")),
            _ if anchor.is_some_and(|anchor| !script.refs.contains(&anchor.0)) => {
                Err(Code::StaleRef.error("gone"))
            }
            Task::SetDialog { accept: true, .. } => Ok(script.accepters.insert(order.client.clone()).into()),
            Task::TakeDialogAnswer => Ok(script.accepters.remove(&order.client).into()),
            Task::Measure { .. } => Ok(json!(Area { x: 0.0, y: 0.0, width: 800.0, height: 600.0 })),
            Task::Tool(_) if order.decision.effect != Effect::Read => {
                if tool == "create_widget" {
                    script.widgets.insert(order.client.clone());
                }
                script.has_sent_request |= subject.starts_with("fetch=");
                script.timer = subject.strip_prefix("timer=").map(|url| (id, url.to_owned()));
                aftermath.is_at_rest = !subject.contains('=');
                self.record(target, tool, &subject);
                if tool == "reset" && self.may_leave(target.tab) {
                    self.load(target, &url);
                }
                match subject.split_once('=') {
                    Some(("tab", to)) => aftermath.new_tabs.push(to.to_owned()),
                    Some(("fetch", plan)) => self.fetch(target, plan),
                    // The content script calls a link off that would make Firefox prompt.
                    Some(("a", to)) if !self.document(target)?.would_prompt() => {
                        aftermath.leaving.push(target.frame);
                        self.load(target, to);
                    }
                    _ => {}
                }
                Ok(Value::Bool(true))
            }
            _ => Ok(url.into()),
        };
        self.report(port, id, value.map(Into::into), aftermath);
        Some(())
    }

    fn report(&mut self, port: PortId, id: u32, outcome: Outcome, aftermath: Aftermath) {
        let script = self.script(port).unwrap();
        script.running.remove(&id);
        let report = Report::Done { outcome, aftermath, next_ref: script.next_ref };
        self.send(port, &ToBackground::Report { id, report });
    }

    fn send(&mut self, port: PortId, message: &ToBackground) {
        self.queue(Lane::FromDocument(port), say(port, message));
    }
}

fn say(port: PortId, message: &ToBackground) -> Step {
    Step::Say(port, serde_json::to_string(message).unwrap())
}

/// The tool's name, and its first selector.
fn describe(task: &Task) -> (&'static str, String) {
    match task {
        Task::Tool(Call::WebMcp(WebMcpCall::CallPageTool(call))) => ("page_call", call.name.clone()),
        Task::Tool(call) => {
            (call.spec().name, call.locators().first().map(ToString::to_string).unwrap_or_default())
        }
        Task::Outline(_) => ("tab_snapshot", String::new()),
        _ => ("", String::new()),
    }
}

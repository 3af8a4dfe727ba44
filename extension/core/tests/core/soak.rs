//! Calls of several clients, mixed at random with revocations, loads, closed tabs and restarts of the host.
//! `SOAK_SEEDS=5000` runs more of it.

use std::collections::{BTreeMap, BTreeSet};

use dombridge_core::browser::Target;
use dombridge_protocol::Code;
use dombridge_protocol::native::ToExtension;
use fastrand::Rng;
use serde_json::json;

use crate::fake::{Lane, Response};
use crate::world::{OTHER, SITE, World};

const CLIENTS: [&str; 3] = ["default", "editor", "tester"];
const LOCKED: &str = "https://locked.test/";
const MOVES: usize = 600;

struct Soak {
    world: World,
    random: Rng,
    /// The calls that act, by the subject that each has to itself.
    calls: BTreeMap<String, (u64, &'static str, i32)>,
    /// Each approval that nothing has revoked, with its client and its tab. One for good has no tab.
    approvals: BTreeMap<String, (String, Option<i32>)>,
    acted: BTreeSet<String>,
    /// The calls whose answer has been seen, and whether that was a refusal.
    answered: BTreeMap<u64, bool>,
    seen: BTreeMap<&'static str, usize>,
}

#[test]
fn no_call_acts_twice_or_after_its_refusal_or_revocation_and_none_changes_the_active_tab() {
    let seeds = std::env::var("SOAK_SEEDS").map_or(60, |seeds| seeds.parse().unwrap());
    let mut seen = BTreeMap::new();
    for seed in 0..seeds {
        println!("seed {seed}");
        let (calls, approvals, acted, answered) = Default::default();
        let mut soak = Soak {
            world: World::new(),
            random: Rng::with_seed(seed),
            calls,
            approvals,
            acted,
            answered,
            seen,
        };
        soak.run();
        seen = soak.seen;
    }
    println!("{seen:?}");
    for what in [
        "click",
        "navigate",
        "evaluate",
        "denied",
        "revoked",
        "not_actionable",
        "navigated",
        "no_such_tab",
        "unavailable",
    ] {
        assert!(seen.get(what) >= Some(&5), "too few of {what}: {seen:?}");
    }
}

impl Soak {
    fn run(&mut self) {
        self.world.firefox().web.insert(LOCKED.into(), Response::Challenge);
        CLIENTS.iter().for_each(|client| self.world.firefox().set_token(client, true));
        self.world.settle();
        for _ in 0..MOVES {
            while self.world.firefox().tabs.len() < 3 {
                self.world.open(SITE);
            }
            let tab = self.random.choice(self.world.firefox().tabs.keys()).copied().unwrap();
            let client = self.random.choice(CLIENTS).unwrap();
            match self.random.u32(..100) {
                0..12 => self.call(client, tab),
                12..22 => self.answer_a_request(),
                22..25 => self.disturb(client, tab),
                25 => self.wait(),
                _ => self.step_any(),
            }
            self.check();
        }
        for _ in 0..10_000 {
            if self.world.lanes().is_empty() && !self.world.tick(f64::MAX) {
                return;
            }
            self.check();
            self.step_any();
        }
        panic!("the core never comes to rest");
    }

    fn call(&mut self, client: &'static str, tab: i32) {
        if self.world.firefox().host.is_none() {
            return;
        }
        self.world.client = client;
        let own = format!("{}?{}", self.random.choice([SITE, OTHER]).unwrap(), self.calls.len());
        let lifetime = self.random.choice(["once", "document", "tab_session", "persistent"]).unwrap();
        let click = |selector: String| ("click", json!({ "selector": selector }), Some(selector));
        let has_asked = self.world.shown("grants").iter().any(|grant| grant["clientId"] == client);
        let (tool, mut args, subject) = match self.random.u32(..if has_asked { 14 } else { 40 }) {
            0..2 => click(own),
            2..5 => click(format!("late {own}")),
            5 => click(format!("a={own}")),
            6..8 => ("navigate", json!({ "url": own }), Some(own)),
            8 => ("evaluate", json!({ "code": own }), Some(own)),
            9 => ("navigate", json!({ "url": LOCKED }), None),
            10 => ("close_tab", json!({}), None),
            11 => ("dialog", json!({ "accept": true }), None),
            _ => (
                "request_access",
                json!({ "capabilities": ["INTERACT", "SCRIPT"], "lifetime": lifetime }),
                None,
            ),
        };
        // This one runs alone: a challenge that comes after its call has ended is the user's to answer.
        let runs_alone = args["url"] == LOCKED;
        if runs_alone {
            self.drain();
        }
        args["tab_id"] = tab.into();
        let id = self.world.send(tool, args);
        self.calls.insert(subject.unwrap_or_else(|| format!("call {id}")), (id, client, tab));
        if runs_alone {
            self.drain();
        }
    }

    fn answer_a_request(&mut self) {
        let Some(request) = self.random.choice(self.world.shown("requests")) else { return };
        let text = |field: &str| request[field].as_str().unwrap().to_owned();
        let tab =
            request["tabId"].as_i64().filter(|_| text("lifetime") != "persistent").map(|tab| tab as i32);
        self.approvals.insert(text("id"), (text("clientId"), tab));
        self.world.approve(&request["id"]);
        self.world.step(Lane::User);
    }

    fn disturb(&mut self, client: &'static str, tab: i32) {
        match self.random.u32(..14) {
            0..3 => {
                let Some(id) = self.random.choice(self.approvals.keys()).cloned() else { return };
                self.approvals.remove(&id);
                self.user(json!({ "kind": "revoke", "id": id }));
            }
            3 => {
                self.approvals.clear();
                self.user(json!({ "kind": "revoke_everything" }));
            }
            4 if self.world.firefox().host.is_some() => {
                self.world.firefox().set_token(client, true);
                self.drain_lane(Lane::FromHost);
                self.approvals.retain(|_, (owner, _)| owner != client);
            }
            5 => self.world.firefox().end_host(),
            6 => {
                self.approvals.retain(|_, (_, tab)| tab.is_none());
                self.user(json!({ "kind": "stop" }));
                self.user(json!({ "kind": "start" }));
            }
            7 => self.world.firefox().close_tab(tab),
            8 => self.world.firefox().load(Target::top(tab), OTHER),
            9 => {
                let Some((id, ..)) = self.calls.values().max().copied() else { return };
                self.world.firefox().host_says(&ToExtension::Cancel { id });
            }
            // The user types only in the active tab, and has left it before a call comes.
            _ if self.is_quiet(tab) => {
                self.drain_lane(Lane::Parent);
                if let Some(document) = self.world.firefox().document(Target::top(tab)) {
                    (document.has_guard, document.is_touched) = (true, true);
                }
            }
            _ => {}
        }
    }

    /// Lets time pass with messages still on their way, as in a busy Firefox.
    fn wait(&mut self) {
        let end = self.world.firefox().now + self.random.f64() * 600.0;
        while self.world.tick(end) {}
        self.world.firefox().now = end;
    }

    fn user(&mut self, intent: serde_json::Value) {
        self.world.intend(intent);
        self.world.step(Lane::User);
    }

    fn is_quiet(&self, tab: i32) -> bool {
        let firefox = self.world.firefox();
        self.calls.values().all(|(id, _, other)| *other != tab || firefox.answers.contains_key(id))
    }

    fn step_any(&mut self) {
        if let Some(lane) = self.random.choice(self.world.lanes()) {
            self.world.step(lane);
            self.check();
        }
    }

    fn drain(&mut self) {
        while !self.world.lanes().is_empty() {
            self.step_any();
        }
    }

    fn drain_lane(&mut self, lane: Lane) {
        while self.world.lanes().contains(&lane) {
            self.world.step(lane);
            self.check();
        }
    }

    fn check(&mut self) {
        let mut firefox = self.world.firefox();
        assert_eq!(firefox.active_tab, 0, "a call has changed the active tab");
        for subject in std::mem::take(&mut firefox.asked) {
            let Some((id, client, tab)) = self.calls.get(&subject) else { continue };
            let covers = |(owner, only): &(String, Option<i32>)| {
                owner == client && only.is_none_or(|only| only == *tab)
            };
            assert!(self.approvals.values().any(covers), "{subject} went out without access");
            assert!(!self.answered.contains_key(id), "{subject} went out after its answer");
        }
        for act in
            std::mem::take(&mut firefox.acts).into_iter().filter(|act| self.calls.contains_key(&act.subject))
        {
            *self.seen.entry(act.tool).or_default() += 1;
            // Firefox carries its own calls out before it passes a later answer on to the host.
            let is_refused =
                act.tool == "click" && self.answered.get(&self.calls[&act.subject].0) == Some(&true);
            assert!(!is_refused, "{act:?} came after its refusal");
            assert!(self.acted.insert(act.subject.clone()), "{act:?} came twice");
        }
        for (id, outcome) in &firefox.answers {
            let error = outcome.as_ref().err();
            let is_refusal =
                error.is_some_and(|error| matches!(error.code, Code::Denied | Code::NotActionable));
            if let (None, Some(error)) = (self.answered.insert(*id, is_refusal), error) {
                let kind = if error.message.contains("revoked") { "revoked" } else { error.code.as_str() };
                *self.seen.entry(kind).or_default() += 1;
            }
        }
    }
}

use dombridge_core::browser::Target;
use serde_json::{Value, json};

use crate::fake::Response;
use crate::loads::allowed_tab;
use crate::world::{OTHER, SITE, World, every_order};

fn click(selector: &str) -> Value {
    json!({ "do": "click", "selector": selector })
}

fn send(world: &mut World, tab: i32, steps: &[Value]) -> u64 {
    world.send("do", json!({ "tab_id": tab, "steps": steps }))
}

fn answer(world: &mut World, call: u64) -> String {
    world.outcome(call).map_or_else(|error| error.to_string(), |reply| reply.value.as_str().unwrap().into())
}

fn run(world: &mut World, tab: i32, steps: &[Value]) -> String {
    let call = send(world, tab, steps);
    answer(world, call)
}

#[test]
fn steps_run_across_loads_and_each_is_logged_as_a_single_call() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    let read = json!({ "do": "read", "selector": "h1" });
    let steps = [click("b"), click(&format!("a={OTHER}")), read, json!({ "do": "navigate", "url": SITE })];
    let expected = format!("step 2: the tab went to {OTHER}\nstep 3: \"{OTHER}\"\n{SITE} @e1");
    assert_eq!(run(&mut world, tab, &steps), expected);
    let tools = ["tab_snapshot", "navigate", "read", "click", "click", "read"];
    assert_eq!(world.logged_calls(), tools.map(|tool| format!("call.done {tool}")));
    assert!(world.firefox().traffic.iter().all(|(_, listener)| listener.is_closed()));
}

#[test]
fn a_page_that_is_at_rest_is_asked_again_only_before_the_snapshot() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    run(&mut world, tab, &[click("b"), click("c"), click("d")]);
    assert_eq!(world.firefox().document(Target::top(tab)).unwrap().script.rests, 1);
}

#[test]
fn a_malformed_step_keeps_all_from_running() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    for step in [
        json!({ "do": "click" }),
        json!({ "do": "navigate", "url": "javascript:1" }),
        json!({ "do": "wait_for" }),
        json!({ "do": "wait_for", "text": "a", "timeout": 5000 }),
    ] {
        assert!(run(&mut world, tab, &[click("b"), step]).starts_with("invalid_argument: step 2: "));
    }
    assert!(world.acted_on().is_empty());
}

#[test]
fn the_first_failure_ends_the_run_and_the_snapshot_follows() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    let told = run(&mut world, tab, &[click("b"), click("h1["), click("c")]);
    assert_eq!(told, format!("invalid_selector: step 2: not valid\n{SITE} @e1"));
    assert_eq!(world.acted_on(), [SITE]);
}

#[test]
fn a_once_grant_covers_one_step_and_without_read_there_is_no_snapshot() {
    let mut world = World::new();
    let tab = world.open(SITE);
    world.grant(tab, &["INTERACT"], "once");
    let told = run(&mut world, tab, &[click("b"), click("c")]);
    assert!(
        told.starts_with("denied: step 2: dom_click or browser_click needs INTERACT") && !told.contains('\n'),
        "{told}"
    );
    assert_eq!(world.logged_calls(), ["call.denied click", "call.done click"]);
    world.grant(tab, &["INTERACT"], "once");
    assert_eq!(run(&mut world, tab, &[click("b")]), "done");
}

#[test]
fn a_grant_for_the_page_does_not_reach_the_next_and_strict_mode_loads_none() {
    let mut world = World::new();
    let tab = world.open(SITE);
    world.grant(tab, &["READ", "INTERACT"], "document");
    let told = run(&mut world, tab, &[click(&format!("fetch=POST 100 {OTHER}")), click("b")]);
    assert!(told.starts_with("denied: step 2: ") && !told.contains("@e"), "{told}");
    world.grant_with(json!({ "tab_id": tab, "capabilities": ["INTERACT"], "mode": "strict" }));
    let told = run(&mut world, tab, &[json!({ "do": "history", "action": "reload" })]);
    assert!(told.starts_with("denied: step 1: strict mode"), "{told}");
    assert_eq!(world.acted_on(), [SITE]);
}

#[test]
fn a_revocation_ends_the_step_in_flight_and_lets_no_other_run() {
    let waiting = json!({ "do": "wait_for", "text": "never" });
    for (first, expected) in [(waiting, "denied: step 1: "), (click("fetch=POST 900"), "denied: step 2: ")] {
        let mut world = World::new();
        let tab = world.open(SITE);
        let grant = world.grant(tab, &["READ", "INTERACT"], "tab_session");
        let call = send(&mut world, tab, &[first, click("second")]);
        world.pass(500.0);
        world.intend(json!({ "kind": "revoke", "id": grant }));
        assert!(answer(&mut world, call).starts_with(expected));
        assert!(world.firefox().acts.iter().all(|act| act.subject != "second"));
    }
}

#[test]
fn the_step_after_a_late_load_meets_the_new_page_in_every_order() {
    for duration in [700.0, 6000.0] {
        every_order(|world| {
            let tab = allowed_tab(world);
            let call = send(world, tab, &[click(&format!("fetch=POST {duration} {OTHER}")), click("b")]);
            world.pass(duration - 1.0);
            world.tick(duration);
            world.race();
            assert_eq!(answer(world, call), format!("step 1: the tab went to {OTHER}\n{OTHER} @e1"));
            assert_eq!(world.acted_on(), [SITE, OTHER]);
        });
    }
}

#[test]
fn a_late_load_that_fails_fails_its_step() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    world.firefox().web.insert(OTHER.into(), Response::Refused);
    let told = run(&mut world, tab, &[click(&format!("fetch=POST 10 {OTHER}")), click("b")]);
    assert!(told.starts_with(&format!("unavailable: step 1: {OTHER} failed to load")), "{told}");
}

#[test]
fn the_snapshot_waits_for_requests_two_seconds_at_most_and_not_at_all_on_a_still_page() {
    for (selector, waited, told) in [
        ("b", 0.0, ""),
        ("fetch=GET 700", 780.0, ""),
        ("fetch=POST 60000", 2000.0, "step 1: a request is still under way\n"),
    ] {
        let mut world = World::new();
        let tab = allowed_tab(&mut world);
        assert_eq!(run(&mut world, tab, &[click(selector)]), format!("{told}{SITE} @e1"));
        assert_eq!(world.firefox().now, waited);
    }
}

#[test]
fn a_long_poll_holds_up_only_the_step_that_began_it() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    run(&mut world, tab, &[click("fetch=GET 60000"), click("b"), click("c")]);
    assert_eq!(world.firefox().now, 2000.0);
}

#[test]
fn wait_for_goes_on_in_the_next_page_if_the_grant_does() {
    for (lifetime, expected) in [("tab_session", "ok"), ("document", "denied")] {
        every_order(|world| {
            let tab = world.open(SITE);
            world.grant(tab, &["READ"], lifetime);
            let call = world.send("wait_for", json!({ "tab_id": tab, "selector": OTHER }));
            world.settle();
            world.meanwhile(move |firefox| firefox.load(Target::top(tab), OTHER));
            world.race();
            assert_eq!(world.end_of(call), expected);
            assert_eq!(world.logged_calls().len(), 1);
        });
    }
}

#[test]
fn history_answers_as_navigate_does_and_says_when_it_leads_nowhere() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    let reloaded = world.value("history", json!({ "tab_id": tab, "action": "reload" }));
    assert_eq!(reloaded, json!({ "tabId": tab, "url": SITE }));
    let call = world.send("history", json!({ "tab_id": tab, "action": "back" }));
    assert_eq!(world.end_of(call), "not_actionable");
}

#[test]
fn a_landmark_is_folded_only_if_no_look_since_has_shown_anything() {
    let page = "page \"Shop\"\nbanner\n link \"Home\" @e1\n \"Cart (0)\"";
    for (tool, mut args, between, is_folded) in [
        ("do", json!({ "steps": [click("b")] }), "no changes", true),
        ("do", json!({ "steps": [click("b")] }), " banner\n+ \"Cart (1)\"", false),
        ("do", json!({ "steps": [click("b")], "find": "cart" }), "page \"Shop\"\n\"Cart (1)\"", false),
        ("tab_snapshot", json!({}), "page \"Shop\"\n\"Cart (1)\"", false),
    ] {
        let mut world = World::new();
        let tab = allowed_tab(&mut world);
        world.firefox().outlines.extend([page, between, page].map(String::from));
        assert_eq!(run(&mut world, tab, &[click("b")]), page);
        args["tab_id"] = tab.into();
        let call = world.send(tool, args);
        assert_eq!(answer(&mut world, call), between);
        let folded = "page \"Shop\"\nbanner unchanged (browser_snapshot shows it)";
        assert_eq!(run(&mut world, tab, &[click("b")]), if is_folded { folded } else { page }, "{between}");
    }
}

#[test]
fn a_new_tab_that_is_redirected_tells_where_it_went() {
    let mut world = World::new();
    world.allow(r#"scheme("https")"#, &["READ", "INTERACT"]);
    world.firefox().web.insert(SITE.into(), Response::Redirect(OTHER.into()));
    let call = world.send("do", json!({ "url": SITE, "snapshot": "none" }));
    let told = answer(&mut world, call);
    assert!(told.ends_with(&format!(" was opened and went to {OTHER}")), "{told}");
}

#[test]
fn an_address_opens_a_tab_as_open_tab_does_and_the_steps_run_there_in_every_order() {
    let call = json!({ "url": SITE, "steps": [click("b"), { "do": "navigate", "url": OTHER }] });
    every_order(|world| {
        world.allow(r#"scheme("https")"#, &["READ", "INTERACT"]);
        let call = world.send("do", call.clone());
        world.race();
        let told = answer(world, call);
        assert!(told.starts_with("tab ") && told.ends_with(&format!(" was opened\n{OTHER} @e1")), "{told}");
        let tools = ["tab_snapshot", "navigate", "click", "open_tab"];
        assert_eq!(world.logged_calls(), tools.map(|tool| format!("call.done {tool}")));
    });
    let mut world = World::new();
    let without_rule = world.send("do", call);
    assert_eq!(world.end_of(without_rule), "pending");
    assert!(world.acted_on().is_empty());
}

#[test]
fn console_and_network_are_steps_that_need_inspect() {
    let mut world = World::new();
    let tab = allowed_tab(&mut world);
    let steps = [json!({ "do": "console" }), json!({ "do": "network" })];
    assert!(run(&mut world, tab, &steps).starts_with("denied: step 1: "));
    world.grant(tab, &["INSPECT"], "tab_session");
    let told = run(&mut world, tab, &steps);
    assert!(
        told.starts_with("step 1: \"no messages ") && told.contains("\nstep 2: \"no requests "),
        "{told}"
    );
}

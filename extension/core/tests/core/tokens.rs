use dombridge_core::browser::Target;
use dombridge_protocol::Code;
use serde_json::{Value, json};

use crate::fake::Lane;
use crate::world::{OTHER, SITE, World, every_order};

fn with_editor() -> World {
    let mut world = World::new();
    world.firefox().set_token("editor", true);
    world.client = "editor";
    world
}

fn may_click(world: &mut World, client: &'static str) -> bool {
    world.client = client;
    let tab = world.open(SITE);
    world.click(tab, "button").is_ok()
}

#[test]
fn a_revoked_token_takes_its_calls_widgets_grants_and_requests_along_and_nobody_elses() {
    let mut world = with_editor();
    // This rule outlasts the token.
    world.allow(r#"host("site.test")"#, &["READ", "WRITE"]);
    let (tab, elsewhere) = (world.open(SITE), world.open(OTHER));
    let waits = ["editor", "default"].map(|client| {
        world.client = client;
        world.grant(tab, &["INTERACT"], "tab_session");
        world.value("request_access", json!({ "tab_id": elsewhere, "capabilities": ["READ"] }));
        world.value(
            "create_widget",
            json!({ "tab_id": tab, "selector": "main", "position": "beforeend", "code": "" }),
        );
        world.send("wait_for", json!({ "tab_id": tab, "text": "never" }))
    });
    world.settle();
    world.firefox().set_token("editor", false);
    assert_eq!(world.end_of(waits[0]), "denied");
    assert!(!world.firefox().answers.contains_key(&waits[1]));
    assert_eq!(world.firefox().document(Target::top(tab)).unwrap().script.widgets, ["default".into()].into());
    for list in ["grants", "requests"] {
        assert_eq!(
            Vec::from_iter(world.shown(list).iter().map(|each| each["clientId"].clone())),
            ["default"]
        );
    }
}

#[test]
fn a_new_token_under_the_old_name_inherits_no_rule_until_the_user_switches_it_on() {
    for when in ["running", "stopped", "closed"] {
        let mut world = with_editor();
        for client in ["default", "editor"] {
            world.client = client;
            let tab = world.open(SITE);
            world.grant(tab, &["INTERACT"], "persistent");
        }
        if when == "stopped" {
            world.intend(json!({ "kind": "stop" }));
            world.settle();
        }
        if when == "closed" {
            let mut firefox = world.firefox().closed();
            firefox.set_token("editor", true);
            world = World::start(firefox);
        } else {
            world.firefox().set_token("editor", true);
            world.intend(json!({ "kind": "start" }));
            world.settle();
        }
        assert_eq!(
            (may_click(&mut world, "default"), may_click(&mut world, "editor")),
            (true, false),
            "{when}"
        );

        let mut rule = world.shown("rules").remove(1);
        assert_eq!((&rule["client"], &rule["enabled"]), (&json!("editor"), &json!(false)));
        rule["enabled"] = true.into();
        world.intend(json!({ "kind": "save_rule", "rule": rule }));
        world.settle();
        let restarted = world.firefox().closed();
        assert!(may_click(&mut World::start(restarted), "editor"));
    }
}

#[test]
fn rules_of_the_first_release_hold_unless_their_token_has_ended() {
    let rule = |client: &str, from_approval: bool| -> Value {
        json!({ "expression": "host(\"site.test\")", "capabilities": ["INTERACT"], "client": client, "fromApproval": from_approval })
    };
    let mut firefox = World::new().firefox().closed();
    let rules = [rule("kept", true), rule("replaced", false), rule("removed", true), rule("planned", false)];
    firefox.storage = [("rules".into(), json!({ "version": 1, "rules": rules }))].into_iter().collect();
    for client in ["kept", "replaced", "replaced"] {
        firefox.set_token(client, true);
    }
    let mut world = World::start(firefox);
    for client in ["removed", "planned"] {
        world.firefox().set_token(client, true);
    }
    let allowed = ["kept", "replaced", "removed", "planned"].map(|client| may_click(&mut world, client));
    assert_eq!(allowed, [true, false, false, true]);
}

#[test]
fn an_approval_that_crosses_the_end_of_a_token_does_not_pass_to_the_next() {
    every_order(|world| {
        let tab = world.open(SITE);
        let ask = json!({ "tab_id": tab, "capabilities": ["INTERACT"], "lifetime": "persistent" });
        let id = world.value("request_access", ask)["requestId"].take();
        world.approve(&id);
        world.firefox().set_token("default", true);
        assert_eq!(world.lanes(), [Lane::FromHost, Lane::User]);
        world.race();
        assert_eq!(world.click(tab, "button"), Err(Code::Denied));
        let restarted = world.firefox().closed();
        assert!(!may_click(&mut World::start(restarted), "default"));
    });
}

#[test]
fn the_popup_has_the_current_token() {
    let mut world = World::new();
    world.firefox().set_token("default", true);
    world.settle();
    let firefox = world.firefox();
    assert_eq!(firefox.overview["host"]["token"], firefox.default_token());
}

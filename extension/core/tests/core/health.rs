use dombridge_core::browser::Target;
use dombridge_protocol::{Code, NoticeKind};
use serde_json::{Value, json};

use crate::world::{SITE, World};

fn loaded_tab(world: &mut World) -> i32 {
    let tab = world.open(SITE);
    world.firefox().load(Target::top(tab), SITE);
    world.settle();
    tab
}

fn calls(tab: i32) -> [(&'static str, Value); 4] {
    [
        ("tab_snapshot", json!({ "tab_id": tab })),
        ("click", json!({ "tab_id": tab, "selector": "a" })),
        ("navigate", json!({ "tab_id": tab, "url": SITE })),
        ("request_access", json!({ "tab_id": tab, "capabilities": ["READ"] })),
    ]
}

#[test]
fn a_tab_that_access_would_not_help_with_names_its_state() {
    for (state, code) in
        [("crashed", Code::Unavailable), ("not responding", Code::Timeout), ("unloaded", Code::Unavailable)]
    {
        for is_in_front in [false, true] {
            let mut world = World::new();
            let tab = loaded_tab(&mut world);
            match state {
                "not responding" => world.firefox().document(Target::top(tab)).unwrap().hangs = true,
                _ => {
                    world.grant(tab, &["READ", "INTERACT"], "document");
                    if state == "crashed" {
                        world.firefox().crash(tab, is_in_front)
                    } else {
                        world.firefox().discard(tab)
                    }
                    world.settle();
                }
            }
            for (tool, args) in calls(tab) {
                let error = world.call(tool, args).unwrap_err();
                assert_eq!(error.code, code, "{state} {tool}");
                assert!(
                    error.message.contains(state) && error.message.contains("browser_open_tab"),
                    "{error}"
                );
            }
            assert!(world.firefox().now <= 20_000.0 && world.shown("requests").is_empty());
        }
    }
}

#[test]
fn a_crashed_tab_is_loaded_again_under_the_rule_for_its_lost_page() {
    for is_in_front in [false, true] {
        let mut world = World::new();
        world.allow(r#"host("site.test")"#, &["INTERACT"]);
        let tab = loaded_tab(&mut world);
        world.firefox().crash(tab, is_in_front);
        let error = world.call("click", json!({ "tab_id": tab, "selector": "a" })).unwrap_err();
        assert!(error.message.contains("has crashed"), "{error}");
        world.value("navigate", json!({ "tab_id": tab, "url": SITE }));
        assert_eq!(world.click(tab, "a"), Ok(()));
    }
}

#[test]
fn an_unloaded_tab_is_reloaded_only_for_a_client_that_may_navigate_it_and_make_its_call() {
    for (capabilities, mode, is_reloaded) in [
        (&["READ", "INTERACT"][..], "loose", true),
        (&["READ", "INTERACT"], "strict", false),
        (&["READ"], "loose", false),
        (&["INTERACT"], "loose", false),
    ] {
        let mut world = World::new();
        let tab = loaded_tab(&mut world);
        world.grant_with(
            json!({ "tab_id": tab, "capabilities": capabilities, "lifetime": "tab_session", "mode": mode }),
        );
        world.firefox().discard(tab);
        world.settle();
        let read = world.call("read", json!({ "tab_id": tab, "selector": "h1" }));
        if is_reloaded {
            assert_eq!(
                read.map(|reply| (reply.value, reply.notices[0].kind)),
                Ok((SITE.into(), NoticeKind::Navigated))
            );
            assert_eq!(world.logged_calls(), ["call.done read", "call.done navigate"]);
        } else {
            assert_eq!(read.unwrap_err().code, Code::Unavailable);
            assert_eq!(world.value("tabs", json!({}))["tabs"][0]["status"], "unloaded");
        }
    }
}

#[test]
fn a_refusal_names_the_tool_as_the_client_knows_it() {
    let mut world = World::new();
    let tab = loaded_tab(&mut world);
    for ((tool, args), name) in
        calls(tab).into_iter().zip(["browser_snapshot", "dom_click or browser_click", "browser_navigate"])
    {
        let error = world.call(tool, args).unwrap_err();
        assert!(error.to_string().starts_with(&format!("denied: {name} needs ")), "{error}");
    }
}

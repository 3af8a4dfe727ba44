use dombridge_core::browser::Target;
use dombridge_protocol::{Code, NoticeKind};
use serde_json::{Value, json};

use crate::fake::Response;
use crate::world::{OTHER, SITE, World, every_order};

/// Each call that leaves a page.
fn ways(tab: i32) -> [(&'static str, Value); 4] {
    [
        ("navigate", json!({ "tab_id": tab, "url": OTHER })),
        ("history", json!({ "tab_id": tab, "action": "reload" })),
        ("reset", json!({ "tab_id": tab })),
        ("close_tab", json!({ "tab_id": tab })),
    ]
}

/// A tab in which the user has typed into a guarded page, or into its frame.
fn unsaved_tab(world: &mut World, in_frame: bool) -> i32 {
    world.allow(r#"host("site.test")"#, &["INTERACT"]);
    let frames = if in_frame { vec!["https://editor.test/".into()] } else { Vec::new() };
    world.firefox().web.insert(SITE.into(), Response::Page(frames));
    let tab = world.open(SITE);
    let mut firefox = world.firefox();
    let document = firefox.tabs.get_mut(&tab).unwrap().documents.values_mut().last().unwrap();
    (document.has_guard, document.is_touched) = (true, true);
    tab
}

#[test]
fn unsaved_changes_refuse_each_way_out_at_once_until_the_client_accepts() {
    for (way, in_frame) in (0..ways(0).len()).flat_map(|way| [(way, false), (way, true)]) {
        let mut world = World::new();
        let tab = unsaved_tab(&mut world, in_frame);
        let (tool, args) = ways(tab)[way].clone();
        world.client = "other";
        world.value("dialog", json!({ "tab_id": tab, "accept": true }));
        world.client = "default";
        let refusal = world.call(tool, args.clone()).unwrap_err();
        assert_eq!((refusal.code, world.firefox().now), (Code::NotActionable, 0.0), "{tool}");
        assert!(refusal.message.contains("unsaved changes"));
        world.pass(60_000.0);
        assert!(world.acted_on().is_empty());

        world.value("dialog", json!({ "tab_id": tab, "accept": true }));
        assert_eq!(world.call(tool, args).unwrap().notices[0].kind, NoticeKind::Dialog);
        assert_eq!(world.acted_on(), [SITE]);
        assert_ne!(world.firefox().active_tab, tab);
    }
}

#[test]
fn a_step_of_a_batch_is_guarded_as_the_single_call_is() {
    let mut world = World::new();
    let tab = unsaved_tab(&mut world, false);
    let leave = json!({ "do": "navigate", "url": OTHER });
    let refusal = world.call("do", json!({ "tab_id": tab, "steps": [leave] })).unwrap_err();
    assert_eq!(refusal.code, Code::NotActionable);
    let told =
        world.value("do", json!({ "tab_id": tab, "steps": [{ "do": "dialog", "accept": true }, leave] }));
    assert!(told.as_str().unwrap().starts_with("step 2: the page had unsaved changes"), "{told}");
}

#[test]
fn a_guard_counts_only_once_someone_has_given_input() {
    for has_clicked in [false, true] {
        let mut world = World::new();
        let tab = unsaved_tab(&mut world, false);
        world.firefox().document(Target::top(tab)).unwrap().is_touched = false;
        if has_clicked {
            world.click(tab, "input").unwrap();
        }
        let call = world.send("close_tab", json!({ "tab_id": tab }));
        assert_eq!(world.end_of(call), if has_clicked { "not_actionable" } else { "ok" });
    }
}

#[test]
fn a_refusal_for_unsaved_changes_spends_no_once_grant() {
    let mut world = World::new();
    let tab = unsaved_tab(&mut world, false);
    world.intend(json!({ "kind": "revoke_everything" }));
    world.settle();
    world.grant(tab, &["INTERACT"], "once");
    assert_eq!(world.call("close_tab", json!({ "tab_id": tab })).unwrap_err().code, Code::NotActionable);
    assert_eq!(world.shown("grants").len(), 1);
}

#[test]
fn a_revocation_while_the_page_is_asked_keeps_the_page() {
    let ends = every_order(|world| {
        let tab = world.open(SITE);
        let id = world.grant(tab, &["INTERACT"], "document");
        let call = world.send("navigate", json!({ "tab_id": tab, "url": OTHER }));
        world.intend(json!({ "kind": "revoke", "id": id }));
        let mut asked_by_then = None;
        world.race_with(|world| {
            if world.shown("grants").is_empty() {
                asked_by_then.get_or_insert(world.firefox().asked.len());
            }
        });
        assert_eq!(asked_by_then, Some(world.acted_on().len()));
        world.end_of(call)
    });
    assert_eq!(ends, ["denied", "ok"]);
}

#[test]
fn a_hung_page_gets_no_load_to_do_later_but_can_be_closed_and_a_hung_frame_holds_nothing() {
    for in_frame in [false, true] {
        let mut world = World::new();
        let tab = unsaved_tab(&mut world, in_frame);
        let mut firefox = world.firefox();
        let document = firefox.tabs.get_mut(&tab).unwrap().documents.values_mut().last().unwrap();
        (document.hangs, document.has_guard) = (true, false);
        drop(firefox);
        let load = world.send("navigate", json!({ "tab_id": tab, "url": SITE }));
        assert_eq!(world.end_of(load), if in_frame { "ok" } else { "timeout" });
        assert_eq!(world.acted_on().len(), usize::from(in_frame));
        assert_eq!(world.value("close_tab", json!({ "tab_id": tab })), true);
    }
}

#[test]
fn a_load_that_wants_a_password_says_so_and_raises_no_prompt() {
    for tool in ["navigate", "open_tab", "click"] {
        every_order(|world| {
            world.allow(r#"scheme("https")"#, &["INTERACT"]);
            world.firefox().web.insert(OTHER.into(), Response::Challenge);
            let tab = world.open(SITE);
            world.click(tab, "button").unwrap();
            let call = match tool {
                "navigate" => world.send(tool, json!({ "tab_id": tab, "url": OTHER })),
                "open_tab" => world.send(tool, json!({ "url": OTHER })),
                _ => world.send_click(tab, &format!("a={OTHER}")),
            };
            world.race();
            assert!(world.outcome(call).unwrap_err().message.contains("the user must open it and sign in"));
            assert_eq!(world.firefox().active_tab, 0);
        });
    }
}

#[test]
fn the_user_can_sign_in_while_a_client_waits() {
    let mut world = World::new();
    let tab = world.open("http://localhost/");
    world.send("wait_for", json!({ "tab_id": tab, "text": "Welcome" }));
    world.settle();
    world.firefox().web.insert(OTHER.into(), Response::Challenge);
    world.firefox().load(Target::top(tab), OTHER);
    world.settle();
    assert_eq!(world.firefox().active_tab, tab);
}

use dombridge_core::browser::Target;
use dombridge_protocol::Code;
use serde_json::json;

use crate::world::{OTHER, SITE, World, every_order};

#[test]
fn a_refused_call_puts_no_script_into_the_page() {
    let mut world = World::new();
    let tab = world.open(SITE);
    assert_eq!(world.click(tab, "button"), Err(Code::Denied));
    assert_eq!(world.firefox().injections, 0);
    assert_eq!(world.logged_calls(), ["call.denied click"]);
}

#[test]
fn each_lifetime_is_requested_approved_used_and_revoked() {
    for lifetime in ["once", "document", "tab_session", "persistent"] {
        let mut world = World::new();
        let tab = world.open(SITE);
        assert_eq!(world.click(tab, "button"), Err(Code::Denied));
        let mut id = world.grant(tab, &["INTERACT"], lifetime);
        assert_eq!(world.click(tab, "button"), Ok(()));
        if lifetime == "once" {
            id = world.grant(tab, &["INTERACT"], lifetime);
        }
        let grants = world.value("grants", json!({}))["grants"].take();
        assert_eq!((grants.as_array().unwrap().len(), &grants[0]["lifetime"]), (1, &json!(lifetime)));
        assert_eq!(world.firefox().badge.as_ref().unwrap().text, "1");
        world.intend(json!({ "kind": "revoke", "id": id }));
        world.settle();
        assert!(world.shown("grants").is_empty());
        assert_eq!(world.click(tab, "button"), Err(Code::Denied));
        assert_eq!(world.acted_on(), [SITE]);
    }
}

#[test]
fn once_is_spent_only_by_a_call_that_succeeds_and_by_only_one_of_many() {
    every_order(|world| {
        let tab = world.open("http://localhost/");
        world.grant(tab, &["READ", "INTERACT"], "once");
        assert_eq!(world.click(tab, "h1["), Err(Code::InvalidSelector));
        world.value("read", json!({ "tab_id": tab, "selector": "h1" }));
        let calls = [(); 3].map(|()| world.send_click(tab, "button"));
        world.race();
        let mut ends = calls.map(|call| world.end_of(call));
        ends.sort_unstable();
        assert_eq!(ends, ["denied", "denied", "ok"]);
        assert_eq!(world.acted_on().len(), 1);
    });
}

#[test]
fn a_grant_for_a_document_never_reaches_the_next_one() {
    for next in [SITE, OTHER] {
        let ends = every_order(|world| {
            let tab = world.open("https://site.test/first");
            world.grant(tab, &["INTERACT"], "document");
            let call = world.send_click(tab, "button");
            world.meanwhile(move |firefox| firefox.respond(Target::top(tab), next));
            world.race();
            let end = world.end_of(call);
            assert!(world.shown("grants").is_empty());
            assert!(world.acted_on().iter().all(|url| url == "https://site.test/first"));
            (end, world.acted_on().len())
        });
        assert_eq!(ends, [("denied", 0), ("navigated", 0), ("navigated", 1), ("ok", 1)]);
    }
}

#[test]
fn a_rule_for_one_path_does_not_cover_a_page_that_has_pushed_another() {
    let ends = every_order(|world| {
        let tab = world.open("https://site.test/open");
        world.allow(r#"glob("https://site.test/open")"#, &["INTERACT"]);
        let call = world.send_click(tab, "button");
        world.meanwhile(move |firefox| {
            firefox.document(Target::top(tab)).unwrap().url = format!("{SITE}private")
        });
        world.race();
        (world.end_of(call), world.acted_on().join(" "))
    });
    assert_eq!(ends, [("denied", String::new()), ("ok", "https://site.test/open".into())]);
}

#[test]
fn a_picture_or_a_script_never_comes_from_the_next_document() {
    for (capability, tool, args) in
        [("SCREENSHOT", "screenshot", json!({})), ("SCRIPT", "evaluate", json!({ "code": "1" }))]
    {
        let ends = every_order(|world| {
            let tab = world.open(SITE);
            world.grant(tab, &[capability], "document");
            let mut args = args.clone();
            args["tab_id"] = tab.into();
            let call = world.send(tool, args);
            world.meanwhile(move |firefox| firefox.respond(Target::top(tab), OTHER));
            world.race();
            assert!(world.outcome(call).map_or(true, |reply| reply.value["data"] != OTHER));
            assert!(!world.acted_on().contains(&OTHER.into()));
            world.end_of(call)
        });
        assert_eq!(ends, ["denied", "navigated", "ok"]);
    }
}

#[test]
fn tab_session_follows_its_tab_to_another_site_and_ends_with_it() {
    let mut world = World::new();
    let (tab, beside) = (world.open(SITE), world.open(SITE));
    world.grant(tab, &["INTERACT"], "tab_session");
    world.value("navigate", json!({ "tab_id": tab, "url": OTHER }));
    assert_eq!(world.click(tab, "button"), Ok(()));
    assert_eq!(world.click(beside, "button"), Err(Code::Denied));
    world.value("close_tab", json!({ "tab_id": tab }));
    assert_eq!(world.value("grants", json!({}))["grants"], json!([]));
}

#[test]
fn persistent_covers_its_host_in_every_tab_and_its_client_can_end_it() {
    let mut world = World::new();
    let [first, tab, elsewhere] = [SITE, SITE, OTHER].map(|url| world.open(url));
    let id = world.grant(first, &["INTERACT"], "persistent");
    assert_eq!(world.firefox().storage["rules"]["rules"][0]["id"], id);
    assert_eq!(world.click(tab, "button"), Ok(()));
    assert_eq!(world.click(elsewhere, "button"), Err(Code::Denied));
    assert_eq!(world.value("revoke", json!({ "grant_id": id }))["revoked"], true);
    assert_eq!(world.click(tab, "button"), Err(Code::Denied));
    assert_eq!(world.value("revoke", json!({ "grant_id": id }))["revoked"], false);
    assert_eq!(world.firefox().storage["rules"]["rules"], json!([]));
}

#[test]
fn denied_is_told_apart_from_pending_and_repeats_do_not_pile_up() {
    let mut world = World::new();
    let tab = world.open(SITE);
    let ask = |wait: f64| json!({ "tab_id": tab, "capabilities": ["INTERACT"], "wait": wait });
    let mut first = world.value("request_access", ask(0.0));
    assert_eq!(first["status"], "pending");
    assert_eq!(world.value("request_access", ask(0.2)), first);
    assert_eq!(world.shown("requests").len(), 1);
    world.intend(json!({ "kind": "deny", "id": first["requestId"] }));
    world.settle();
    assert_eq!(world.value("grants", json!({})), json!({ "grants": [], "pending": [] }));
    first["status"] = "denied".into();
    assert_eq!(world.value("request_access", ask(0.0)), first);
    let again = world.send("request_access", ask(20.0));
    world.settle();
    world.intend(json!({ "kind": "deny", "id": world.shown("requests")[0]["id"] }));
    assert_eq!(world.outcome(again).unwrap().value["status"], "denied");
    assert_eq!(world.click(tab, "button"), Err(Code::Denied));
}

#[test]
fn an_approval_that_crosses_a_load_gives_nothing_on_the_new_page() {
    let ends = every_order(|world| {
        let tab = world.open(SITE);
        let call =
            world.send("request_access", json!({ "tab_id": tab, "capabilities": ["INTERACT"], "wait": 20 }));
        world.settle();
        world.approve(&world.shown("requests")[0]["id"]);
        world.firefox().load(Target::top(tab), OTHER);
        world.race();
        assert_eq!(world.value("grants", json!({})), json!({ "grants": [], "pending": [] }));
        assert_eq!(world.click(tab, "button"), Err(Code::Denied));
        world.end_of(call)
    });
    assert_eq!(ends, ["navigated", "ok"]);
}

#[test]
fn two_clients_cannot_use_see_or_revoke_each_others_grants() {
    let mut world = World::new();
    let tab = world.open(SITE);
    let ids = [
        world.grant(tab, &["WRITE"], "document"),
        world.grant(tab, &["INTERACT"], "persistent"),
        world.value("request_access", json!({ "tab_id": tab, "capabilities": ["SCREENSHOT"] }))["requestId"]
            .take(),
    ];
    let write = json!({ "tab_id": tab, "selector": "h1", "name": "lit" });
    world.client = "other";
    assert_eq!(world.call("add_class", write.clone()).unwrap_err().code, Code::Denied);
    assert_eq!(world.click(tab, "button"), Err(Code::Denied));
    assert_eq!(world.value("grants", json!({})), json!({ "grants": [], "pending": [] }));
    for id in ids {
        assert_eq!(world.value("revoke", json!({ "grant_id": id }))["revoked"], false);
    }
    assert_eq!(world.logged_calls(), ["call.denied click", "call.denied add_class"]);
    assert_eq!(world.value("audit", json!({}))["events"].as_array().unwrap().len(), 2);
    world.client = "default";
    assert!(world.call("add_class", write).is_ok());
}

#[test]
fn bad_requests_are_refused_and_trouble_nobody() {
    let mut world = World::new();
    let (tab, own) = (world.open(SITE), world.open("about:license"));
    for (name, value, code) in [
        ("capabilities", json!([]), Code::InvalidArgument),
        ("capabilities", json!(["ALL"]), Code::InvalidArgument),
        ("lifetime", json!("forever"), Code::InvalidArgument),
        ("mode", json!("hybrid"), Code::InvalidArgument),
        ("wait", json!(-1), Code::InvalidArgument),
        ("origin", json!("frames"), Code::InvalidArgument),
        ("tab_id", json!(99999), Code::NoSuchTab),
        ("tab_id", json!(own), Code::RestrictedPage),
    ] {
        let mut ask = json!({ "tab_id": tab, "capabilities": ["WRITE"] });
        ask[name] = value;
        assert_eq!(world.call("request_access", ask).unwrap_err().code, code, "{name}");
    }
    assert!(world.shown("requests").is_empty());
}

use dombridge_core::browser::Target;
use dombridge_protocol::Code;
use dombridge_protocol::native::ToExtension;
use serde_json::{Value, json};

use crate::fake::Lane;
use crate::world::{SITE, World, every_order};

/// Each way in which the user can end the grant `id`.
fn revocations(id: &Value) -> [Value; 2] {
    [json!({ "kind": "revoke", "id": id }), json!({ "kind": "revoke_everything" })]
}

#[test]
fn a_call_that_arrives_after_a_revocation_never_acts() {
    for (way, lifetime) in
        [(0, "once"), (0, "document"), (0, "persistent"), (1, "tab_session"), (1, "persistent")]
    {
        let ends = every_order(|world| {
            let tab = world.open(SITE);
            let id = world.grant(tab, &["INTERACT"], lifetime);
            let call = world.send_click(tab, "button");
            world.intend(revocations(&id)[way].take());
            let mut came_after = false;
            world.race_with(|world| {
                let lanes = world.lanes();
                came_after |= lanes.contains(&Lane::FromHost) && !lanes.contains(&Lane::User);
            });
            assert!(!came_after || world.acted_on().is_empty());
            assert_eq!(world.logged_calls().len(), 1);
            world.end_of(call)
        });
        assert_eq!(ends, ["denied", "ok"]);
    }
}

#[test]
fn a_revocation_ends_a_call_that_waits_and_the_page_gives_it_up() {
    for way in 0..2 {
        let mut world = World::new();
        let tab = world.open(SITE);
        let id = world.grant(tab, &["READ"], "document");
        let waiting = world.send("wait_for", json!({ "tab_id": tab, "text": "never" }));
        world.settle();
        world.intend(revocations(&id)[way].take());
        assert_eq!(world.end_of(waiting), "denied");
        assert_eq!(world.firefox().now, 0.0);
    }
}

#[test]
fn a_cancelled_call_acts_at_most_once_and_keeps_a_once_grant_only_if_it_failed() {
    let ends = every_order(|world| {
        let tab = world.open(SITE);
        world.grant(tab, &["INTERACT"], "once");
        let id = world.send_click(tab, "late");
        world.firefox().host_says(&ToExtension::Cancel { id });
        world.race();
        (
            world.end_of(id),
            world.acted_on().len(),
            world.shown("grants").len(),
            world.logged_calls().join(", "),
        )
    });
    let ends: Vec<_> =
        ends.iter().map(|(end, acts, grants, log)| (*end, *acts, *grants, log.as_str())).collect();
    assert_eq!(
        ends,
        [
            ("ok", 1, 0, "call.done click"),
            ("stopped", 0, 1, "call.failed click"),
            ("stopped", 1, 1, "call.failed click")
        ]
    );
}

#[test]
fn an_order_that_a_busy_page_reads_late_is_decided_again() {
    for is_revoked in [false, true] {
        let mut world = World::new();
        let tab = world.open(SITE);
        let id = world.grant(tab, &["INTERACT"], "document");
        let call = world.send_click(tab, "button");
        world.step(Lane::FromHost);
        if is_revoked {
            world.intend(json!({ "kind": "revoke", "id": id }));
            world.step(Lane::User);
        }
        world.firefox().now += 5000.0;
        let expected = if is_revoked { ("denied", 0) } else { ("ok", 1) };
        assert_eq!((world.end_of(call), world.acted_on().len()), expected);
    }
}

#[test]
fn losing_write_stops_that_clients_widgets_alone() {
    let mut world = World::new();
    let tab = world.open(SITE);
    let ids = ["default", "other"].map(|client| {
        world.client = client;
        let id = world.grant(tab, &["WRITE"], "document");
        world.value(
            "create_widget",
            json!({ "tab_id": tab, "selector": "main", "position": "beforeend", "code": "" }),
        );
        id
    });
    world.intend(json!({ "kind": "revoke", "id": ids[0] }));
    world.settle();
    assert_eq!(world.firefox().document(Target::top(tab)).unwrap().script.widgets, ["other".into()].into());
}

#[test]
fn stop_ends_every_grant_but_the_rules() {
    let mut world = World::new();
    let tab = world.open(SITE);
    world.grant(tab, &["INTERACT"], "tab_session");
    world.grant(tab, &["READ"], "persistent");
    world.intend(json!({ "kind": "stop" }));
    world.intend(json!({ "kind": "start" }));
    world.settle();
    assert_eq!(world.click(tab, "button"), Err(Code::Denied));
    assert_eq!(world.value("read", json!({ "tab_id": tab, "selector": "h1" })), SITE);
}

#[test]
fn a_call_does_not_act_after_its_refusal_and_says_if_it_had_acted_before() {
    let ends = every_order(|world| {
        let tab = world.open(SITE);
        let id = world.grant(tab, &["INTERACT"], "document");
        let call = world.send_click(tab, "late");
        world.intend(json!({ "kind": "revoke", "id": id }));
        let mut acts_by_the_answer = None;
        world.race_with(|world| {
            if world.firefox().answers.contains_key(&call) {
                acts_by_the_answer.get_or_insert(world.acted_on().len());
            }
        });
        assert_eq!(acts_by_the_answer, Some(world.acted_on().len()));
        let owns_up =
            world.outcome(call).is_err_and(|error| error.message.ends_with("carried this call out already"));
        (world.end_of(call), world.acted_on().len(), owns_up)
    });
    assert_eq!(ends, [("denied", 0, false), ("denied", 1, true), ("ok", 1, false)]);
}

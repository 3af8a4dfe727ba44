use serde_json::{Value, json};

use crate::world::{OTHER, SITE, World, every_order};

fn click_with_timer(world: &mut World, tab: i32) -> u64 {
    let steps = [json!({ "do": "click", "selector": format!("timer={OTHER}") })];
    let call = world.send("do", json!({ "tab_id": tab, "steps": steps, "snapshot": "none" }));
    world.pass(100.0);
    call
}

fn revoke(id: &Value) -> Value {
    json!({ "kind": "revoke", "id": id })
}

#[test]
fn a_revocation_ends_the_settling_of_a_step() {
    for (lifetime, way) in
        [("tab_session", 0), ("document", 0), ("persistent", 0), ("document", 1), ("once", 2)]
    {
        let mut world = World::new();
        let tab = world.open(SITE);
        let read = world.grant(tab, &["READ"], "tab_session");
        let interact = world.grant(tab, &["INTERACT"], lifetime);
        let call = click_with_timer(&mut world, tab);
        world.intend([revoke(&interact), revoke(&read), json!({ "kind": "revoke_everything" })][way].take());
        world.settle();
        assert_eq!(world.firefox().tabs[&tab].documents[&0].script.timer, None, "the order lingers");
        let told = world.outcome(call).unwrap().value;
        assert_eq!(told, "step 1: access was revoked, so the page was not followed further");
        world.pass(1000.0);
        assert_eq!(world.acted_on(), [SITE]);
    }
}

#[test]
fn neither_a_spent_grant_nor_the_revocation_of_another_ends_the_settling() {
    let mut world = World::new();
    let (tab, other_tab) = (world.open(SITE), world.open(SITE));
    let other = world.grant(other_tab, &["READ", "INTERACT"], "tab_session");
    world.grant(tab, &["INTERACT"], "once");
    let call = click_with_timer(&mut world, tab);
    world.intend(revoke(&other));
    let told = world.outcome(call).unwrap().value;
    assert!(told.as_str().unwrap().ends_with(&format!("was opened with {OTHER}")), "{told}");
    assert!(world.firefox().unlinked.is_empty());
}

#[test]
fn a_popup_is_unlinked_at_a_revocation_and_at_stop() {
    for way in 0..3 {
        let mut world = World::new();
        let tab = world.open(SITE);
        let id = world.grant(tab, &["INTERACT"], "tab_session");
        world.click(tab, &format!("tab={OTHER}")).unwrap();
        assert!(world.firefox().unlinked.is_empty());
        world.intend(
            [revoke(&id), json!({ "kind": "revoke_everything" }), json!({ "kind": "stop" })][way].take(),
        );
        world.settle();
        let popup = world.firefox().acts[1].tab;
        assert_eq!(world.firefox().unlinked, [popup]);
    }
}

#[test]
fn a_popup_that_races_a_revocation_is_not_opened_or_is_unlinked() {
    let ends = every_order(|world| {
        let tab = world.open(SITE);
        let id = world.grant(tab, &["INTERACT"], "tab_session");
        world.click(tab, "b").unwrap();
        let call = world.send_click(tab, &format!("tab={OTHER}"));
        world.intend(revoke(&id));
        world.race();
        let was_refused =
            world.outcome(call).is_ok_and(|reply| reply.notices[0].message.ends_with("revoked"));
        let firefox = world.firefox();
        (firefox.tabs.len() - 1, firefox.unlinked.len(), was_refused)
    });
    assert_eq!(ends, [(0, 0, false), (0, 0, true), (1, 1, false)]);
}

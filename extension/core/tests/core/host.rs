use dombridge_protocol::native::ToExtension;
use serde_json::json;

use crate::world::{SITE, World, every_order};

#[test]
fn a_host_that_ends_comes_back_and_its_grants_with_it() {
    every_order(|world| {
        let tab = world.open(SITE);
        world.grant(tab, &["INTERACT"], "document");
        world.send_click(tab, "late");
        world.meanwhile(|firefox| firefox.end_host());
        world.race();
        world.pass(100.0);
        let acts = world.acted_on().len();
        assert!(acts <= 1);
        assert_eq!(world.click(tab, "button"), Ok(()));
        assert_eq!(world.acted_on().len(), acts + 1);
    });
}

#[test]
fn a_host_that_keeps_ending_is_given_up() {
    let mut world = World::new();
    for delay in [100.0, 400.0, 1000.0, 2000.0, 4000.0, 60_000.0] {
        world.firefox().end_host();
        world.pass(delay);
    }
    assert_eq!(world.firefox().host_starts, 6);
    assert_eq!(world.firefox().overview["host"]["state"], "failed");
    assert_eq!(world.firefox().badge.as_ref().unwrap().text, "!");
}

#[test]
fn stop_or_a_reason_for_failing_calls_the_next_try_off() {
    for is_stopped in [true, false] {
        let mut world = World::new();
        if is_stopped {
            world.intend(json!({ "kind": "stop" }));
        } else {
            world.firefox().host_says(&ToExtension::Failed { reason: "the port is in use".into() });
        }
        world.firefox().end_host();
        world.pass(60_000.0);
        assert_eq!(world.firefox().host_starts, 1);
    }
}
